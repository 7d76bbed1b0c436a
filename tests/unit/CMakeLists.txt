# Each folder here tests the folder of emu/ with the same name, as one executable: test_<folder>.
# A folder's own CMakeLists.txt, if it has one, can add to that target.
find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)
include(${Catch2_DIR}/Catch.cmake)

if(TARGET Catch2::Catch2WithMain)
  set(catch_main Catch2::Catch2WithMain)
else()
  add_library(catch_main STATIC main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  set(catch_main catch_main)
endif()

file(GENERATE OUTPUT catch_headers.cpp CONTENT "int main() {}\n")
add_executable(catch_headers ${CMAKE_CURRENT_BINARY_DIR}/catch_headers.cpp)
target_compile_options(catch_headers PRIVATE -O0)
target_link_libraries(catch_headers PRIVATE Catch2::Catch2)
target_precompile_headers(catch_headers PRIVATE catch.h ${PROJECT_SOURCE_DIR}/emu/model/standard.h)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  set(own ${sources})
  list(FILTER own INCLUDE REGEX "^${folder}/")
  add_executable(test_${folder} ${own})
  target_include_directories(test_${folder} PRIVATE . ${PROJECT_SOURCE_DIR}/emu)
  # Catch2's macros take several times longer to optimise than the tests take to run.
  target_compile_options(test_${folder} PRIVATE -Wall -Wextra -O0)
  target_link_libraries(test_${folder} PRIVATE $<TARGET_NAME_IF_EXISTS:warpsan_${folder}> ${catch_main} rapidcheck)
  catch_discover_tests(test_${folder} TEST_PREFIX "unit/${folder}/" PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
  # These two are compiled with flags of their own.
  if(NOT folder MATCHES "^(math|oracle)$")
    target_precompile_headers(test_${folder} REUSE_FROM catch_headers)
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

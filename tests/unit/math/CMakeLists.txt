# Tests the library that device code gets, as native code.
set(bitcode ${WARPSAN_HOME}/lib/math.bc)
set(object ${CMAKE_CURRENT_BINARY_DIR}/math.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${WARPSAN_BITCODE_CLANG} -O1 -fPIC -c ${bitcode} -o ${object}
  DEPENDS ${bitcode} warpsan_math_bitcode
  VERBATIM)
add_library(math_object STATIC ${object})
set_target_properties(math_object PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(test_math PRIVATE math_object)
target_compile_options(test_math PRIVATE -frounding-math)

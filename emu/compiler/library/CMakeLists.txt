# Bitcode that warpsan-lower links into device code.
find_program(WARPSAN_BITCODE_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(WARPSAN_LLVM_LINK llvm-link PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

# Compiles the sources, for no particular processor, into ${WARPSAN_HOME}/lib/<name>.bc, and installs that.
function(warpsan_bitcode name)
  set(parts)
  foreach(source IN LISTS ARGN)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(stem ${source} NAME_WE)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${stem}.bc)
    add_custom_command(
      OUTPUT ${part}
      COMMAND ${WARPSAN_BITCODE_CLANG} -std=c++20 -O2 -fPIC -fno-exceptions -fno-math-errno -ffp-contract=off
              -Wall -Wextra -I${PROJECT_SOURCE_DIR}/emu -isystem ${PROJECT_SOURCE_DIR}/emu/include
              -MD -MF ${part}.d -emit-llvm -c ${source} -o ${part}
      DEPENDS ${source}
      DEPFILE ${part}.d
      COMMENT "Compiling ${stem} to bitcode"
      VERBATIM)
    list(APPEND parts ${part})
  endforeach()

  set(library ${WARPSAN_HOME}/lib/${name}.bc)
  add_custom_command(
    OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${WARPSAN_HOME}/lib
    COMMAND ${WARPSAN_LLVM_LINK} ${parts} -o ${library}
    DEPENDS ${parts}
    COMMENT "Linking ${name}.bc"
    VERBATIM)
  add_custom_target(warpsan_${name}_bitcode ALL DEPENDS ${library})
  install(FILES ${library} DESTINATION lib/warpsan/lib)
endfunction()

warpsan_bitcode(math math_conversions.cpp math_functions.cpp math_integers.cpp math_rounding.cpp)
warpsan_bitcode(hooks hooks.cpp)

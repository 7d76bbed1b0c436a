# The headers that users' programs see, mirrored into ${WARPSAN_HOME}/include. Those in aliases/, driver/,
# libraries/ and numbers/ go to its top, where CUDA has them.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.hpp *.inc)

set(copies)
macro(warpsan_publish_header source name)
  set(copy ${WARPSAN_HOME}/include/${name})
  add_custom_command(
    OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -E copy ${source} ${copy}
    DEPENDS ${source}
    COMMENT "Copying ${name}"
    VERBATIM)
  list(APPEND copies ${copy})
  get_filename_component(folder lib/warpsan/include/${name} DIRECTORY)
  install(FILES ${source} DESTINATION ${folder})
endmacro()

foreach(header IN LISTS headers)
  string(REGEX REPLACE "^(aliases|driver|libraries|numbers)/" "" name ${header})
  warpsan_publish_header(${CMAKE_CURRENT_SOURCE_DIR}/${header} ${name})
endforeach()
warpsan_publish_header(${PROJECT_SOURCE_DIR}/emu/abi/primitives.h warpsan/primitives.h)

add_custom_target(warpsan_include ALL DEPENDS ${copies})

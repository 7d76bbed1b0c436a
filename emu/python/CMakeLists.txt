# The package is only copied. It compiles its C++ on the user's machine, against the PyTorch that is there.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sitecustomize.py warpsan/*)
list(FILTER files EXCLUDE REGEX "__pycache__")
foreach(file IN LISTS files)
  configure_file(${file} ${WARPSAN_HOME}/python/${file} COPYONLY)
endforeach()
configure_file(../abi/scripts.h ${WARPSAN_HOME}/python/warpsan/native/abi/scripts.h COPYONLY)
install(DIRECTORY ${WARPSAN_HOME}/python DESTINATION lib/warpsan USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

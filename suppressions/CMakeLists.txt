# Rules for the findings that are a well-known library's own.
file(GLOB rules CONFIGURE_DEPENDS *.supp)
foreach(file IN LISTS rules)
  get_filename_component(name ${file} NAME)
  configure_file(${name} ${WARPSAN_HOME}/share/suppressions/${name} COPYONLY)
endforeach()
install(FILES ${rules} DESTINATION lib/warpsan/share/suppressions)

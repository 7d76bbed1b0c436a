# The MPI functions that stand in front of the library's. The runtime preloads this into a program that links
# MPI, and what it leaves undefined is the runtime's.
warpsan_sources(sources)
add_library(warpsan_pmpi MODULE ${sources})
target_compile_options(warpsan_pmpi PRIVATE -Wall -Wextra -O1)
target_precompile_headers(warpsan_pmpi PRIVATE rank.h)
target_link_libraries(warpsan_pmpi PRIVATE warpsan_mpi)
set_target_properties(warpsan_pmpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPSAN_HOME}/lib)
install(TARGETS warpsan_pmpi DESTINATION lib/warpsan/lib)

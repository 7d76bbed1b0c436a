// How `warpsan run --ranks` and its ranks tell one another where the job stands: by empty files in a folder.
#pragma once

#include <string>

namespace warpsan::job_folder {

// The environment variable that names the folder.
inline constexpr const char* variable = "WARPSAN_JOB";

inline constexpr const char* joined = "joined";  // Some rank has called MPI_Init.
inline constexpr const char* over = "over";      // A rank has died, and the others cannot finish.
inline constexpr const char* cut = "cut";        // Some rank has left for that reason.

inline std::string finalized(int rank) { return std::to_string(rank) + ".finalized"; }

}  // namespace warpsan::job_folder

// What the command says about itself: help, explanations and completions.
#pragma once

#include <string>

#include "model/words.h"

namespace warpsan {

// Of one command, or of warpsan as a whole for any other word.
std::string help_for(const std::string& command);

// Each takes the words after its name, and throws UsageError.
std::string explain_kinds(const Words& words);
std::string completion_script(const Words& words);

// What the completion scripts ask for: one line for each word that can take the place of the last of `words`.
// With none, the shell offers files.
std::string complete(const Words& words);

}  // namespace warpsan

// The run as a whole: its options, its findings, and its exit status.
#pragma once

#include <functional>

#include "model/finding.h"
#include "model/options.h"
#include "model/profile.h"
#include "report/report.h"

namespace warpsan {

// From WARPSAN_OPTIONS, read once.
const Options& options();

// Drops what is switched off or suppressed, prints the first finding of each cause at once, and adds up the
// counts of the rest. A cause is a kind with the set of its first two locations.
FindingSink& findings();

// For a race test. Until the matching take_held_findings(), options() has this seed and findings are held
// back. If the process ends first, they count. No work may be running at either call.
void hold_findings(std::uint64_t seed);
Report take_held_findings();

// Lets findings that were held back count after all.
void count_findings(const Report& found, bool prints);

// For a program that cannot be run at all: prints the reason and ends the process, with no report.
[[noreturn]] void refuse_to_run(const std::string& reason);

// Adds a line to the summary, unless it is there.
void note(std::string text);

// The same, if the program crashes or ends with a status other than 0.
void note_if_program_fails(std::string text);

// Only with --profile.
void add_to_profile(const std::string& kernel, const KernelProfile& launch);

// Runs `work` when the program exits normally, before the summary and the report files are written.
void before_summary(std::function<void()> work);

}  // namespace warpsan

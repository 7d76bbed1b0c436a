// What a program shows under two schedules, compared word by word.
//
// Invariant: a word is evidence only if all runs of each schedule agree on it and it is not labelled as a
// time or a rate. So more runs can only take evidence away.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpsan {

// By what a report calls it: "stdout", "the file out.txt".
using Shown = std::map<std::string, std::string>;

inline constexpr const char* exit_status_channel = "the exit status";

struct Position {
  std::string channel;
  std::size_t line = 0;  // Both count from 0.
  std::size_t word = 0;
};

struct Evidence {
  // From the easiest to get by accident to the hardest.
  enum class Strength : std::uint8_t { line_order, number, word };

  Strength strength;
  Position position;
};

// The strongest difference between the runs of one schedule and those of another. Neither list is empty.
std::optional<Evidence> find_evidence(const std::vector<const Shown*>& one,
                                      const std::vector<const Shown*>& other);

// Empty if there is nothing at that position.
std::string word_at(const Shown& shown, const Position& position);

// For a report: `line 3 of stdout`, and the text around the position in quotes.
std::string describe(const Position& position);
std::string quote_at(const Shown& shown, const Position& position);

}  // namespace warpsan

#include "cli/explore/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <unordered_set>

#include "cli/output_words.h"
#include "report/text.h"

namespace warpsan {
namespace {

using Strength = Evidence::Strength;

constexpr std::string_view absent = "(no such file)";
constexpr std::size_t quoted_bytes = 60;

std::string_view text_of(const Shown& shown, const std::string& channel) {
  const auto found = shown.find(channel);
  return found == shown.end() ? absent : found->second;
}

// One channel, in all runs of one schedule.
class Repeats {
 public:
  Repeats(const std::vector<const Shown*>& runs, const std::string& channel) {
    for (const Shown* run : runs) runs_.push_back(lines_of(text_of(*run, channel)));
  }

  [[nodiscard]] const Pieces& lines() const { return runs_.front(); }

  // The words of a line, with nullopt for each that is no evidence. Past the last of them all runs have
  // ended.
  [[nodiscard]] std::vector<std::optional<std::string_view>> steady_words(std::size_t line) const {
    const Pieces words = words_of(piece(lines(), line));
    std::vector<std::optional<std::string_view>> steady(words.begin(), words.end());
    for (std::size_t i = 0; i < words.size(); ++i)
      if (measures_time(words, i)) steady[i].reset();
    for (const Pieces& run : runs_) {
      if (piece(run, line) == piece(lines(), line)) continue;
      const Pieces repeated = words_of(piece(run, line));
      steady.resize(std::max(steady.size(), repeated.size()));
      for (std::size_t i = 0; i < steady.size(); ++i)
        if (piece(repeated, i) != piece(words, i)) steady[i].reset();
    }
    return steady;
  }

 private:
  std::vector<Pieces> runs_;
};

void keep_stronger(std::optional<Evidence>& best, const std::optional<Evidence>& found) {
  if (found && (!best || found->strength > best->strength)) best = found;
}

std::optional<Evidence> compare_line(const Repeats& one, const Repeats& other, const std::string& channel,
                                     std::size_t line) {
  auto ones = one.steady_words(line), others = other.steady_words(line);
  const std::size_t count = std::max(ones.size(), others.size());
  ones.resize(count, "");
  others.resize(count, "");
  std::optional<Evidence> best;
  for (std::size_t i = 0; i < count; ++i) {
    if (!ones[i] || !others[i] || ones[i] == others[i]) continue;
    const bool is_number = has_digit(*ones[i]) && has_digit(*others[i]) && channel != exit_status_channel;
    keep_stronger(best, Evidence{is_number ? Strength::number : Strength::word, {channel, line, i}});
  }
  return best;
}

std::optional<Evidence> compare_channel(const Repeats& one, const Repeats& other,
                                        const std::string& channel) {
  const std::size_t count = std::max(one.lines().size(), other.lines().size());
  std::vector<std::size_t> differing;
  std::unordered_multiset<std::string_view> displaced;
  for (std::size_t line = 0; line < count; ++line) {
    if (piece(one.lines(), line) == piece(other.lines(), line)) continue;
    differing.push_back(line);
    displaced.insert(piece(other.lines(), line));
  }
  std::optional<Evidence> best;
  for (const std::size_t line : differing) {
    std::optional<Evidence> found = compare_line(one, other, channel, line);
    if (const auto elsewhere = displaced.find(piece(one.lines(), line)); elsewhere != displaced.end()) {
      displaced.erase(elsewhere);
      if (found) found->strength = Strength::line_order;
    }
    keep_stronger(best, found);
    if (best && best->strength == Strength::word) break;
  }
  return best;
}

std::string_view line_at(const Shown& shown, const Position& position) {
  return piece(lines_of(text_of(shown, position.channel)), position.line);
}

}  // namespace

std::optional<Evidence> find_evidence(const std::vector<const Shown*>& one,
                                      const std::vector<const Shown*>& other) {
  std::set<std::string> channels;
  for (const Shown* run : {one.front(), other.front()})
    for (const auto& [channel, text] : *run) channels.insert(channel);
  std::optional<Evidence> best;
  for (const std::string& channel : channels)
    if (text_of(*one.front(), channel) != text_of(*other.front(), channel))
      keep_stronger(best, compare_channel({one, channel}, {other, channel}, channel));
  return best;
}

std::string word_at(const Shown& shown, const Position& position) {
  return std::string(piece(words_of(line_at(shown, position)), position.word));
}

std::string describe(const Position& position) {
  if (position.channel == exit_status_channel) return position.channel;
  return fmt::format("line {} of {}", position.line + 1, position.channel);
}

std::string quote_at(const Shown& shown, const Position& position) {
  const std::string_view line = line_at(shown, position);
  if (position.channel == exit_status_channel || line == absent) return std::string(line);
  const std::string_view word = piece(words_of(line), position.word);
  const std::size_t at = word.empty() ? line.size() : word.data() - line.data();
  const std::size_t begin = line.size() <= quoted_bytes ? 0 : at - std::min(at, quoted_bytes / 2);
  return fmt::format("\"{}{}{}\"", begin > 0 ? "..." : "",
                     printable(std::string(line.substr(begin, quoted_bytes))),
                     begin + quoted_bytes < line.size() ? "..." : "");
}

}  // namespace warpsan

#include "cli/compare/difference.h"

#include <fmt/core.h>
#include <regex.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <list>

#include "cli/output_words.h"
#include "report/text.h"

namespace warpsan {
namespace {

constexpr std::size_t quoted_bytes = 100;

// POSIX's, because std::regex overflows its stack on a long line.
class Pattern {
 public:
  explicit Pattern(const std::string& text) {
    if (regcomp(&compiled_, text.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
      throw UsageError(fmt::format("--ignore takes an extended regular expression; got '{}'", text));
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  [[nodiscard]] bool is_in(std::string_view line) const {
    return regexec(&compiled_, std::string(line).c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t compiled_{};
};

struct Line {
  std::string_view text;
  std::size_t number;
};

struct Number {
  std::string_view text;
  double value = 0;

  // "12e3" is more likely part of a hash, since printf gives every exponent a sign.
  [[nodiscard]] bool is_float() const {
    return !std::isfinite(value) || text.find_first_of(".+-", 1) != text.npos;
  }
};

// The number with which `word` starts, if any.
Number leading_number(std::string_view word) {
  Number number;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number.value);
  if (error == std::errc()) number.text = {word.data(), end};
  return number;
}

// The part of `line` around `word`, or its end.
std::string quote(std::string_view line, std::string_view word) {
  const std::size_t at = word.empty() ? line.size() : word.data() - line.data();
  const std::size_t begin = line.size() <= quoted_bytes ? 0 : at - std::min(at, quoted_bytes / 2);
  return (begin > 0 ? "..." : "") + printable(std::string(line.substr(begin, quoted_bytes))) +
         (begin + quoted_bytes < line.size() ? "..." : "");
}

class Comparer {
 public:
  Comparer(const Leeway& leeway, Agreement& agreement)
      : leeway_(leeway),
        patterns_(leeway.ignored_lines.begin(), leeway.ignored_lines.end()),
        agreement_(agreement) {}

  std::optional<Difference> outputs(const std::string& name, Elements elements, std::string_view gpu,
                                    std::string_view emulator) {
    if (elements == Elements::f32) return arrays<float>(name, gpu, emulator);
    if (elements == Elements::f64) return arrays<double>(name, gpu, emulator);
    // Messages in another encoding are still words.
    if (gpu.find('\0') == gpu.npos && (name == "stdout" || is_text(gpu))) return texts(name, gpu, emulator);
    return arrays<unsigned char>(name, gpu, emulator);
  }

 private:
  // Each of these returns why the two differ, or nothing.
  std::string floats(double gpu, double emulator) {
    if (gpu == emulator || (std::isnan(gpu) && std::isnan(emulator))) return {};
    if (!std::isfinite(gpu) || !std::isfinite(emulator))
      return "only an equal value matches one that is not finite";
    const double gap = std::abs(gpu - emulator), error = gap / std::max(std::abs(gpu), std::abs(emulator));
    if (gap <= leeway_.absolute) return {};
    if (error > leeway_.relative)
      return fmt::format("they differ by {:.2g}, which is {:.2g} of the larger; --tolerance is {:g}", gap,
                         error, leeway_.relative);
    agreement_.largest_error = std::max(agreement_.largest_error, error);
    return {};
  }

  // A word may hold several numbers, as "1.5-2.5i" does.
  std::string words(std::string_view gpu, std::string_view emulator) {
    for (std::string_view a = gpu, b = emulator; a != b;) {
      const Number x = leading_number(a), y = leading_number(b);
      const bool are_numbers = !x.text.empty() && !y.text.empty();
      if (are_numbers && (x.is_float() || y.is_float())) {
        if (const std::string why = floats(x.value, y.value); !why.empty())
          return fmt::format("{} is not {}: {}", y.text, x.text, why);
      } else if (are_numbers ? x.text != y.text : a.empty() || b.empty() || a[0] != b[0]) {
        return fmt::format("'{}' is not '{}'", quote(emulator, emulator), quote(gpu, gpu));
      }
      a.remove_prefix(are_numbers ? x.text.size() : 1);
      b.remove_prefix(are_numbers ? y.text.size() : 1);
    }
    return {};
  }

  [[nodiscard]] std::vector<Line> lines_that_count(std::string_view text, bool sorted) const {
    std::vector<Line> lines;
    std::size_t number = 0;
    for (std::string_view line : lines_of(text)) {
      ++number;
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (std::ranges::none_of(patterns_, [&](const Pattern& pattern) { return pattern.is_in(line); }))
        lines.push_back({line, number});
    }
    if (sorted) std::ranges::sort(lines, {}, &Line::text);
    return lines;
  }

  std::optional<Difference> lines(const std::string& name, const Line& gpu, const Line& emulator) {
    const Pieces a = words_of(gpu.text), b = words_of(emulator.text);
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
      if (!leeway_.compares_times && i < std::min(a.size(), b.size()) && measures_time(a, i) &&
          measures_time(b, i)) {
        ++agreement_.times_left_out;
        continue;
      }
      ++agreement_.values;
      if (std::string why = words(piece(a, i), piece(b, i)); !why.empty())
        return Difference{fmt::format("line {} of {}", emulator.number, name), quote(gpu.text, piece(a, i)),
                          quote(emulator.text, piece(b, i)), std::move(why)};
    }
    return std::nullopt;
  }

  std::optional<Difference> texts(const std::string& name, const std::vector<Line>& gpu,
                                  const std::vector<Line>& emulator) {
    const std::size_t common = std::min(gpu.size(), emulator.size());
    for (std::size_t i = 0; i < common; ++i)
      if (auto difference = lines(name, gpu[i], emulator[i])) return difference;
    if (gpu.size() == emulator.size()) return std::nullopt;
    const auto next = [&](const std::vector<Line>& side) {
      return common < side.size() ? quote(side[common].text, side[common].text) : "(nothing more)";
    };
    return Difference{
        fmt::format("line {} of {}", (common < gpu.size() ? gpu : emulator)[common].number, name), next(gpu),
        next(emulator)};
  }

  std::optional<Difference> texts(const std::string& name, std::string_view gpu, std::string_view emulator) {
    const auto compare = [&](bool sorted) {
      return texts(name, lines_that_count(gpu, sorted), lines_that_count(emulator, sorted));
    };
    std::optional<Difference> difference = compare(leeway_.any_order);
    if (difference && !leeway_.any_order && !compare(true))
      difference->why = "the same lines come in another order, which --any-order allows";
    return difference;
  }

  template <class T>
  std::optional<Difference> arrays(const std::string& name, std::string_view gpu, std::string_view emulator) {
    constexpr bool is_float = std::is_floating_point_v<T>;
    const std::size_t count = std::min(gpu.size(), emulator.size()) / sizeof(T), whole = count * sizeof(T);
    for (std::size_t i = 0; i < count; ++i) {
      T a, b;
      std::memcpy(&a, gpu.data() + i * sizeof(T), sizeof(T));
      std::memcpy(&b, emulator.data() + i * sizeof(T), sizeof(T));
      ++agreement_.values;
      if (a == b) continue;
      const std::string why =
          is_float ? floats(a, b) : "bytes must be equal; --file PATH:f32 or :f64 records floats";
      if (!why.empty())
        return Difference{fmt::format("{} {} of {}", is_float ? "element" : "byte", i, name),
                          fmt::format("{}", a), fmt::format("{}", b), why};
    }
    if (gpu.substr(whole) == emulator.substr(whole)) return std::nullopt;
    return Difference{"the end of " + name, fmt::format("{} bytes", gpu.size()),
                      fmt::format("{} bytes", emulator.size())};
  }

  const Leeway& leeway_;
  std::list<Pattern> patterns_;
  Agreement& agreement_;
};

std::optional<Difference> first_difference(Comparer& comparer, const Recording& gpu,
                                           const Recording& emulator) {
  if (auto difference = comparer.outputs("stdout", Elements::bytes, gpu.output, emulator.output))
    return difference;
  for (std::size_t i = 0; i < gpu.files.size(); ++i) {
    const auto& [file, recorded] = gpu.files[i];
    const std::string name = "the file " + printable(file.path);
    const std::optional<std::string>& written = emulator.files.at(i).bytes;
    if (!written) return Difference{name, fmt::format("{} bytes", recorded->size()), "(not written)"};
    if (auto difference = comparer.outputs(name, file.elements, *recorded, *written)) return difference;
  }
  if (gpu.status == emulator.status) return std::nullopt;
  return Difference{"the exit status", std::to_string(gpu.status), std::to_string(emulator.status)};
}

}  // namespace

void require_valid(const Leeway& leeway) {
  for (const std::string& text : leeway.ignored_lines) const Pattern compiles(text);
}

Agreement compare_runs(const Recording& gpu, const Recording& emulator, const Leeway& leeway) {
  Agreement agreement;
  Comparer comparer(leeway, agreement);
  agreement.difference = first_difference(comparer, gpu, emulator);
  return agreement;
}

}  // namespace warpsan

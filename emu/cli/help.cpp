#include "cli/help.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/compare/request.h"
#include "cli/nvcc_flags.h"
#include "model/options.h"
#include "report/explanations.h"

namespace warpsan {
namespace {

struct CommandHelp {
  std::string_view name;
  std::string_view arguments;
  std::string_view summary;
  std::string_view examples;

  [[nodiscard]] bool takes_options() const { return arguments.starts_with("[options]"); }
};

constexpr std::string_view a_program = "[options] [nvcc flags] FILE... [-- ARGS]";

constexpr std::array<CommandHelp, 11> commands{{
    {"run", a_program, "compile (cached) and run with checks",
     R"(  warpsan run reduce.cu
  warpsan run -arch=sm_90 -Iinclude main.cu util.cpp -- input.bin
  warpsan run --strict --suppress known.supp --sarif found.sarif main.cu
  warpsan run --ranks 4 halo.cu
  warpsan run --kernel 'scan*' --printf 0:0-3 main.cu
  warpsan run -arch=sm_90 train.py -- --steps 2
  warpsan run --module pytest -- tests/
)"},
    {"explore", a_program, "run under many schedules and compare",
     R"(  warpsan explore compact.cu
  warpsan explore --schedules 32 --seed 100 compact.cu -- 4096
  warpsan explore --schedules 64 --shard 2/4 --json part2.json compact.cu
  mpirun -n 8 warpsan explore --schedules 256 compact.cu
)"},
    {"fix", a_program, "print a tried patch that removes the findings",
     R"(  warpsan fix reduce.cu | patch -p1
  warpsan fix --apply reduce.cu
)"},
    {"merge", "[report options] SHARD.json...", "join the reports of 'explore --shard'",
     R"(  warpsan merge --sarif found.sarif part*.json
)"},
    {"debug", a_program, "run under gdb, stopping at a finding",
     R"(  warpsan debug --seed 7 reduce.cu
  warpsan debug --break 'reduce.cu:12 if threadIdx.x == 5' reduce.cu
)"},
    {"compare", a_program, "record on a real GPU, or compare with that",
     R"(  warpsan compare --against gpu.json main.cu
  warpsan compare --record gpu.json --file out.bin:f32 main.cu -- 4096
)"},
    {"cc", "NVCC-ARGUMENTS", "a drop-in for nvcc",
     R"(  warpsan cc -o app main.cu && WARPSAN_OPTIONS='--seed 7' ./app
)"},
    {"toolkit", "", "print a folder laid out like a CUDA toolkit",
     R"(  PATH=$(warpsan toolkit)/bin:$PATH make
)"},
    {"doctor", "", "say what this machine has, and how to get the rest",
     R"(  warpsan doctor
)"},
    {"explain", "[KIND]", "what a kind of finding means, and what to do",
     R"(  warpsan explain data-race
)"},
    {"completion", "bash|zsh|fish", "print a script that completes these words",
     R"(  source <(warpsan completion bash)
)"},
}};

struct Shell {
  std::string_view name;
  std::string_view script;
};

constexpr std::array<Shell, 3> shells{{
    {"bash", R"script(_warpsan() {
  local words
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == ' ' ]] && words+=('')
  mapfile -t COMPREPLY < <("${words[0]/#\~/$HOME}" complete "${words[@]:1}" 2>/dev/null)
  # For bash, a word starts anew after '='.
  [[ ${words[-1]} != *=* ]] || COMPREPLY=("${COMPREPLY[@]#*=}")
}
complete -o default -F _warpsan warpsan
)script"},
    {"zsh", R"script(_warpsan() {
  local -a found=(${(f)"$(${~words[1]} complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
compdef _warpsan warpsan
)script"},
    {"fish", R"script(function __warpsan_words
  set -l words (commandline -opc)
  set -l last (commandline -ct)
  $words[1] complete $words[2..-1] "$last" 2>/dev/null
end
complete -c warpsan -f -n 'count (__warpsan_words) >/dev/null' -a '(__warpsan_words)'
)script"},
}};

Words kind_names() {
  Words names;
  for (std::size_t i = 0; i < kind_count; ++i) names.emplace_back(name_of(static_cast<Kind>(i)));
  return names;
}

template <class Table>
Words names_in(const Table& table) {
  Words names;
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

Words option_names(const std::string& help) {
  Words names;
  for (const std::string& line : split_at(help, '\n'))
    if (line.starts_with("  --")) names.push_back(split_at(line, ' ').front());
  for (const unsigned arch : known_archs()) names.push_back(fmt::format("-arch=sm_{}", arch));
  names.emplace_back("--help");
  return names;
}

// The items before the last comma stay.
Words check_lists(const std::string& typed) {
  const std::string kept = typed.substr(0, typed.rfind(',') + 1);
  Words lists{kept + "default", kept + "none"};
  for (const std::string& kind : kind_names())
    if (kind != name_of(Kind::unsupported)) append(lists, {kept + kind, kept + "no-" + kind});
  return lists;
}

Words candidates(const Words& words) {
  if (words.size() == 1 || words.front() == "help") return names_in(commands);
  if (words.front() == "explain") return kind_names();
  if (words.front() == "completion") return names_in(shells);
  const auto* command = std::ranges::find(commands, words.front(), &CommandHelp::name);
  if (command == commands.end() || !command->takes_options() ||
      std::count(words.begin(), words.end() - 1, "--") > 0)
    return {};
  const std::string& before = words[words.size() - 2];
  if (before == "--checks") return check_lists(words.back());
  if (before == "--engine") return {"auto", "fibers"};
  if (!words.back().starts_with('-')) return {};
  return option_names(options_help() + (words.front() == "compare" ? compare_options_help() : ""));
}

}  // namespace

std::string help_for(const std::string& command) {
  const auto* chosen = std::ranges::find(commands, command, &CommandHelp::name);
  const bool all = chosen == commands.end();
  std::string usage, examples;
  for (const CommandHelp& each : commands) {
    if (!all && &each != chosen) continue;
    usage +=
        fmt::format("  warpsan {:<51}{}\n", fmt::format("{:<7} {}", each.name, each.arguments), each.summary);
    examples += each.examples.substr(0, all ? each.examples.find('\n') + 1 : each.examples.size());
  }
  std::string help = fmt::format(
      "{}usage:\n{}\nexamples:\n{}",
      all ? "warpsan runs CUDA programs on the CPU, and finds their races, barrier and memory bugs.\n\n" : "",
      usage, examples);
  if (all || chosen->takes_options())
    help += fmt::format(R"(
FILE is source (.cu, .cpp, .c), objects, or one program that 'warpsan cc' built.

options:
{}  -arch=sm_NN                the modelled GPU (default sm_80)

exit status: 66 after an error finding, 2 for a wrong call or a failed compile, otherwise the program's own.
)",
                        options_help());
  if (command == "fix")
    help +=
        "\nonly for fix, whose exit status is 66 if findings remain, and otherwise 0:\n  --apply             "
        "       also change the files\n";
  if (command == "compare")
    help += fmt::format("\nonly for compare, whose exit status is 1 if the output differs:\n{}",
                        compare_options_help());
  return help;
}

std::string explain_kinds(const Words& words) {
  std::string text;
  for (const std::string& word : words) {
    const std::optional<Kind> kind = kind_named(word);
    if (!kind) throw UsageError(fmt::format("unknown kind '{}'; 'warpsan explain' lists them", word));
    text += (text.empty() ? "" : "\n") + render_explanation(*kind);
  }
  if (!words.empty()) return text;
  for (const std::string& name : kind_names())
    text += fmt::format("{:<20}{}\n", name, explanation_of(*kind_named(name)).summary);
  return text + "\n'warpsan explain KIND' says more.\n";
}

std::string completion_script(const Words& words) {
  const auto* shell = std::ranges::find(shells, words.size() == 1 ? words.front() : "", &Shell::name);
  if (shell == shells.end()) throw UsageError("'warpsan completion' takes bash, zsh or fish");
  return std::string(shell->script);
}

std::string complete(const Words& words) {
  std::string lines;
  for (const std::string& word : words.empty() ? Words() : candidates(words))
    if (word.starts_with(words.back())) lines += word + "\n";
  return lines;
}

}  // namespace warpsan

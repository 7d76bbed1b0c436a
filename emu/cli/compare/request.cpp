#include "cli/compare/request.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <cmath>

#include "model/option_help.h"

namespace warpsan {
namespace {

constexpr std::array<std::string_view, 3> suffixes{"", ":f32", ":f64"};  // In the order of Elements.

// `app` writes into the others as it parses.
void define(CLI::App& app, CompareRequest& request, Words& files) {
  Leeway& leeway = request.leeway;
  app.set_help_flag();
  app.allow_extras();
  CLI::Option* record =
      app.add_option("--record", request.record, "run on this machine's GPU, and keep the output")
          ->type_name("FILE");
  app.add_option("--against", request.against, "run on the emulator, and compare with a recording")
      ->type_name("FILE")
      ->excludes(record);
  app.add_option("--file", files, "a file that the program writes; TYPE is f32 or f64")
      ->type_name("PATH[:TYPE]")
      ->allow_extra_args(false)
      ->needs(record);
  for (CLI::Option* option :
       {app.add_option("--tolerance", leeway.relative, "for floats, as a fraction (default 1e-5)")
            ->type_name("X"),
        app.add_option("--absolute-tolerance", leeway.absolute, "for floats near zero (default 0)")
            ->type_name("X"),
        app.add_option("--ignore", leeway.ignored_lines, "leave out the lines that match")
            ->type_name("REGEX")
            ->expected(1)
            ->allow_extra_args(false)
            ->take_all(),
        app.add_flag("--any-order", leeway.any_order, "sort the lines first, as for printf in a kernel"),
        app.add_flag("--compare-times", leeway.compares_times, "also compare what looks like a time")})
    option->excludes(record);
}

}  // namespace

OutputFile read_output_file(const std::string& word) {
  for (std::size_t i = 1; i < suffixes.size(); ++i)
    if (word.ends_with(suffixes[i]))
      return {word.substr(0, word.size() - suffixes[i].size()), static_cast<Elements>(i)};
  return {word};
}

std::string to_word(const OutputFile& file) {
  return file.path + std::string(suffixes[static_cast<std::size_t>(file.elements)]);
}

CompareRequest CompareRequest::read(const Words& words) {
  CompareRequest request;
  Words files;
  CLI::App app;
  define(app, request, files);
  const auto dashes = std::ranges::find(words, "--");
  try {
    app.parse(Words(std::make_reverse_iterator(dashes), words.rend()));
  } catch (const CLI::Error& error) {
    throw UsageError(error.what());
  }
  if (request.record.empty() && request.against.empty())
    throw UsageError("'warpsan compare' needs --record FILE on a GPU machine, or --against FILE");
  for (const double tolerance : {request.leeway.relative, request.leeway.absolute})
    if (!std::isfinite(tolerance) || tolerance < 0)
      throw UsageError(fmt::format("a tolerance is a number from 0; got {}", tolerance));
  for (const std::string& file : files) request.files.push_back(read_output_file(file));
  request.rest = app.remaining();
  request.rest.insert(request.rest.end(), dashes, words.end());
  return request;
}

std::string compare_options_help() {
  CompareRequest request;
  Words files;
  CLI::App app;
  define(app, request, files);
  return help_of(app);
}

}  // namespace warpsan

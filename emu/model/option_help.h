// The lines of --help for a set of options.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <string>

namespace warpsan {

inline std::string help_of(const CLI::App& app) {
  std::string help;
  for (const CLI::Option* option : app.get_options()) {
    const std::string value = option->get_items_expected_max() == 0 ? "" : option->get_type_name();
    help += fmt::format("  {:<27}{}\n", option->get_name() + " " + value, option->get_description());
  }
  return help;
}

}  // namespace warpsan

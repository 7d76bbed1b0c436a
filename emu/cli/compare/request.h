// The options that only `warpsan compare` has.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/words.h"

namespace warpsan {

// How the bytes of a file are read. With `bytes`, as words if they are text and one by one if not.
enum class Elements : std::uint8_t { bytes, f32, f64 };

struct OutputFile {
  std::string path;
  Elements elements = Elements::bytes;
};

// "out.bin:f32", and back.
OutputFile read_output_file(const std::string& word);
std::string to_word(const OutputFile& file);

// What may differ.
struct Leeway {
  double relative = 1e-5;
  double absolute = 0;
  Words ignored_lines{};  // Regular expressions.
  bool any_order = false;
  bool compares_times = false;
};

struct CompareRequest {
  std::string record, against;  // Exactly one is set.
  std::vector<OutputFile> files;
  Leeway leeway;
  Words rest;  // As for `warpsan run`.

  // Throws UsageError.
  static CompareRequest read(const Words& words);
};

// One line for each option.
std::string compare_options_help();

}  // namespace warpsan

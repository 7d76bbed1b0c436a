#include "cli/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "model/words.h"

namespace warpsan {

std::optional<std::string> read_file(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  std::string text;
  std::array<char, 1 << 16> chunk;
  while (stream.read(chunk.data(), chunk.size()).gcount() > 0) text.append(chunk.data(), stream.gcount());
  return text;
}

void write_file(const fs::path& file, std::string_view text) {
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush))
    throw UsageError(fmt::format("cannot write '{}': {}", file.string(), std::strerror(errno)));
}

bool is_present(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path temporary_files_folder() {
  std::error_code error;
  if (const auto named = environment("TMPDIR"); named && !fs::is_directory(*named, error))
    throw UsageError(fmt::format("TMPDIR is '{}', which is not a folder", *named));
  return fs::temp_directory_path();
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = absolute(parent / "warpsan-XXXXXX");
  if (mkdtemp(name.data()) == nullptr)
    throw UsageError(fmt::format("cannot make a folder in '{}': {}", parent.string(), std::strerror(errno)));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace warpsan

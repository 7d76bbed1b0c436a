// Small file chores. Each throws UsageError, naming the file, when it fails.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace warpsan {

namespace fs = std::filesystem;

// Empty if the file cannot be opened.
std::optional<std::string> read_file(const fs::path& file);

void write_file(const fs::path& file, std::string_view text);

// False too where the answer is unknown.
bool is_present(const fs::path& path);

// Empty if the variable is not set or is empty.
std::optional<std::string> environment(const char* name);

// TMPDIR, or the system's own.
fs::path temporary_files_folder();

// A private folder that is removed, with all that it holds, with this object.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = temporary_files_folder());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
};

}  // namespace warpsan

#include "cli/nvrtc/sources.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "cli/cache.h"
#include "cli/installation.h"

namespace warpsan {
namespace {

constexpr std::chrono::days kept_unused{30};

void remove_old_folders(const fs::path& parent) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    const fs::file_time_type used = entry.last_write_time(ignored);
    if (!ignored && fs::file_time_type::clock::now() - used > kept_unused) fs::remove_all(entry, ignored);
  }
}

// It appears whole, because other processes may be saving and reading the same file.
void save(const fs::path& file, const std::string& text) {
  if (read_file(file) == text) return;
  create_directories(file.parent_path());
  const TemporaryFolder work(file.parent_path());
  write_file(work / "text", text);
  rename(work / "text", file);
}

}  // namespace

SavedSources::SavedSources(std::span<const std::string> files) {
  const fs::path parent = absolute(cache_folder()) / "nvrtc";
  const fs::path folder = parent / Digest().add(Words(files.begin(), files.end())).text();
  // Deep enough that no name, such as "../common.h", leads out of the folder.
  std::ptrdiff_t depth = 0;
  for (std::size_t i = 2; i < files.size(); i += 2)
    depth = std::max(depth, std::ranges::count(fs::path(files[i]), ".."));
  for (root_ = folder; depth > 0; --depth) root_ /= "in";
  // Our own headers come first, since the program's may stand in for some of the C library's, which NVRTC
  // lacks.
  flags_ = {"-idirafter", root_, "-fmacro-prefix-map=" + root_.string() + "/="};

  if (std::error_code error;
      files.size() == 2 && fs::is_regular_file(files[0], error) && read_file(files[0]) == files[1]) {
    source_ = fs::absolute(files[0]).lexically_normal();
    flags_ = {"-fmacro-prefix-map=" + source_.string() + '=' + files[0]};
    return;
  }
  if (create_directories(root_)) remove_old_folders(parent);
  last_write_time(folder, fs::file_time_type::clock::now());

  std::set<fs::path> taken;
  for (std::size_t i = 2; i < files.size(); i += 2) {
    const fs::path name = files[i];
    if (!name.has_filename() || (name.is_relative() && is_present(installation().include / name))) continue;
    const fs::path file = (root_ / name.relative_path()).lexically_normal();
    if (!taken.insert(file).second) continue;
    save(file, files[i + 1]);
    if (name.is_absolute())
      append(flags_, {"-Xclang", "-remap-file", "-Xclang", name.string() + ';' + file.string()});
  }
  // The name goes into an #include.
  std::string name = fs::path(files[0]).filename();
  std::erase_if(name, [](char c) { return c == '"' || c == '\n' || c == '\\'; });
  source_ = root_ / name;
  while (taken.contains(source_) || is_directory(source_)) source_ += "_";
  save(source_, files[1]);
}

std::string SavedSources::with_own_names(std::string log) const {
  const std::string prefix = root_.string() + '/';
  for (std::size_t at = 0; (at = log.find(prefix, at)) != std::string::npos;) log.erase(at, prefix.size());
  return log;
}

}  // namespace warpsan

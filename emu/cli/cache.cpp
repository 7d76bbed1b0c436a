#include "cli/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <map>
#include <set>
#include <tuple>

#include "model/random.h"

namespace warpsan {
namespace {

constexpr off_t largest_hashed_file = 1 << 20;
constexpr std::uintmax_t default_megabytes = 1024;
constexpr std::chrono::minutes time_in_use{10};
constexpr std::chrono::hours time_until_abandoned{24};

std::uintmax_t configured_size_limit() {
  const std::string text = environment("WARPSAN_CACHE_MB").value_or(std::to_string(default_megabytes));
  std::uint32_t megabytes = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), megabytes);
  if (error != std::errc() || *end != '\0')
    throw UsageError(fmt::format("WARPSAN_CACHE_MB is '{}', which is not a number of megabytes", text));
  return std::uintmax_t{megabytes} << 20;
}

bool make_writable_folder(const fs::path& folder) {
  std::error_code ignored;
  create_directories(folder, ignored);
  return is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

fs::path find_cache_folder() {
  if (const auto named = environment("WARPSAN_CACHE")) {
    if (make_writable_folder(*named)) return fs::absolute(*named);
    throw UsageError(fmt::format("WARPSAN_CACHE is '{}', which is not a writable folder", *named));
  }
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", "warpsan"), {"HOME", ".cache/warpsan"}})
    if (const auto root = environment(variable); root && make_writable_folder(fs::path(*root) / below))
      return fs::absolute(*root) / below;

  // We run what is in there, so it must not be a folder that another user has prepared.
  const fs::path folder = temporary_files_folder() / fmt::format("warpsan-cache-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  if (lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid())
    return folder;
  throw UsageError("there is no writable folder for the cache; set WARPSAN_CACHE");
}

// False if the file is gone.
bool mark_used(const fs::path& file) { return utimensat(AT_FDCWD, file.c_str(), nullptr, 0) == 0; }

fs::path checksum_file(const fs::path& product) { return product.native() + ".sum"; }

std::string checksum_of(const fs::path& product) {
  return Digest().add(read_file(product).value_or("")).text();
}

bool is_intact(const fs::path& product) {
  return mark_used(checksum_file(product)) && read_file(checksum_file(product)) == checksum_of(product);
}

bool changed_since(const std::string& file, timespec start) {
  struct stat status{};
  return stat(file.c_str(), &status) != 0 ||
         std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) > std::tie(start.tv_sec, start.tv_nsec);
}

// The files in `folder` that have the same trailing path as one of the inputs.
std::set<std::string> namesakes(const fs::path& folder, const Words& inputs) {
  std::set<std::string, std::less<>> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error))
    names.insert(entry.path().filename());
  std::set<std::string> found;
  for (std::string_view tail : inputs) {
    for (std::size_t slash = 0; slash != std::string_view::npos; tail.remove_prefix(slash + 1)) {
      slash = tail.find('/');
      if (names.contains(tail.substr(0, slash)) && is_regular_file(folder / tail, error)) found.emplace(tail);
    }
  }
  return found;
}

}  // namespace

Digest& Digest::add(std::string_view bytes) {
  value_ = mix(value_ + std::hash<std::string_view>()(bytes));
  return *this;
}

Digest& Digest::add(const Words& words) { return add(join_words(words)); }

Digest& Digest::add_file(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return add("absent");
  if (status.st_size <= largest_hashed_file) return add("contents").add(read_file(file).value_or(""));
  return add(fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                         status.st_ctim.tv_nsec));
}

std::string Digest::text() const { return fmt::format("{:016x}", value_); }

const fs::path& cache_folder() {
  static const fs::path folder = find_cache_folder();
  return folder;
}

Cache::Cache(const fs::path& folder, std::uintmax_t size_limit)
    : entries_(folder / "products-1"), size_limit_(size_limit) {
  create_directories(entries_);
}

Cache::Cache() : Cache(cache_folder(), configured_size_limit()) {}

Digest Cache::product_name(const Recipe& recipe, const Words& inputs) const {
  Digest digest = recipe.digest;
  for (const std::string& input : inputs) digest.add(input).add_file(input);
  for (const fs::path& folder : recipe.search_folders)
    for (const std::string& name : namesakes(folder, inputs)) digest.add(folder.native()).add(name);
  return digest;
}

fs::path Cache::get(const Recipe& recipe) const {
  const fs::path list = entries_ / (recipe.digest.text() + ".inputs");
  if (const auto listed = read_file(list)) {
    fs::path product = entries_ / product_name(recipe, split_at(*listed, '\0')).text();
    if (mark_used(product) && mark_used(list) && is_intact(product)) return product;
  }

  timespec start{};
  clock_gettime(CLOCK_REALTIME, &start);
  const TemporaryFolder work(entries_);
  Words inputs = recipe.build(work / "product");
  // Other products are in the recipe by their names.
  std::erase_if(inputs, [&](const std::string& input) { return input.starts_with(entries_.native()); });

  Digest name = product_name(recipe, inputs);
  // It is unknown which state of an edited file was read, so the product gets a name that no one will ask
  // for.
  if (std::ranges::any_of(inputs, [&](const std::string& input) { return changed_since(input, start); }))
    name.add(work.path().native());
  fs::path product = entries_ / name.text();
  write_file(work / "sum", checksum_of(work / "product"));
  rename(work / "product", product);
  rename(work / "sum", checksum_file(product));

  std::string listed;
  for (const std::string& input : inputs) listed += input + '\0';
  write_file(work / "list", listed);
  rename(work / "list", list);
  trim();
  return product;
}

// Other runs may be adding and removing entries, so every step tolerates a file that has gone.
void Cache::trim() const {
  const auto now = fs::file_time_type::clock::now();
  std::multimap<fs::file_time_type, std::pair<fs::path, std::uintmax_t>> by_age;
  std::uintmax_t total = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(entries_)) {
    const fs::file_time_type used = entry.last_write_time(error);
    if (error) continue;
    if (const std::uintmax_t size = entry.file_size(error); !error) {
      by_age.emplace(used, std::pair(entry.path(), size));
      total += size;
    } else if (used < now - time_until_abandoned) {
      remove_all(entry.path(), error);
    }
  }
  for (const auto& [used, file] : by_age) {
    if (total <= size_limit_ || used > now - time_in_use) break;
    if (last_write_time(file.first, error) == used) remove(file.first, error);
    total -= file.second;
  }
}

}  // namespace warpsan

// Objects and programs that were built before.
//
// A recipe is everything that decides a product but the files that it reads. For each recipe the cache keeps
// the list of files that it read last time, and a product is named by its recipe and the state of those
// files.
//
// Invariant: a product appears whole, by a rename, and its name stands for its contents. So runs share the
// cache without locks, and a stale list costs a rebuild but never gives a stale product. One that does not
// match its checksum is built again.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cli/files.h"
#include "model/words.h"

namespace warpsan {

class Digest {
 public:
  Digest& add(std::string_view bytes);
  Digest& add(const Words& words);

  // The contents of a small file; the size, times and inode of a large one.
  Digest& add_file(const fs::path& file);

  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t value_ = 0;
};

struct Recipe {
  Digest digest;
  std::vector<fs::path> search_folders;  // Where a new file could take the place of one that was read.

  // Builds the product at this path, and returns the files that it read.
  std::function<Words(const fs::path& product)> build;
};

class Cache {
 public:
  Cache(const fs::path& folder, std::uintmax_t size_limit);

  // In cache_folder(), with the limit that WARPSAN_CACHE_MB gives.
  Cache();

  // The product, built now unless it is there. It stays for some minutes at least. Safe from any thread.
  [[nodiscard]] fs::path get(const Recipe& recipe) const;

 private:
  [[nodiscard]] Digest product_name(const Recipe& recipe, const Words& inputs) const;
  void trim() const;

  fs::path entries_;
  std::uintmax_t size_limit_;
};

// WARPSAN_CACHE, else the user's cache folder, else a private temporary one. It exists.
const fs::path& cache_folder();

}  // namespace warpsan

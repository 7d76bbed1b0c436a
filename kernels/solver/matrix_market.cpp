// Reads the Matrix Market exchange format.
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstring>
#include <fstream>
#include <memory>
#include <numeric>
#include <string_view>
#include <tuple>
#include <vector>

#include "errors.h"

namespace bicgstab {
namespace {

using std::to_string;

// The words of a file, a line at a time, in lower case.
class Lines {
 public:
  explicit Lines(const char* path) : path_(path), file_(path) {
    if (!file_) throw BadInput(path_ + ": " + std::strerror(errno));
  }

  // False at the end of the file.
  bool next() {
    constexpr std::string_view blanks = " \t\r\f\v", byte_order_mark = "\xEF\xBB\xBF";
    words_.clear();
    if (!std::getline(file_, line_)) {
      if (file_.bad()) throw BadInput(path_ + ": " + std::strerror(errno));
      return false;
    }
    if (++number_ == 1 && line_.rfind(byte_order_mark, 0) == 0) line_.erase(0, byte_order_mark.size());
    for (char& c : line_) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    for (std::size_t begin = 0, end = 0;
         (begin = line_.find_first_not_of(blanks, end)) != std::string::npos;) {
      end = line_.find_first_of(blanks, begin);
      words_.push_back(std::string_view(line_).substr(begin, end - begin));
    }
    return true;
  }

  // Passes over comments and blank lines.
  bool next_with_data() {
    while (next())
      if (!words_.empty() && words_[0][0] != '%') return true;
    return false;
  }

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }

  [[noreturn]] void fail(const std::string& why) const {
    throw BadInput(path_ + ":" + to_string(std::max(number_, 1LL)) + ": " + why);
  }

  [[noreturn]] void reject(std::size_t word, const std::string& expected) const {
    constexpr std::size_t longest = 40;
    std::string shown(words_[word].substr(0, longest));
    std::replace_if(shown.begin(), shown.end(), [](unsigned char c) { return std::isprint(c) == 0; }, '?');
    fail("expected " + expected + ", but found '" + shown + "'");
  }

  void require_words(std::size_t count, const char* what) const {
    if (words_.size() != count)
      fail("expected " + std::string(what) + ", but found " + to_string(words_.size()) +
           (words_.size() == 1 ? " word" : " words"));
  }

  [[nodiscard]] int integer(std::size_t word, int least, int most, const char* what) const {
    int value = 0;
    if (!parse(words_[word], value) || value < least || value > most)
      reject(word, std::string(what) + " from " + to_string(least) + " to " + to_string(most));
    return value;
  }

  [[nodiscard]] double real(std::size_t word) const {
    std::string text(words_[word]);
    std::replace(text.begin(), text.end(), 'd', 'e');  // Fortran's exponent.
    double value = 0;
    if (!parse(text, value) || !std::isfinite(value)) reject(word, "a number that a double can hold");
    return value;
  }

 private:
  template <class T>
  static bool parse(std::string_view text, T& value) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size();
  }

  std::string path_;
  std::ifstream file_;
  std::string line_;
  std::vector<std::string_view> words_;
  long long number_ = 0;
};

struct Header {
  bool is_array = false, is_pattern = false;
  int mirror = 0;  // What an entry is multiplied by across the diagonal; 0 if each is given.
  int rows = 0, columns = 0;
  long long entries = 0;
};

void read_banner(Lines& lines, Header& header) {
  const auto& words = lines.words();
  if (!lines.next() || words.empty() || words[0] != "%%matrixmarket")
    lines.fail("the file does not start with %%MatrixMarket");
  lines.require_words(5, "%%MatrixMarket matrix FORMAT FIELD SYMMETRY");
  if (words[1] != "matrix") lines.reject(1, "'matrix'");
  header.is_array = words[2] == "array";
  if (!header.is_array && words[2] != "coordinate") lines.reject(2, "'coordinate' or 'array'");
  header.is_pattern = words[3] == "pattern" && !header.is_array;
  if (!header.is_pattern && words[3] != "real" && words[3] != "double" && words[3] != "integer")
    lines.reject(3, header.is_array ? "'real' or 'integer'" : "'real', 'integer' or 'pattern'");
  header.mirror = words[4] == "symmetric" ? 1 : words[4] == "skew-symmetric" ? -1 : 0;
  if (header.mirror == 0 && words[4] != "general")
    lines.reject(4, "'general', 'symmetric' or 'skew-symmetric'");
}

void read_sizes(Lines& lines, Header& header) {
  if (!lines.next_with_data()) lines.fail("the file ends before the size of the matrix");
  lines.require_words(header.is_array ? 2 : 3, header.is_array ? "ROWS COLUMNS" : "ROWS COLUMNS ENTRIES");
  header.rows = lines.integer(0, 0, INT_MAX - 1, "a number of rows");
  header.columns = lines.integer(1, 0, INT_MAX - 1, "a number of columns");
  if (header.mirror != 0 && header.rows != header.columns) lines.fail("a symmetric matrix must be square");
  const long long rows = header.rows;
  header.entries = !header.is_array     ? lines.integer(2, 0, INT_MAX, "a number of entries")
                   : header.mirror == 0 ? rows * header.columns
                                        : rows * (rows + header.mirror) / 2;
}

struct Entry {
  int row, column;
  double value;
};

std::vector<Entry> read_entries(Lines& lines, const Header& header) {
  // An array lists its columns in order; a symmetric one each from the diagonal, a skew one from below it.
  const auto top_of = [&](int column) {
    return header.mirror == 0 ? 0 : column + (header.mirror < 0 ? 1 : 0);
  };
  Entry entry{top_of(0) - 1, 0, 0};
  std::vector<Entry> entries;
  for (long long read = 0; read < header.entries; ++read) {
    if (!lines.next_with_data())
      lines.fail("the file ends after " + to_string(read) + " of " + to_string(header.entries) + " entries");
    if (header.is_array) {
      lines.require_words(1, "VALUE");
      if (++entry.row == header.rows) entry.row = top_of(++entry.column);
      entry.value = lines.real(0);
      if (entry.value == 0) continue;
    } else {
      lines.require_words(header.is_pattern ? 2 : 3, header.is_pattern ? "ROW COLUMN" : "ROW COLUMN VALUE");
      entry = {lines.integer(0, 1, header.rows, "a row") - 1,
               lines.integer(1, 1, header.columns, "a column") - 1, header.is_pattern ? 1 : lines.real(2)};
      // A file that lists both triangles would otherwise be read as twice the matrix.
      if (entry.row < top_of(entry.column))
        lines.fail(header.mirror > 0 ? "a symmetric matrix lists no entry above the diagonal"
                                     : "a skew-symmetric matrix lists only entries below the diagonal");
    }
    entries.push_back(entry);
    if (header.mirror != 0 && entry.row != entry.column)
      entries.push_back({entry.column, entry.row, header.mirror * entry.value});
    if (entries.size() > INT_MAX) lines.fail("the matrix has too many entries for 32-bit indices");
  }
  if (lines.next_with_data())
    lines.fail("there are more than the " + to_string(header.entries) + " entries that the file announces");
  return entries;
}

bicgstab_matrix to_csr(const Header& header, std::vector<Entry> entries) {
  const auto place = [](const Entry& entry) { return std::tie(entry.row, entry.column); };
  std::sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) {
    return std::pair(place(a), a.value) < std::pair(place(b), b.value);
  });
  auto row_starts = std::make_unique<int[]>(header.rows + 1);
  auto columns = std::make_unique<int[]>(entries.size());
  auto values = std::make_unique<double[]>(entries.size());
  for (std::size_t i = 0, count = 0; i < entries.size(); ++i) {
    if (i == 0 || place(entries[i]) != place(entries[i - 1])) {
      ++row_starts[entries[i].row + 1];
      columns[count++] = entries[i].column;
    }
    values[count - 1] += entries[i].value;
  }
  std::partial_sum(row_starts.get(), row_starts.get() + header.rows + 1, row_starts.get());
  return {header.rows, header.columns, row_starts.release(), columns.release(), values.release()};
}

}  // namespace
}  // namespace bicgstab

bicgstab_status bicgstab_read_matrix_market(const char* path, bicgstab_matrix* matrix) {
  using namespace bicgstab;
  return guarded([&] {
    if (matrix == nullptr) throw BadInput("matrix is null");
    *matrix = {};
    if (path == nullptr) throw BadInput("path is null");
    Lines lines(path);
    Header header;
    read_banner(lines, header);
    read_sizes(lines, header);
    *matrix = to_csr(header, read_entries(lines, header));
    return BICGSTAB_OK;
  });
}

void bicgstab_free_matrix(bicgstab_matrix* matrix) {
  if (matrix == nullptr) return;
  delete[] matrix->row_starts;
  delete[] matrix->columns;
  delete[] matrix->values;
  *matrix = {};
}

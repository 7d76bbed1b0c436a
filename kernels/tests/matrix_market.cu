#include <unistd.h>

#include <cstdio>

#include "../solver/bicgstab.h"
#include "support.cuh"

namespace {

// The matrix as text, "1 0; 2 3", or the error after the file's name.
std::string read_matrix(const std::string& text) {
  char path[] = P_tmpdir "/a matrix XXXXXX";
  const int file = mkstemp(path);
  REQUIRE(write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size()));
  close(file);
  bicgstab_matrix a;
  const bicgstab_status status = bicgstab_read_matrix_market(path, &a);
  unlink(path);
  if (status != BICGSTAB_OK) {
    REQUIRE(status == BICGSTAB_BAD_INPUT);
    REQUIRE(std::string(bicgstab_last_error()).rfind(path, 0) == 0);
    return bicgstab_last_error() + sizeof path;
  }

  std::string shown;
  for (int row = 0, k = 0; row < a.row_count; ++row)
    for (int column = 0; column < a.column_count; ++column) {
      const bool is_stored = k < a.row_starts[row + 1] && a.columns[k] == column;
      char number[32];
      std::snprintf(number, sizeof number, "%g", is_stored ? a.values[k++] : 0.0);
      shown += (column > 0 ? " " : row > 0 ? "; " : "") + std::string(number);
    }
  bicgstab_free_matrix(&a);
  return shown;
}

const std::string kBanner = "%%MatrixMarket matrix ", kGeneral = kBanner + "coordinate real general\n";

}  // namespace

TEST_CASE("Matrix Market files of every form") {
  const std::pair<std::string, std::string> files[] = {
      {kGeneral + "% A comment.\n2 3 4\n2 3 -1.5e1\n1 2 +2\n\n2 1 1D2\n1 2 .5", "0 2.5 0; 100 0 -15"},
      {"\xEF\xBB\xBF%%MatrixMarket MATRIX Coordinate Real General\r\n%\xE9\r\n 1\t1 1\r\n1 1 3\r\n\r\n", "3"},
      {kGeneral + "0 0 0\n", ""},
      {kBanner + "coordinate integer symmetric\n2 2 2\n1 1 5\n2 1 7\n", "5 7; 7 0"},
      {kBanner + "coordinate real skew-symmetric\n2 2 1\n2 1 7\n", "0 -7; 7 0"},
      {kBanner + "coordinate pattern general\n2 2 1\n1 2\n", "0 1; 0 0"},
      {kBanner + "array real general\n2 3\n1\n2\n3\n0\n5\n6\n", "1 3 5; 2 0 6"},
      {kBanner + "array real symmetric\n2 2\n1\n2\n3\n", "1 2; 2 3"},
      {kBanner + "array real skew-symmetric\n3 3\n1\n2\n3\n", "0 -1 -2; 1 0 -3; 2 3 0"}};
  for (const auto& [text, matrix] : files) CHECK(read_matrix(text) == matrix);
}

TEST_CASE("a malformed Matrix Market file gets its line") {
  const std::pair<std::string, std::string> files[] = {
      {"", "1: the file does not start with %%MatrixMarket"},
      {kBanner + "coordinate complex general\n",
       "1: expected 'real', 'integer' or 'pattern', but found 'complex'"},
      {kGeneral + "%\n", "2: the file ends before the size of the matrix"},
      {kGeneral + "2 2\n", "2: expected ROWS COLUMNS ENTRIES, but found 2 words"},
      {kGeneral + "%\n2 2 1\n3 1 1\n", "4: expected a row from 1 to 2, but found '3'"},
      {kGeneral + "2 2 1\n1 0 1\n", "3: expected a column from 1 to 2, but found '0'"},
      {kGeneral + "2 2 1\n1 1 1,5\n", "3: expected a number that a double can hold, but found '1,5'"},
      {kGeneral + "2 2 1\n1 1 nan\n", "3: expected a number that a double can hold, but found 'nan'"},
      {kGeneral + "2 2 2000000000\n1 1 1\n", "3: the file ends after 1 of 2000000000 entries"},
      {kGeneral + "2 2 1\n1 1 1\n2 2 1\n", "4: there are more than the 1 entries that the file announces"},
      {kBanner + "array real symmetric\n2 3\n", "2: a symmetric matrix must be square"},
      {kBanner + "coordinate real symmetric\n2 2 1\n1 2 1\n",
       "3: a symmetric matrix lists no entry above the diagonal"}};
  for (const auto& [text, error] : files) CHECK(read_matrix(text) == error);

  bicgstab_matrix a;
  REQUIRE(bicgstab_read_matrix_market("/no/such.mtx", &a) == BICGSTAB_BAD_INPUT);
  REQUIRE(bicgstab_last_error() == std::string("/no/such.mtx: No such file or directory"));
}

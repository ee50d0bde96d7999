#include "text/tables/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kSampleRows = 1000;

Dialect try_dialect(std::string_view text, char delimiter, Quotes quotes, std::size_t least_width) {
  std::map<std::size_t, std::vector<Row>> by_width;
  DelimitedReader reader(text, delimiter, quotes);
  Row row;
  for (std::size_t rows = 0; rows < kSampleRows && reader.next(row); ++rows) {
    if (row.cells.size() >= least_width && filled_cells(row) > 0)
      by_width[row.cells.size()].push_back(row);
  }
  Dialect dialect{delimiter, quotes};
  for (auto& [width, rows] : by_width) {
    if (rows.size() > dialect.sample.size()) dialect = {delimiter, quotes, width, std::move(rows)};
  }
  return dialect;
}

/// A writer that quotes would have wrapped such a cell.
bool has_bare_quote(const Row& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    return cell.find('"') != std::string::npos &&
           !(cell.size() > 1 && cell.front() == '"' && cell.back() == '"');
  });
}

}  // namespace

std::size_t filled_cells(const Row& row) {
  return std::ranges::count_if(row.cells,
                               [](const std::string& cell) { return !trim(cell).empty(); });
}

Dialect find_dialect(std::string_view text, std::size_t least_width) {
  Dialect best = try_dialect(text, '\t', Quotes::kAcrossLines, least_width);
  if (Dialect verbatim = try_dialect(text, '\t', Quotes::kAreText, least_width);
      verbatim.sample.size() >= best.sample.size() &&
      std::ranges::any_of(verbatim.sample, has_bare_quote) &&
      std::ranges::none_of(best.sample, [](const Row& row) {
        return std::ranges::any_of(row.cells, [](const std::string& cell) {
          return std::ranges::any_of(cell, is_line_end);
        });
      })) {
    best = std::move(verbatim);
  }
  for (const char delimiter : {';', ',', '|'}) {
    Dialect other = try_dialect(text, delimiter, Quotes::kAcrossLines, least_width);
    if (other.sample.size() > best.sample.size()) best = std::move(other);
  }
  return best;
}

void throw_ragged(const std::string& name, const Row& row, std::size_t width) {
  throw InputError(
      fmt::format("{}, line {}: the row has {} where the others have {}; complete it, or "
                  "put double quotes around a cell that holds the separator",
                  name, row.line, count_of(row.cells.size(), "cell"), width));
}

}  // namespace wordwarp::text

#include "text/tables/table_reader.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{1} << 20;

/// Prose in a single column has commas too, but its rows do not agree on how many.
bool has_one_column(std::string_view head, const Dialect& dialect) {
  if (dialect.width == 0) return true;
  DelimitedReader reader(head, dialect.delimiter, dialect.quotes);
  std::size_t first_width = 0;
  std::size_t rows = 0;
  for (Row row; reader.next(row) && rows < 2 * dialect.sample.size();) {
    if (filled_cells(row) == 0) continue;
    if (first_width == 0) first_width = row.cells.size();
    rows += row.line >= dialect.sample.front().line ? 1 : 0;
    if (row.line == dialect.sample.back().line && dialect.sample.size() > 100) break;
  }
  return first_width == 1 && (dialect.sample.size() < 2 || 5 * dialect.sample.size() < 4 * rows);
}

Dialect dialect_of(std::string_view head) {
  Dialect dialect = find_dialect(head, 2);
  if (has_one_column(head, dialect)) {
    dialect = {kNoDelimiter, Quotes::kAcrossLines, 1};
    DelimitedReader reader(head, dialect.delimiter, dialect.quotes);
    for (Row row; dialect.sample.size() < 2 && reader.next(row);) {
      if (filled_cells(row) > 0) dialect.sample.push_back(row);
    }
    return dialect;
  }
  // A spreadsheet pads a title to the table's width.
  const auto header = std::ranges::find_if(dialect.sample, [](const Row& row) {
    return filled_cells(row) > 1 || trim(row.cells[0]).empty();
  });
  if (header != dialect.sample.end()) dialect.sample.erase(dialect.sample.begin(), header);
  return dialect;
}

}  // namespace

TableReader::TableReader(io::ByteStream text)
    : text_(std::move(text)),
      dialect_(dialect_of(valid_prefix(text_.peek(kSampleBytes).substr(0, kSampleBytes)))) {}

bool TableReader::next(Row& row) {
  while (next_of_any_width(row)) {
    if (sample().empty() || row.line < sample().front().line || filled_cells(row) == 0) continue;
    if (row.cells.size() != dialect_.width) throw_ragged(name(), row, dialect_.width);
    return true;
  }
  return false;
}

bool TableReader::next_of_any_width(Row& row) {
  for (std::size_t wanted = 1;;) {
    const std::string_view seen = text_.peek(wanted);
    DelimitedReader reader(seen, dialect_.delimiter, dialect_.quotes, line_);
    if (!reader.next(row)) return false;
    if (!reader.met_end() || seen.size() < wanted) {
      text_.skip(reader.bytes_read());
      line_ = reader.line();
      return true;
    }
    wanted = 2 * seen.size();
  }
}

}  // namespace wordwarp::text

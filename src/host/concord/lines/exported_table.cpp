#include "concord/lines/exported_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "text/tables/dialect.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::concord {
namespace {

using text::Dialect;
using text::Row;
using Places = std::array<std::size_t, 3>;

constexpr std::size_t kRowsAboveHeader = 4;

/// By the names that AntConc, CQPweb, Sketch Engine, quanteda and we give the columns.
std::optional<Places> places_in_header(const Row& row) {
  constexpr std::array<std::string_view, 3> kNames{
      " left leftcontext contextleft contextbefore before pre esquerda contextoesquerdo ",
      " node kwic hit keyword match word queryitem searchterm palavra no nodulo ",
      " right rightcontext contextright contextafter after post direita contextodireito "};
  Places places{};
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto found = std::ranges::find_if(row.cells, [&](const std::string& cell) {
      std::string name = text::strip_accents(text::to_lower(cell));
      std::erase_if(name, [](char byte) { return !text::is_ascii_letter(byte); });
      return !name.empty() && kNames[i].find(" " + name + " ") != std::string_view::npos;
    });
    if (found == row.cells.end()) return std::nullopt;
    places[i] = static_cast<std::size_t>(found - row.cells.begin());
  }
  return places;
}

/// The column whose two neighbours both hold the most words beyond its own.
Places places_by_contents(const Dialect& dialect) {
  std::vector<std::ptrdiff_t> words(dialect.width);
  for (const Row& row : dialect.sample) {
    for (std::size_t i = 0; i < dialect.width; ++i)
      words[i] += std::ranges::count(trim(row.cells[i]), ' ');
  }
  const auto fitness = [&](std::size_t i) {
    return std::min(words[i - 1], words[i + 1]) - words[i];
  };
  std::size_t node = 1;
  for (std::size_t i = 2; i + 1 < dialect.width; ++i) node = fitness(i) > fitness(node) ? i : node;
  return {node - 1, node, node + 1};
}

Places named_places(const std::vector<std::size_t>& numbers, std::size_t width,
                    const std::string& name) {
  const auto exists = [&](std::size_t number) {
    return number >= 1 && number <= width && std::ranges::count(numbers, number) == 1;
  };
  if (numbers.size() != 3 || !std::ranges::all_of(numbers, exists)) {
    throw UsageError(
        fmt::format("--columns takes three different numbers from 1 to {}, as {} has "
                    "that many columns",
                    width, name));
  }
  return {numbers[0] - 1, numbers[1] - 1, numbers[2] - 1};
}

/// Returns the number of the first line of data.
std::size_t find_columns(const Dialect& dialect, const std::string& name,
                         const LinesFileOptions& options, const Context& context,
                         Columns& columns) {
  // Titles that a spreadsheet padded to the table's width may stand above the header.
  const auto top =
      std::span(dialect.sample).first(std::min(dialect.sample.size(), kRowsAboveHeader + 1));
  const auto header =
      std::ranges::find_if(top, [](const Row& row) { return places_in_header(row).has_value(); });
  const std::optional<Places> by_name =
      header != top.end() ? places_in_header(*header) : std::nullopt;
  const bool has_header = options.has_header.value_or(by_name.has_value());
  const auto first = by_name && has_header ? header : top.begin();
  if (first != top.begin()) {
    tell(context, Severity::kNote,
         fmt::format("{}: took what is above line {} for titles", name, first->line));
  }

  Places places = by_name.value_or(places_by_contents(dialect));
  if (!options.columns.empty()) {
    places = named_places(options.columns, dialect.width, name);
  } else if (!by_name && dialect.width > 3) {
    tell(context, Severity::kNote,
         fmt::format("{}: took column {} for the node; if that is wrong, give --columns", name,
                     places[1] + 1));
  }
  columns = {first->cells, places[0], places[1], places[2]};
  if (has_header) return first->line + 1;
  for (std::size_t i = 0; i < dialect.width; ++i) columns.names[i] = fmt::format("column{}", i + 1);
  columns.names[columns.left] = "left";
  columns.names[columns.node] = "node";
  columns.names[columns.right] = "right";
  return 1;
}

}  // namespace

ExportedTable parse_exported_table(std::string_view text, const std::string& name,
                                   const LinesFileOptions& options, const Context& context) {
  const Dialect dialect = text::find_dialect(text, 3);
  if (dialect.width == 0) {
    throw InputError(name +
                     " holds no concordance; it needs left, node and right columns, with "
                     "commas, semicolons or tabs between them");
  }
  ExportedTable table;
  const std::size_t first_line = find_columns(dialect, name, options, context, table.columns);
  text::DelimitedReader reader(text, dialect.delimiter, dialect.quotes);
  for (Row row; reader.next(row);) {
    if (row.line < first_line || filled_cells(row) == 0) continue;
    if (row.cells.size() == 1 && row.line < dialect.sample.front().line) {
      tell(context, Severity::kNote, fmt::format("{}: took line {} for a title", name, row.line));
    } else if (row.cells.size() != dialect.width) {
      text::throw_ragged(name, row, dialect.width);
    } else {
      for (const std::string& cell : row.cells) table.cells.push_back(cell);
    }
  }
  return table;
}

}  // namespace wordwarp::concord

#include "concord/lines/exported_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "text/encoding/decode.hpp"
#include "text/tables/table_reader.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::concord {
namespace {

using text::Row;
using LineColumns = std::array<std::size_t, 3>;

/// Finds the left, node and right columns by the names that AntConc, CQPweb, Sketch Engine,
/// quanteda and wordwarp give them.
std::optional<LineColumns> places_in_header(const Row& row) {
  constexpr std::array<std::string_view, 3> kNames{
      " left leftcontext contextleft contextbefore before pre esquerda contextoesquerdo ",
      " node kwic hit keyword match word queryitem searchterm palavra no nodulo ",
      " right rightcontext contextright contextafter after post direita contextodireito "};
  LineColumns places{};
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

/// Takes for the node the column whose two neighbours both exceed it by the most words.
LineColumns places_by_contents(const text::TableReader& table) {
  std::vector<std::ptrdiff_t> words(table.width());
  for (const Row& row : table.sample()) {
    for (std::size_t i = 0; i < table.width(); ++i)
      words[i] += std::ranges::count(trim(row.cells[i]), ' ');
  }
  const auto fitness = [&](std::size_t i) {
    return std::min(words[i - 1], words[i + 1]) - words[i];
  };
  std::size_t node = 1;
  for (std::size_t i = 2; i + 1 < table.width(); ++i) node = fitness(i) > fitness(node) ? i : node;
  return {node - 1, node, node + 1};
}

LineColumns named_places(const std::vector<std::size_t>& numbers, std::size_t width,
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

/// Passes over the header, if there is one.
Columns find_columns(text::TableReader& table, const LinesFileOptions& options,
                     const Context& context) {
  Row first = table.sample()[0];
  const std::optional<LineColumns> by_name = places_in_header(first);
  LineColumns places = by_name.value_or(places_by_contents(table));
  if (!options.columns.empty()) {
    places = named_places(options.columns, table.width(), table.name());
  } else if (!by_name && table.width() > 3) {
    tell(context, Severity::kNote,
         fmt::format("{}: took column {} for the node; if that is wrong, give --columns",
                     table.name(), places[1] + 1));
  }
  Columns columns{first.cells, places[0], places[1], places[2]};
  if (options.has_header.value_or(table.has_header()) && table.next(first)) return columns;
  for (std::size_t i = 0; i < table.width(); ++i) columns.names[i] = fmt::format("column{}", i + 1);
  columns.names[columns.left] = "left";
  columns.names[columns.node] = "node";
  columns.names[columns.right] = "right";
  return columns;
}

}  // namespace

ExportedTable read_exported_table(const std::string& path, const LinesFileOptions& options,
                                  const Context& context) {
  const auto is_header = [&](const Row& row) {
    return options.has_header != false && places_in_header(row).has_value();
  };
  text::ReadingLog log(context);
  text::TableReader reader(text::open_text_file(path, options.text.encoding, log), {is_header, 3},
                           log);
  if (reader.width() == 0) {
    throw InputError(reader.name() +
                     " holds no concordance; it needs left, node and right columns, with "
                     "commas, semicolons or tabs between them");
  }
  ExportedTable table{find_columns(reader, options, context)};
  for (Row row; reader.next(row);) {
    for (const std::string& cell : row.cells) table.cells.push_back(cell);
  }
  log.tell_user();
  return table;
}

}  // namespace wordwarp::concord

#include "triples/tsv_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "text/documents/lines.hpp"
#include "text/tables/table_reader.hpp"
#include "text/unicode.hpp"
#include "triples/terms.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::triples {
namespace {

using Cells = std::vector<std::string>;

/// Splits a line into cells, without empty ones at its ends. No subject is a literal, so a quoted
/// first cell shows that the row's quotes are a spreadsheet's.
Cells cells_of(std::string_view line) {
  const bool is_quoted = text::trim_start(line).starts_with('"');
  text::Row row;
  text::DelimitedReader(line, '\t', is_quoted ? text::Quotes::kWithinLine : text::Quotes::kAreText)
      .next(row);
  Cells& cells = row.cells;
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  while (cells.size() > 3 && cells.front().empty()) cells.erase(cells.begin());
  return cells;
}

constexpr std::array kColumnNames{" subject s head source sujeito ",
                                  " predicate p relation verb predicado ",
                                  " object o tail target objeto "};

bool is_named(const std::string& cell, const char* names) {
  return text::is_among(text::to_lower(cell), names);
}

bool is_header(const Cells& cells) {
  return std::ranges::equal(cells, kColumnNames, [](const std::string& cell, const char* names) {
    return (cell.size() > 1 && cell[0] == '?') || is_named(cell, names);
  });
}

bool has_names_in_any_order(const Cells& cells) {
  return std::ranges::all_of(kColumnNames, [&](const char* names) {
    return std::ranges::any_of(cells,
                               [&](const std::string& cell) { return is_named(cell, names); });
  });
}

std::string term_of(const std::string& cell, std::size_t column, const Origin& line) {
  if (cell.empty()) throw_at(line, 0, fmt::format("column {} is empty", column + 1));
  if (cell.size() > 2 && cell.starts_with('<') && cell.ends_with('>')) {
    const std::string_view iri = std::string_view(cell).substr(1, cell.size() - 2);
    return has_scheme(iri) ? read_term(cell, line) : word_term(cell);
  }
  const bool is_literal = column == 2 && cell.starts_with('"') && cell.rfind('"') > 0;
  const bool is_blank = column != 1 && cell.size() > 2 && cell.starts_with("_:");
  return is_literal || is_blank ? read_term(cell, line) : bare_term(cell);
}

}  // namespace

std::uint64_t lines_of_title(std::string_view text) {
  for (std::uint64_t line = 0; line < 10 && !text.empty(); ++line) {
    if (const Cells cells = cells_of(text::take_line(text)); cells.size() >= 3)
      return is_header(cells) ? line : 0;
  }
  return 0;
}

void read_table(io::ByteStream text, const Origin& origin, text::ReadingLog& log,
                const TripleSink& sink) {
  const auto cells_in = [](const text::Row& row) {
    Cells cells;
    for (const std::string& cell : row.cells) cells.emplace_back(trim(cell));
    return cells;
  };
  const auto is_names = [&](const text::Row& row) {
    return row.cells.size() > 2 && has_names_in_any_order(cells_in(row));
  };
  text::TableReader table(std::move(text), {is_names, 3}, log);
  std::array<std::size_t, 3> places{0, 1, 2};
  text::Row row;
  const bool has_header = table.has_header() && table.next(row);
  const Cells names = cells_in(row);
  // pandas and R number the rows in a first column that has no name.
  const std::size_t first = has_header && table.width() > 3 && names[0].empty() ? 1 : 0;
  const auto refuse_width = [](const Origin& line) {
    throw_at(line, 0, "a table of triples has three columns: subject, predicate and object");
  };
  // A spreadsheet may end every row with a separator.
  const auto is_wider = [&](const text::Row& own) {
    return std::ranges::any_of(std::span(own.cells).subspan(first + 3),
                               [](const std::string& cell) { return !trim(cell).empty(); });
  };
  if (table.width() == 0 ? table.next(row) : has_header && is_wider(row)) refuse_width(origin);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto named = std::ranges::find_if(
        names, [&](const std::string& name) { return is_named(name, kColumnNames.at(i)); });
    places.at(i) = has_header && is_names(row) ? named - names.begin() : first + i;
  }
  for (Origin line = origin; table.next(row);) {
    line.first_line = row.line;
    if (is_wider(row)) refuse_width(line);
    const Cells cells = cells_in(row);
    if (cells != names)
      sink(term_of(cells[places[0]], 0, line), term_of(cells[places[1]], 1, line),
           term_of(cells[places[2]], 2, line));
  }
}

bool numbers_its_rows(std::string_view head) {
  const Cells names = cells_of(text::take_line(head));
  return is_header(names) && cells_of(text::take_line(head)).size() == 4;
}

void read_tsv(std::string_view text, const Origin& origin, const TripleSink& sink) {
  const std::uint64_t first_row = origin.first_line == 1 ? 1 + lines_of_title(text) : 0;
  for (Origin line = origin; !text.empty(); ++line.first_line) {
    const Cells cells = cells_of(text::take_line(text));
    if (line.first_line < first_row || cells.empty()) continue;
    if (cells.size() == 1 && cells[0].starts_with('#')) continue;
    if (cells.size() != 3) {
      throw_at(line, 0,
               fmt::format("it has {} where a triple has 3, with tabs between them",
                           count_of(cells.size(), "column")));
    }
    // Joined files have headers further on. There, `s p o` in single letters may be a real triple.
    if ((line.first_line == first_row || cells[0].size() > 1) && is_header(cells)) continue;
    if (line.first_line == first_row && has_names_in_any_order(cells))
      throw_at(line, 0, "put the columns in the order subject, predicate, object");
    sink(term_of(cells[0], 0, line), term_of(cells[1], 1, line), term_of(cells[2], 2, line));
  }
}

bool looks_like_tsv(std::string_view head) {
  for (int line = 0; line < 10 && !head.empty(); ++line) {
    const Cells cells = cells_of(text::take_line(head));
    if (cells.empty() || cells[0].starts_with('#')) continue;
    const std::string& last = cells.back();
    if (cells[0].starts_with('@') || text::to_lower(cells[0]).starts_with("prefix")) return false;
    const bool goes_on = last.ends_with('.') || last.ends_with(';') || last.ends_with(',');
    if (goes_on && (cells[0].starts_with('<') || cells[0].starts_with("_:"))) return false;
    if (cells.size() >= 3) return true;
  }
  return false;
}

}  // namespace wordwarp::triples

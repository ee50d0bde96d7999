#include "stats/reference_list.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "text/documents/lines.hpp"
#include "text/tables/dialect.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {
namespace {

using text::Row;

/// With or without marks between the thousands, or as a spreadsheet's 50.0 or 5E+01.
std::optional<std::uint64_t> parse_count(std::string_view cell) {
  std::string digits;
  cell = trim(cell);
  for (std::size_t at = 0; at < cell.size();) {
    const int code = text::next_checked(cell, at);
    digits += code > 0 && text::is_separator(code) ? ' ' : cell[at - 1];
  }
  for (std::size_t at = digits.size();
       at > 4 && std::string_view(",. '").find(digits[at -= 4]) != std::string_view::npos &&
       digits.find_first_of("eE") == std::string::npos;)
    digits.erase(at, 1);
  std::ranges::replace(digits, ',', '.');
  double count = -1;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, count).ptr != end) return std::nullopt;
  const bool is_whole = count >= 0 && count < 0x1p53 && count == std::floor(count);
  return is_whole ? std::optional(static_cast<std::uint64_t>(count)) : std::nullopt;
}

double parse_rate(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  double rate = 0;
  std::from_chars(cell.data(), cell.data() + cell.size(), rate);
  return rate;
}

struct Layout {
  std::size_t word = 0;
  std::size_t count = 1;
  std::size_t rate = SIZE_MAX;
  std::size_t first_line = 0;
};

std::optional<Layout> layout_by_header(const Row& row) {
  const auto place_of = [&](std::string_view names) {
    return static_cast<std::size_t>(std::ranges::find_if(row.cells,
                                                         [&](const std::string& cell) {
                                                           return text::is_among(
                                                               text::to_lower(trim(cell)), names);
                                                         }) -
                                    row.cells.begin());
  };
  const Layout layout{place_of(" word type item lemma token ngram palavra "),
                      place_of(" count freq frequency n frequência "), place_of(" per_million "),
                      row.line + 1};
  return std::max(layout.word, layout.count) < row.cells.size() ? std::optional(layout)
                                                                : std::nullopt;
}

/// A word and its count in either order, or a rank, a count and a word.
std::optional<Layout> layout_by_contents(const text::Dialect& dialect) {
  const auto is_numeric = [&](std::size_t column) {
    const auto is_number = [&](const Row& row) {
      return parse_count(row.cells[column]).has_value();
    };
    return 10 * std::ranges::count_if(dialect.sample, is_number) >= 9 * std::ssize(dialect.sample);
  };
  if (dialect.width > 3 || (dialect.width == 3 && !is_numeric(0))) return std::nullopt;
  const std::size_t last = dialect.width - 1;
  if (is_numeric(last) == is_numeric(last - 1)) return std::nullopt;
  Layout layout = is_numeric(last) ? Layout{last - 1, last} : Layout{last, last - 1};
  const auto is_entry = [&](const Row& row) {
    return parse_count(row.cells[layout.count]).has_value();
  };
  const auto is_prose = [&](const Row& row) {
    return std::ranges::count(row.cells[layout.word], ' ') > 3;
  };
  layout.first_line = std::ranges::find_if(dialect.sample, is_entry)->line;
  return std::ranges::any_of(dialect.sample, is_prose) ? std::nullopt : std::optional(layout);
}

/// From the first row that fits on, since a title may come before it.
bool fits_most_lines(const text::Dialect& dialect, std::string_view table) {
  std::size_t rows = 0;
  text::DelimitedReader reader(table, dialect.delimiter, dialect.quotes);
  for (Row row; reader.next(row) && row.line <= dialect.sample.back().line;)
    rows += row.line >= dialect.sample.front().line && text::filled_cells(row) > 0 ? 1 : 0;
  return 4 * dialect.sample.size() >= 3 * rows;
}

/// JSON Lines and lines with spaces, as a table with tabs.
std::string with_tabs(std::string_view text) {
  std::string table = text.starts_with("{\"") ? "word\tcount\tper_million\n" : "";
  for (const bool is_json = !table.empty(); !text.empty(); table += '\n') {
    const std::string_view line = trim(text::take_line(text));
    if (!is_json) {
      std::ranges::unique_copy(line, std::back_inserter(table),
                               [](char a, char b) { return a == ' ' && b == ' '; });
    } else if (auto row = nlohmann::json::parse(line, nullptr, false); row.is_object()) {
      if (!row["word"].is_string() || !row["count"].is_number()) return {};
      table += fmt::format("{}\t{}\t{}", row["word"].get<std::string>(), row["count"].dump(),
                           row["per_million"].is_number() ? row["per_million"].dump() : "");
    }
  }
  if (!table.starts_with("word\t")) std::ranges::replace(table, ' ', '\t');
  return table;
}

FrequencyList read_rows(std::string_view table, const text::Dialect& dialect, const Layout& layout,
                        const std::string& name) {
  FrequencyList list;
  double stated_tokens = 0;
  text::DelimitedReader reader(table, dialect.delimiter, dialect.quotes);
  for (Row row; reader.next(row);) {
    if (row.line < layout.first_line || text::filled_cells(row) == 0) continue;
    if (row.cells.size() != dialect.width) text::throw_ragged(name, row, dialect.width);
    const std::optional<std::uint64_t> count = parse_count(row.cells[layout.count]);
    if (!count && layout_by_header(row)) continue;  // Lists that were joined.
    if (!count) {
      throw InputError(fmt::format("{}, line {}: the count \"{}\" is not a whole number", name,
                                   row.line, printable(row.cells[layout.count])));
    }
    std::string_view word = trim(row.cells[layout.word]);
    // Our own CSV guards a formula so.
    if (word.starts_with('\'') && word.find_first_of("=+-@") == 1 && dialect.delimiter == ',')
      word.remove_prefix(1);
    const bool is_sum = list.counts.size() > 1 && *count == list.tokens;
    if (is_sum && text::is_among(text::to_lower(word), " total sum soma ")) continue;
    const double rate = layout.rate < dialect.width ? parse_rate(row.cells[layout.rate]) : 0;
    if (list.counts.empty() && rate > 0) stated_tokens = 1e6 * static_cast<double>(*count) / rate;
    list.words.push_back(word);
    list.tokens += list.counts.emplace_back(*count);
  }
  if (stated_tokens > 1.0001 * static_cast<double>(list.tokens) && stated_tokens < 1e18)
    list.tokens = std::llround(stated_tokens);
  return list;
}

std::optional<FrequencyList> parse_table(std::string_view table, const std::string& name) {
  const text::Dialect dialect = text::find_dialect(table, 2);
  // In prose, some lines have the same number of cells by chance.
  const auto lines = static_cast<std::size_t>(
      std::ranges::count(table, table.find('\n') == std::string_view::npos ? '\r' : '\n'));
  if (dialect.width == 0 || (3 * dialect.sample.size()) + 4 < std::min<std::size_t>(lines, 1000))
    return std::nullopt;
  std::optional<Layout> layout;
  for (std::size_t i = 0; !layout && i < std::min<std::size_t>(dialect.sample.size(), 5); ++i)
    layout = layout_by_header(dialect.sample[i]);
  if (!layout && fits_most_lines(dialect, table)) layout = layout_by_contents(dialect);
  if (!layout) return std::nullopt;
  return read_rows(table, dialect, *layout, name);
}

}  // namespace

std::optional<FrequencyList> parse_frequency_list(std::string_view text, const std::string& name) {
  std::optional<FrequencyList> list =
      text.starts_with("{\"") ? std::nullopt : parse_table(text, name);
  return list ? list : parse_table(with_tabs(text), name);
}

}  // namespace wordwarp::stats

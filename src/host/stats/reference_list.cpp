#include "stats/reference_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "text/documents/lines.hpp"
#include "text/tables/cells.hpp"
#include "text/tables/records.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {
namespace {

using text::Row;

/// Reads a count with or without marks between the thousands, or as a spreadsheet's 50.0 or 5E+01.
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
  const double count = text::number_in(digits).value_or(-1);
  const bool is_whole = count >= 0 && count < 0x1p53 && count == std::floor(count);
  return is_whole ? std::optional(static_cast<std::uint64_t>(count)) : std::nullopt;
}

double parse_rate(const std::string& cell) { return text::number_in(cell).value_or(0); }

bool is_count_name(std::string_view name) {
  return text::is_among(text::to_lower(name), " count freq frequency n frequência ");
}

/// Such as FREQcount.
bool may_be_count_name(std::string_view name) {
  const std::string lower = text::to_lower(name);
  return lower.size() < 40 &&
         (lower.find("freq") != lower.npos || lower.find("count") != lower.npos);
}

struct Layout {
  std::size_t word = 0;
  std::size_t count = 0;
  std::size_t rate = SIZE_MAX;
  bool has_header = false;
  bool is_guessed = false;
};

std::size_t place_of(const Row& row, bool (*is_name)(std::string_view)) {
  return std::ranges::find_if(row.cells, is_name, trim) - row.cells.begin();
}

bool is_header(const Row& row) {
  return std::max(place_of(row, is_word_name),
                  std::min(place_of(row, is_count_name), place_of(row, may_be_count_name))) <
             row.cells.size() &&
         std::ranges::none_of(
             row.cells, [](const auto& cell) { return parse_count(cell).has_value(); });
}

/// Sorts a table's columns by what their cells hold: words, counts or rising ranks.
struct Columns {
  std::vector<std::size_t> words;
  std::vector<std::size_t> counts;
  std::vector<std::size_t> ranks;

  explicit Columns(std::span<const Row> rows) {
    for (std::size_t column = 0; !rows.empty() && column < rows[0].cells.size(); ++column) {
      std::vector<std::uint64_t> numbers;
      std::size_t rates = 0;
      for (const Row& row : rows) {
        if (const auto number = parse_count(row.cells[column])) {
          numbers.push_back(*number);
        } else if (parse_rate(row.cells[column]) != 0) {
          ++rates;
        }
      }
      if (10 * (numbers.size() + rates) < 9 * rows.size()) {
        words.push_back(column);
      } else if (10 * numbers.size() >= 9 * rows.size()) {
        const bool rises =
            numbers[0] <= 1 && numbers.back() > numbers[0] && std::ranges::is_sorted(numbers);
        (rises ? ranks : counts).push_back(column);
      }
    }
    if (counts.empty() && !ranks.empty()) counts = {ranks.back()};
  }
};

std::optional<Layout> find_layout(std::span<const Row> rows) {
  if (rows.empty()) return std::nullopt;
  const Row& first = rows[0];
  const std::size_t width = first.cells.size();
  Layout layout{place_of(first, is_word_name), place_of(first, is_count_name),
                place_of(first, [](std::string_view name) { return name == "per_million"; }), true};
  if (is_header(first) && layout.count < width) return layout;

  // pandas heads a column 0, but no header has two numbers.
  const bool may_be_header =
      rows.size() > 1 && std::ranges::count_if(first.cells, [](const auto& cell) {
                           return parse_count(cell).has_value();
                         }) < 2;
  const Columns below(rows.subspan(may_be_header ? 1 : 0));
  if (below.counts.empty() || below.words.empty()) return std::nullopt;
  const auto named = std::ranges::find_if(
      below.counts, [&](std::size_t column) { return may_be_count_name(first.cells[column]); });
  if (named == below.counts.end() && below.words.size() > 1) return std::nullopt;
  layout.count = named != below.counts.end() ? *named : below.counts[0];
  if (std::ranges::count(below.words, layout.word) == 0) layout.word = below.words[0];
  layout.has_header = !parse_count(first.cells[layout.count]);
  layout.is_guessed = layout.has_header || below.counts.size() > 1;
  const auto is_prose = [&](const Row& row) {
    return std::ranges::count(trim(row.cells[layout.word]), ' ') > 3;
  };
  return std::ranges::any_of(rows, is_prose) ? std::nullopt : std::optional(layout);
}

FrequencyList read_rows(const std::function<bool(Row&)>& next, const Layout& layout,
                        const std::string& name, text::ReadingLog& log) {
  if (layout.is_guessed) {
    log.add({Severity::kNote, fmt::format("took column {} for the words and {} for the counts in ",
                                          layout.word + 1, layout.count + 1)},
            name);
  }
  FrequencyList list;
  double stated_tokens = 0;
  Row row;
  if (layout.has_header) next(row);
  for (const Row header = row; next(row);) {
    if (row.cells == header.cells) continue;  // Joined lists repeat the header.
    const std::optional<std::uint64_t> count = parse_count(row.cells[layout.count]);
    if (!count) {
      throw InputError(fmt::format("{}, line {}: the count \"{}\" is not a whole number", name,
                                   row.line, printable(row.cells[layout.count])));
    }
    const std::string_view word = without_guard(trim(row.cells[layout.word]));
    const bool is_sum = list.counts.size() > 1 && *count == list.tokens;
    if (is_sum && text::is_among(text::to_lower(word), " total sum soma ")) continue;
    const double rate = layout.rate < row.cells.size() ? parse_rate(row.cells[layout.rate]) : 0;
    if (list.counts.empty() && rate > 0) stated_tokens = 1e6 * static_cast<double>(*count) / rate;
    list.words.push_back(word);
    list.tokens += list.counts.emplace_back(*count);
  }
  if (stated_tokens > 1.0001 * static_cast<double>(list.tokens) && stated_tokens < 1e18)
    list.tokens = std::llround(stated_tokens);
  return list;
}

std::optional<FrequencyList> read_json_list(io::ByteStream text, text::ReadingLog& log) {
  const auto records = text::read_json(std::move(text), is_word_name, log);
  std::vector<Row> rows{{.cells = records->names()}};
  const auto row_of = [&](const text::Record& record) {
    Row row{record.line};
    for (const std::string& name : rows[0].cells)
      row.cells.push_back(record.find(name) != nullptr ? *record.find(name) : "");
    return row;
  };
  for (const text::Record& record : records->sample()) rows.push_back(row_of(record));
  const std::optional<Layout> layout = rows.size() > 1 ? find_layout(rows) : std::nullopt;
  if (!layout) return std::nullopt;
  const auto next = [&, record = text::Record()](Row& row) mutable {
    if (!records->next(record)) return false;
    row = row_of(record);
    return true;
  };
  return read_rows(next, {layout->word, layout->count, layout->rate}, records->name(), log);
}

}  // namespace

bool is_word_name(std::string_view name) {
  return text::is_among(text::to_lower(name),
                        " word words type item lemma token term ngram feature palavra ");
}

std::string_view without_guard(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? 1 : 0);
}

std::optional<FrequencyList> read_frequency_list(io::ByteStream text, text::ReadingLog& log) {
  if (text::starts_as_json(text.peek(256))) return read_json_list(std::move(text), log);
  text::TableReader table(std::move(text), {is_header, 2, true}, log);
  const std::optional<Layout> layout = find_layout(table.sample());
  if (!layout) return std::nullopt;
  return read_rows([&](Row& row) { return table.next(row); }, *layout, table.name(), log);
}

}  // namespace wordwarp::stats

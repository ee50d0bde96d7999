#include "vectors/test_sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "text/tables/cells.hpp"
#include "text/tables/table_reader.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::vectors {
namespace {

using text::Row;

/// The rows that hold something, without comments and with no blank cells.
std::vector<Row> rows_of(std::string_view text, const std::string& name, const Context& context) {
  text::ReadingLog log(context);
  text::TableReader table(io::open_bytes(name, text),
                          {.least_width = 3, .allows_spaces = true, .is_ragged = true}, log);
  std::vector<Row> rows;
  for (Row row; table.next(row);) {
    for (std::string& cell : row.cells) cell = std::string(trim(cell));
    std::erase(row.cells, "");
    if (!row.cells.front().starts_with('#')) rows.push_back(row);
  }
  log.tell_user();
  return rows;
}

[[noreturn]] void refuse_row(const std::string& name, const Row& row, std::string_view expected) {
  throw InputError(
      fmt::format("{}, line {}: expected {}, and found \"{:.200}\"; correct the line or "
                  "start it with #",
                  name, row.line, expected, printable(fmt::to_string(fmt::join(row.cells, " ")))));
}

bool is_number(const std::string& cell) { return text::number_in(cell).has_value(); }

bool is_pair(const Row& row) {
  const std::ptrdiff_t numbers = std::ranges::count_if(row.cells, is_number);
  return numbers >= 1 && std::ssize(row.cells) - numbers >= 2;
}

struct PairLayout {
  std::size_t cells;
  std::vector<std::size_t> words;
  std::size_t rating;
};

/// Finds the columns from a pair in the middle of the file, since a title may look like a pair. The
/// rating is the first number after the words, which passes over an id, or else the last one before
/// them.
PairLayout find_layout(const std::vector<Row>& rows) {
  std::vector<Row> pairs;
  std::ranges::copy_if(rows, std::back_inserter(pairs), is_pair);
  const std::vector<std::string>& cells = pairs.at(pairs.size() / 2).cells;
  PairLayout layout{.cells = cells.size()};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!is_number(cells[i])) {
      layout.words.push_back(i);
      continue;
    }
    layout.rating = i;
    if (layout.words.size() >= 2) break;
  }
  return layout;
}

bool is_heading(const Row& row) { return row.cells.front().starts_with(':'); }
bool is_question(const Row& row) { return row.cells.size() == 4 && !is_heading(row); }

}  // namespace

std::vector<AnalogySection> parse_analogies(std::string_view text, const std::string& name,
                                            const Context& context) {
  std::vector<AnalogySection> sections;
  std::size_t last_title = 0;
  for (const Row& row : rows_of(text, name, context)) {
    const std::vector<std::string>& cells = row.cells;
    if (is_heading(row)) {
      sections.push_back({std::string(trim(fmt::to_string(fmt::join(cells, " ")).substr(1)))});
    } else if (is_question(row)) {
      if (sections.empty()) sections.emplace_back();
      sections.back().questions.push_back({cells[0], cells[1], cells[2], cells[3]});
    } else if (!sections.empty()) {
      refuse_row(name, row, "four words or \": section\"");
    } else {
      last_title = row.line;
    }
  }
  if (std::ranges::all_of(sections,
                          [](const AnalogySection& own) { return own.questions.empty(); })) {
    throw InputError(name +
                     " holds no analogies; each line should be four words, such as "
                     "\"man king woman queen\"");
  }
  if (last_title > 0)
    tell(context, Severity::kNote, fmt::format("{}: took line {} for a title", name, last_title));
  return sections;
}

std::vector<RatedPair> parse_rated_pairs(std::string_view text, const std::string& name,
                                         const Context& context) {
  const std::vector<Row> rows = rows_of(text, name, context);
  if (std::ranges::none_of(rows, is_pair)) {
    throw InputError(name +
                     " holds no rated pairs; each line should be two words and a number, "
                     "such as \"tiger cat 7.35\"");
  }
  const PairLayout layout = find_layout(rows);
  std::vector<RatedPair> pairs;
  const Row* header = nullptr;
  for (const Row& row : rows) {
    const bool complete = row.cells.size() > std::max(layout.rating, layout.words[1]);
    const std::optional<double> value =
        complete ? text::number_in(row.cells[layout.rating]) : std::nullopt;
    if (value && (!pairs.empty() || row.cells.size() == layout.cells)) {
      pairs.push_back({row.cells[layout.words[0]], row.cells[layout.words[1]], *value});
    } else if (!pairs.empty() || (header != nullptr && header->cells.size() == layout.cells)) {
      refuse_row(name, row, "two words and a rating");
    } else {
      header = &row;
    }
  }
  if (header != nullptr) {
    // A first pair with a bad rating looks just the same.
    tell(context, Severity::kNote,
         fmt::format("{}: took line {} for a header", name, header->line));
  }
  return pairs;
}

}  // namespace wordwarp::vectors

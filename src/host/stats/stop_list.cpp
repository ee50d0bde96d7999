#include <algorithm>

#include "stats/reference_list.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/records.hpp"
#include "text/tokens/tokenizer.hpp"
#include "wordwarp/lists.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp {
namespace {

using text::Row;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_number(std::string_view cell) {
  return std::ranges::any_of(cell, is_digit) &&
         cell.find_first_not_of("0123456789.,e+- ") == cell.npos;
}

/// A comment starts with # or, in Snowball's lists, with a bar.
std::string without_comments(std::string_view list) {
  std::string kept;
  while (!list.empty()) {
    const std::string_view line = text::take_line(list);
    const bool is_comment = line.starts_with("# ") || line.starts_with("| ");
    if (!is_comment) kept += line.substr(0, line.find(" |"));
    kept += '\n';
  }
  return kept;
}

std::vector<Row> read_rows(const std::string& path, std::string_view list, text::ReadingLog& log) {
  std::vector<Row> rows;
  if (text::starts_as_json(list)) {
    const auto records = text::read_json(io::open_bytes(path, list), stats::is_word_name, log);
    for (text::Record record; records->next(record);) {
      const auto named = std::ranges::find_if(record.fields, stats::is_word_name,
                                              &text::Metadata::value_type::first);
      Row& row = rows.emplace_back();
      for (const auto& [name, value] :
           named != record.fields.end() ? std::span(named, 1) : std::span(record.fields))
        row.cells.push_back(value);
    }
  } else {
    text::TableReader table(io::open_bytes(path, without_comments(list)), {.is_ragged = true}, log);
    for (Row row; table.next(row);) rows.push_back(row);
  }
  return rows;
}

/// Of a table, keeps the column that is named for words, or else those that hold no numbers.
void keep_word_columns(std::vector<Row>& rows, const std::string& path, text::ReadingLog& log) {
  if (rows.size() < 2) return;
  const std::size_t width = rows[1].cells.size();
  std::vector<std::string>& first = rows[0].cells;
  const auto below = std::span(rows).subspan(1);
  if (std::ranges::any_of(below, [&](const Row& row) { return row.cells.size() != width; })) return;
  if (first.size() + 1 == width && is_number(rows[1].cells[0])) first.emplace(first.begin());
  if (first.size() != width) return;

  std::vector<std::size_t> kept;
  bool has_header = false;
  for (std::size_t column = 0; column < width; ++column) {
    if (rows[0].line > 0 && stats::is_word_name(trim(first[column]))) {
      std::tie(kept, has_header) = std::pair(std::vector{column}, true);
      break;
    }
    if (width == 1 ||
        !std::ranges::all_of(below, [&](const Row& row) { return is_number(row.cells[column]); })) {
      kept.push_back(column);
    } else if (!is_number(first[column])) {
      has_header = true;
    }
  }
  if (has_header) {
    if (width == 1) log.add({Severity::kNote, "took ", " for a header"}, path, rows[0].line);
    rows.erase(rows.begin());
  }
  for (Row& row : rows) {
    const std::vector<std::string> all = std::exchange(row.cells, {});
    for (const std::size_t column : kept) row.cells.push_back(all[column]);
  }
}

/// A comma parts words, unless it stands alone or inside a number.
void append_words(std::string_view run, std::vector<std::string>& words) {
  std::size_t begin = 0;
  for (std::size_t at = 0; run.size() > 1 && (at = run.find_first_of(",;", at)) != run.npos; ++at) {
    if (at > 0 && at + 1 < run.size() && is_digit(run[at - 1]) && is_digit(run[at + 1])) continue;
    if (at > begin) words.emplace_back(run.substr(begin, at - begin));
    begin = at + 1;
  }
  if (begin < run.size()) words.emplace_back(run.substr(begin));
}

}  // namespace

std::vector<std::string> read_stop_list(const std::string& path, const Context& context) {
  text::ReadingLog log(context);
  std::vector<Row> rows = read_rows(path, read_text_file(path, context), log);
  keep_word_columns(rows, path, log);
  text::Tokenizer tokenizer({});
  std::vector<std::string> words;
  for (const Row& row : rows) {
    for (const std::string& cell : row.cells) {
      const text::Chunk chunk(stats::without_guard(cell));
      for (const text::Token run : tokenizer.split(chunk))
        append_words(run.in(chunk.text()), words);
    }
  }
  if (words.empty()) log.add({Severity::kWarning, "the stop list ", " holds no word"}, path);
  log.tell_user();
  return words;
}

}  // namespace wordwarp

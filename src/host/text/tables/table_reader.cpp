#include "text/tables/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "text/documents/lines.hpp"
#include "text/reading/chunk.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{256} << 10;
constexpr std::size_t kSampleRows = 1000;
constexpr std::size_t kMostTitles = 8;

using Rows = std::vector<Row>;

/// The first row that the kind knows for a header, if one is near the top.
Rows::const_iterator find_header(const Rows& rows, const TableKind& kind) {
  const auto top = rows.begin() + static_cast<std::ptrdiff_t>(std::min(rows.size(), kMostTitles));
  const auto found = kind.is_header ? std::find_if(rows.begin(), top, kind.is_header) : top;
  return found == top ? rows.end() : found;
}

/// People put a space after a comma, and programs do not.
bool reads_as_prose(const Row& row) {
  return std::ranges::any_of(std::span(row.cells).subspan(1),
                             [](const std::string& cell) { return cell.starts_with(' '); });
}

/// R writes no header above its row names, which are distinct. Under a known header, very few rows
/// may just as well have a comma in their text, unless they are numbered.
bool lacks_name_of_first_column(Rows::const_iterator header, Rows::const_iterator end,
                                const TableKind& kind) {
  const bool needs_numbers = end - header <= (header->cells.size() == 1 ? 4 : 2) &&
                             kind.is_header && kind.is_header(*header);
  std::set<std::string_view> names;
  const auto is_name = [&](const std::string& cell) {
    return (!needs_numbers || cell.find_first_not_of("0123456789") == std::string::npos) &&
           names.insert(cell).second;
  };
  return header + 1 < end &&
         std::all_of(header + 1, end,
                     [&](const Row& row) {
                       return row.cells.size() == header->cells.size() + 1 &&
                              !reads_as_prose(row) && is_name(row.cells[0]);
                     }) &&
         (header + 1)->line == header->line + 1;
}

/// R's write.table puts spaces between quoted cells.
bool has_spaced_quotes(std::string_view head) {
  const std::string_view header = take_line(head);
  const bool has_row_name = head.starts_with('"') && head.find("\" ") == head.find('"', 1) &&
                            head.find('"', 1) != std::string_view::npos;
  return header.starts_with('"') && header.ends_with('"') &&
         header.find_first_of("\t;,|") == std::string_view::npos &&
         (has_row_name || header.find("\" \"") != std::string_view::npos);
}

/// The start of a file as one dialect would cut it into rows.
struct Reading {
  char delimiter;
  Quotes quotes;
  Rows rows;
  std::size_t width = 0;
  /// The number of rows that have that width. It is 0 if the dialect is unlikely.
  std::size_t agreeing = 0;
  bool has_header = false;

  Reading(std::string_view head, char cut_at, Quotes quoting, const TableKind& kind)
      : delimiter(cut_at), quotes(quoting) {
    std::map<std::size_t, std::size_t> counts;
    DelimitedReader reader(head, delimiter, quotes);
    for (Row row; rows.size() < kSampleRows && reader.next(row);) {
      if (reader.met_end() && !rows.empty() && head.size() + 4 > kSampleBytes) break;
      if (filled_cells(row) == 0) continue;
      const std::size_t count = ++counts[row.cells.size()];
      if (row.cells.size() >= std::max<std::size_t>(kind.least_width, 2) && count > agreeing)
        std::tie(width, agreeing) = std::pair(row.cells.size(), count);
      rows.push_back(row);
    }
    const auto header = find_header(rows, kind);
    if (header != rows.end()) {
      width = header->cells.size() + (lacks_name_of_first_column(header, rows.end(), kind) ? 1 : 0);
      has_header = width > 1;
      agreeing = has_header ? counts[width] : 0;
    } else if (agreeing > 0 && rows[0].cells.size() >= width && !reads_as_prose(rows[0])) {
      if (2 * agreeing <= rows.size()) width = rows[0].cells.size();
    } else if (kind.least_width == 1 && !holds_for_most_rows()) {
      agreeing = 0;
    }
  }

  /// Prose in a single column has commas too, but its rows do not agree on how many.
  [[nodiscard]] bool holds_for_most_rows() const {
    const auto first =
        std::ranges::find(rows, width, [](const Row& row) { return row.cells.size(); });
    return first - rows.begin() <= std::ptrdiff_t{kMostTitles} &&
           5 * static_cast<std::ptrdiff_t>(agreeing) >= 4 * (rows.end() - first) &&
           (agreeing > 3 || (first != rows.end() && !reads_as_prose(*first)));
  }

  [[nodiscard]] bool has_cell(bool (*test)(const std::string&)) const {
    return std::ranges::any_of(
        rows, [&](const Row& row) { return std::ranges::any_of(row.cells, test); });
  }
};

bool has_line_end(const std::string& cell) { return std::ranges::any_of(cell, is_line_end); }

/// A writer that quotes would have wrapped such a cell.
bool has_bare_quote(const std::string& cell) {
  return cell.find('"') != std::string::npos &&
         !(cell.size() > 1 && cell.front() == '"' && cell.back() == '"');
}

}  // namespace

std::size_t filled_cells(const Row& row) {
  return std::ranges::count_if(row.cells,
                               [](const std::string& cell) { return !trim(cell).empty(); });
}

TableReader::TableReader(io::ByteStream text, TableKind kind, ReadingLog& log)
    : text_(std::move(text)), kind_(std::move(kind)), log_(&log) {
  find_dialect(valid_prefix(text_.peek(kSampleBytes).substr(0, kSampleBytes)));
  if (width_ > kMostColumns) {
    throw InputError(fmt::format("{} has {}, and the limit is {}; keep only those that you need",
                                 name(), count_of(width_, "column"), format_count(kMostColumns)));
  }
  if (kind_.is_ragged || sample_.empty()) return;
  find_first_row();
  for (Row& row : sample_) row.cells.resize(width_);
}

void TableReader::find_dialect(std::string_view head) {
  std::string delimiters = "\t;,|";
  if (kind_.allows_spaces) delimiters += ' ';
  if (has_spaced_quotes(head)) delimiters = " ";
  if (head.starts_with("sep=") && head.size() > 5 && is_line_end(head[5])) delimiters = head[4];

  Reading best(head, kNoDelimiter, Quotes::kAcrossLines, {});
  for (const char delimiter : delimiters) {
    // A tab is a space too, and titles would then seem to be rows.
    if (delimiter == ' ' && best.delimiter == '\t' &&
        best.agreeing + kMostTitles >= best.rows.size() &&
        best.rows.back().cells.size() == best.width)
      break;
    // Between spaces, only R's quotes go on past a line's end.
    const bool is_plain = delimiter == ' ' && !has_spaced_quotes(head);
    Reading own(head, delimiter, is_plain ? Quotes::kWithinLine : Quotes::kAcrossLines, kind_);
    if (own.agreeing > 0 &&
        std::pair(own.has_header, own.agreeing) > std::pair(best.has_header, best.agreeing))
      best = std::move(own);
  }
  if ((best.delimiter == '\t' || best.delimiter == ' ') && !best.has_cell(has_line_end) &&
      !has_spaced_quotes(head)) {
    Reading verbatim(head, best.delimiter, Quotes::kAreText, kind_);
    if (verbatim.agreeing >= best.agreeing && verbatim.has_cell(has_bare_quote))
      best = std::move(verbatim);
  }
  delimiter_ = best.delimiter;
  quotes_ = best.quotes;
  width_ = best.agreeing > 0 ? best.width : static_cast<std::size_t>(kind_.least_width == 1);
  sample_ = std::move(best.rows);
  if (width_ == 0 || sample_.empty()) std::tie(width_, sample_) = std::pair(0, Rows());
}

void TableReader::find_first_row() {
  auto first = find_header(sample_, kind_);
  has_header_ = first != sample_.end();
  // A spreadsheet pads a title to the table's width, and pandas leaves its first name empty.
  const auto is_title = [&](const Row& row) {
    return row.cells.size() < width_ || (filled_cells(row) == 1 && !trim(row.cells[0]).empty());
  };
  if (!has_header_) {
    first = sample_.begin();
    const auto full = std::ranges::find_if_not(sample_, is_title);
    has_header_ = lacks_name_of_first_column(first, sample_.end(), kind_);
    if (!has_header_ && full - sample_.begin() <= std::ptrdiff_t{kMostTitles} &&
        2 * std::count_if(full, sample_.end(), is_title) < sample_.end() - full)
      first = full;
  }
  sample_.erase(sample_.begin(), first);
  if (!has_header_ || !lacks_name_of_first_column(sample_.begin(), sample_.end(), kind_)) return;
  sample_[0].cells.emplace(sample_[0].cells.begin());
  log_->add({Severity::kNote, "took the first column of ",
             " for row names, as R writes them, since the header is one cell short"},
            name());
}

bool TableReader::next(Row& row) {
  while (split_next(row)) {
    if (filled_cells(row) == 0) continue;
    if (kind_.is_ragged || sample_.empty()) return true;
    if (row.line < sample_[0].line) {
      if (!row.cells[0].starts_with("sep="))
        log_->add({Severity::kNote, "took ", " for a title, and left it out"}, name(), row.line);
      continue;
    }
    if (row.line == sample_[0].line && has_header_) row.cells = sample_[0].cells;
    while (row.cells.size() > width_ && trim(row.cells.back()).empty()) row.cells.pop_back();
    if (row.cells.size() > width_ || (row.cells.size() < width_ && !kind_.pads_short_rows)) {
      fail(row, fmt::format("the row has {} where the table has {}; complete it, or put double "
                            "quotes around a cell that holds the separator",
                            count_of(row.cells.size(), "cell"), width_));
    }
    if (row.cells.size() < width_)
      log_->add({Severity::kNote, "took the cells that are missing in ", " to be empty"}, name(),
                row.line);
    row.written_cells = row.cells.size();
    row.cells.resize(width_);
    return true;
  }
  return false;
}

bool TableReader::split_next(Row& row) {
  for (std::size_t wanted = 1;;) {
    const std::string_view seen = text_.peek(wanted);
    DelimitedReader reader(seen, delimiter_, quotes_, line_);
    if (!reader.next(row)) return false;
    if (!reader.met_end() || seen.size() < wanted) {
      std::string_view written = seen.substr(0, reader.bytes_read());
      line_ = reader.line();
      if (line_ > row.line + 1 && width_ > 1) check_quotes(row, written, line_);
      text_.skip(written.size());
      return true;
    }
    check_uncut_size(fmt::format("{}, line {},", name(), line_), seen.size());
    wanted = 2 * seen.size();
  }
}

/// A stray quote and a later one look like a cell of several lines, which then holds other rows.
void TableReader::check_quotes(Row& row, std::string_view& written, std::size_t& next_line) {
  const auto holds_row = [&](const std::string& cell) {
    std::size_t delimiters = 0;
    for (std::size_t at = 0; (at = cell.find(delimiter_, at)) != std::string::npos;)
      delimiters += cell[++at] != ' ' || delimiter_ == '\t' ? 1 : 0;
    return has_line_end(cell) && delimiter_ != ' ' &&
           delimiters >= (delimiter_ == '\t' ? 1 : width_ - 1);
  };
  if (std::ranges::none_of(row.cells, holds_row)) return;
  bool are_all_rows = delimiter_ == '\t';
  for (std::string_view rest = written; are_all_rows && !rest.empty();)
    are_all_rows = std::cmp_equal(std::ranges::count(take_line(rest), '\t'), width_ - 1);
  if (!are_all_rows) {
    log_->add({Severity::kWarning, "a quoted cell that starts in ",
               " seems to hold other rows; if its quote is a stray one, take that out"},
              name(), row.line);
    return;
  }
  log_->add({Severity::kWarning, "took a quote in ", " for text, since whole rows follow it"},
            name(), row.line);
  DelimitedReader reader(written, delimiter_, Quotes::kWithinLine, row.line);
  reader.next(row);
  written = written.substr(0, reader.bytes_read());
  next_line = reader.line();
}

void TableReader::fail(const Row& row, std::string_view problem) const {
  throw InputError(fmt::format("{}, line {}: {}", name(), row.line, problem));
}

}  // namespace wordwarp::text

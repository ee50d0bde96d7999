#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/byte_stream.hpp"
#include "text/reading/reading_log.hpp"
#include "text/tables/delimited.hpp"

namespace wordwarp::text {

/// What a reader knows of the tables that it takes.
struct TableKind {
  /// Whether a row's names show it to be the header. May be empty.
  std::function<bool(const Row&)> is_header;
  std::size_t least_width = 1;
  /// Spaces may separate cells that have no quotes.
  bool allows_spaces = false;
  /// Short rows are padded. Without this, a short row is an error.
  bool pads_short_rows = false;
  /// Every row is given as it is: there are no titles, and no width to keep to.
  bool is_ragged = false;
};

/// A table of any size, as Excel, R, pandas, Python's csv and this project write it. Every row that
/// holds anything is given, or named in the log or in an error.
class TableReader {
 public:
  static constexpr std::size_t kMostColumns = 16'384;

  /// Takes valid UTF-8.
  TableReader(io::ByteStream text, TableKind kind, ReadingLog& log);

  [[nodiscard]] const std::string& name() const { return text_.name(); }
  /// The number of columns. It is 0 if the file is empty, or no row is wide enough.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// The first rows below the titles, padded to the width.
  [[nodiscard]] std::span<const Row> sample() const { return sample_; }
  /// Whether the sample's first row is known to be a header.
  [[nodiscard]] bool has_header() const { return has_header_; }

  /// Gives the next row, starting with the sample's first. Returns false at the end.
  bool next(Row& row);
  /// Throws an error that names the file and the row's line.
  [[noreturn]] void fail(const Row& row, std::string_view problem) const;

 private:
  void find_dialect(std::string_view head);
  void find_first_row();
  bool split_next(Row& row);
  void check_quotes(Row& row, std::string_view& written, std::size_t& next_line);

  io::ByteStream text_;
  TableKind kind_;
  ReadingLog* log_;
  char delimiter_ = kNoDelimiter;
  Quotes quotes_ = Quotes::kAcrossLines;
  std::size_t width_ = 0;
  std::vector<Row> sample_;
  bool has_header_ = false;
  std::size_t line_ = 1;
};

/// Counts the cells that hold more than spaces.
std::size_t filled_cells(const Row& row);

}  // namespace wordwarp::text

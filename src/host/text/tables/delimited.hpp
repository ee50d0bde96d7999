#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/text_input.hpp"

namespace wordwarp::text {

struct Row {
  std::size_t line = 0;  ///< Where it starts, from 1.
  std::vector<std::string> cells;
  /// How many cells the row had before `TableReader` padded it.
  std::size_t written_cells = 0;
};

enum class Quotes : std::uint8_t { kAreText, kWithinLine, kAcrossLines };

/// The delimiter of a table with a single column: no UTF-8 text has this byte.
inline constexpr char kNoDelimiter = '\xFF';

/// Cuts text into rows and cells. A cell in double quotes may hold delimiters, and quotes that are
/// doubled or, as R has them, follow a backslash. A quote that does not wrap a whole cell is an
/// ordinary character. A space as the delimiter stands for any run of spaces.
class DelimitedReader {
 public:
  DelimitedReader(std::string_view text, char delimiter, Quotes quotes, std::size_t line = 1)
      : text_(text), delimiter_(delimiter), quotes_(quotes), line_(line) {}

  /// False at the end.
  bool next(Row& row);
  [[nodiscard]] std::size_t bytes_read() const { return at_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  /// Whether the last row might have been read otherwise, had the text gone on.
  [[nodiscard]] bool met_end() const { return has_open_quote_ || at_ == text_.size(); }

 private:
  [[nodiscard]] bool ends_cell(std::size_t at) const;
  [[nodiscard]] std::size_t delimiter_at(std::size_t at) const;
  void skip_spaces();
  bool take_quoted(std::string& cell);
  bool take_quoted(std::size_t quote, char escape, Quotes reach, std::string& cell);

  std::string_view text_;
  char delimiter_;
  Quotes quotes_;
  std::size_t at_ = 0;
  std::size_t line_;
  bool has_open_quote_ = false;
};

/// These remove spaces of any kind from one end of the text.
std::string_view trim_start(std::string_view text);
std::string_view trim_end(std::string_view text);

}  // namespace wordwarp::text

#pragma once

#include <functional>
#include <span>
#include <string>

#include "io/byte_stream.hpp"
#include "text/reading/reading_log.hpp"
#include "text/tables/records.hpp"

namespace wordwarp::text {

/// Finds where JSON's values start and end, so that a file may be far larger than memory. Only
/// `take_fields` checks what is inside them.
class JsonCursor {
 public:
  explicit JsonCursor(io::ByteStream text, std::size_t line = 1)
      : text_(std::move(text)), line_(line) {}

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  /// The next byte that is no space; 0 at the end.
  char peek();
  /// As `peek`, for the byte after the one that `peek` gives.
  char peek_second();
  bool take(char symbol);
  /// Inside an array or an object: moves to the next item, or past the end and returns false. In an
  /// object, `key` gets the item's name.
  bool next_item(char closer, std::string& key);

  /// Gives the text of one value in fragments. With `is_on_one_line`, a line end also ends it.
  void take_value(const std::function<void(std::string_view)>& receive,
                  bool is_on_one_line = false);

  /// Adds a value's fields to the record, under `path`. An array's own items take the `columns` as
  /// their names, if there are any.
  void take_fields(const std::string& path, std::span<const std::string> columns, Record& record,
                   ReadingLog& log, bool is_on_one_line = false);

  [[noreturn]] void fail(std::size_t line) const;

 private:
  void skip(std::string_view seen);

  io::ByteStream text_;
  std::size_t line_;
  std::uint64_t offset_ = 0;
  bool follows_return_ = false;
  std::string value_;
};

}  // namespace wordwarp::text

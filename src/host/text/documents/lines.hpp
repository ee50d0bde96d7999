#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_stream.hpp"

/// What the readers of formats that go line by line share.
namespace wordwarp::text {

/// Takes a line off the front, without its end or a BOM that `cat` left.
std::string_view take_line(std::string_view& text);

/// The cells between tabs.
void split_at_tabs(std::string_view line, std::vector<std::string_view>& cells);

/// Whether `name` is one of the `names`, which have a space before and after each.
bool is_among(std::string_view name, std::string_view names);

class LineReader {
 public:
  explicit LineReader(io::ByteStream text) : text_(std::move(text)) {}

  /// False at the end. The line is valid until the next call.
  bool next(std::string_view& line);
  /// Throws an error that names the file and the last line read.
  [[noreturn]] void fail(std::string_view problem) const;
  [[nodiscard]] const std::string& name() const { return text_.name(); }
  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  io::ByteStream text_;
  std::uint64_t number_ = 0;
};

}  // namespace wordwarp::text

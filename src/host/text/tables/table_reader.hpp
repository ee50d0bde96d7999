#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/byte_stream.hpp"
#include "text/tables/dialect.hpp"

namespace wordwarp::text {

/// A table of any size, as spreadsheets save it: with any usual separator, titles and empty rows.
class TableReader {
 public:
  explicit TableReader(io::ByteStream text);

  [[nodiscard]] const std::string& name() const { return text_.name(); }
  /// The first rows below the titles; empty if the file is.
  [[nodiscard]] const std::vector<Row>& sample() const { return dialect_.sample; }
  /// From the sample's first on. False at the end.
  bool next(Row& row);

 private:
  bool next_of_any_width(Row& row);

  io::ByteStream text_;
  Dialect dialect_;
  std::size_t line_ = 1;
};

}  // namespace wordwarp::text

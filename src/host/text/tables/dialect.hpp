#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/tables/delimited.hpp"

namespace wordwarp::text {

/// How a table was saved.
struct Dialect {
  char delimiter = ',';
  Quotes quotes = Quotes::kAcrossLines;
  /// 0 if no row is wide enough.
  std::size_t width = 0;
  /// The first rows that have that width.
  std::vector<Row> sample;
};

/// The one under which most rows agree on their width.
Dialect find_dialect(std::string_view text, std::size_t least_width);

std::size_t filled_cells(const Row& row);

[[noreturn]] void throw_ragged(const std::string& name, const Row& row, std::size_t width);

}  // namespace wordwarp::text

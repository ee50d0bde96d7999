#include <algorithm>
#include <charconv>

#include "concord/output/formatter.hpp"
#include "io/spreadsheet.hpp"

namespace wordwarp::concord {

void write_spreadsheet(const Listing& listing, const TextSink& sink, const Context& context) {
  const Columns& columns = listing.lines->columns();
  std::span<const std::uint64_t> rest = listing.order;
  Line line;
  const auto next_row = [&](std::vector<io::SheetCell>& cells) {
    if (rest.empty()) return false;
    listing.lines->fill(rest[0], rest.subspan(1), listing.request(), line);
    rest = rest.subspan(1);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string_view cell = line.cells[i];
      double number = 0;
      if (!cell.empty() && std::ranges::count(columns.numeric, i) > 0) {
        std::from_chars(cell.data(), cell.data() + cell.size(), number);
        cells[i] = number;
      } else {
        cells[i] = std::string(cell);
      }
    }
    return true;
  };
  io::Sheet sheet{columns.names, next_row, {columns.left}};
  sheet.method = listing.lines->method();
  io::write_spreadsheet(sheet, listing.order.size(), sink, context);
}

}  // namespace wordwarp::concord

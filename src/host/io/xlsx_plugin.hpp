#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

/// libxlsxwriter is in a plug-in, because loading the OpenSSL under it would slow every start.
namespace wordwarp::io {

/// Text is never a formula. Empty text and a number that is not finite leave the cell empty.
using SheetCell = std::variant<std::string, double>;

struct Sheet {
  std::vector<std::string> header;
  /// Fills in the next row, or returns false.
  std::function<bool(std::vector<SheetCell>&)> next_row;
  /// The columns that are aligned to the right, so that their text meets the next column's.
  std::vector<std::size_t> flush_right;
  /// A note on how the table was made. If it is not empty, it goes on a second sheet.
  std::string method;
};

/// The plug-in's function. It returns null on success, or else an error message.
using WriteXlsx = const char*(const Sheet& sheet, const std::string& path, std::string temp_folder);
inline constexpr const char* kXlsxSymbol = "wordwarp_write_xlsx";

}  // namespace wordwarp::io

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
  /// Those whose text should meet that of the next column.
  std::vector<std::size_t> flush_right;
  /// If there is one, it gets a second sheet.
  std::string method;
};

/// Returns null, or what went wrong.
using WriteXlsx = const char*(const Sheet& sheet, const std::string& path, std::string temp_folder);
inline constexpr const char* kXlsxSymbol = "wordwarp_write_xlsx";

}  // namespace wordwarp::io

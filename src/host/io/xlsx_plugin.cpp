#include "io/xlsx_plugin.hpp"

#include <unistd.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>

namespace wordwarp::io {
namespace {

constexpr const char* kResultsName = "results";

lxw_error write_cell(lxw_worksheet* page, lxw_row_t row, lxw_col_t column, const SheetCell& cell,
                     lxw_format* format) {
  if (const auto* text = std::get_if<std::string>(&cell))
    return worksheet_write_string(page, row, column, text->c_str(), format);
  const double number = std::get<double>(cell);
  return std::isfinite(number) ? worksheet_write_number(page, row, column, number, format)
                               : LXW_NO_ERROR;
}

lxw_error write_rows(const Sheet& sheet, lxw_workbook* book, lxw_worksheet* page) {
  constexpr std::size_t kWidest = 70;
  lxw_format* bold = workbook_add_format(book);
  format_set_bold(bold);
  lxw_format* right = workbook_add_format(book);
  format_set_align(right, LXW_ALIGN_RIGHT);
  std::vector<SheetCell> cells(sheet.header.begin(), sheet.header.end());
  std::vector<std::size_t> widths(cells.size(), 10);
  for (lxw_row_t row = 0; row == 0 || sheet.next_row(cells); ++row) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (const auto* text = std::get_if<std::string>(&cells[i]))
        widths[i] = std::clamp(text->size(), widths[i], kWidest);
      lxw_format* usual = std::ranges::count(sheet.flush_right, i) > 0 ? right : nullptr;
      const lxw_error error =
          write_cell(page, row, static_cast<lxw_col_t>(i), cells[i], row == 0 ? bold : usual);
      if (error != LXW_NO_ERROR) return error;
    }
  }
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const auto column = static_cast<lxw_col_t>(i);
    worksheet_set_column(page, column, column, static_cast<double>(widths[i] + 2), nullptr);
  }
  worksheet_freeze_panes(page, 1, 0);
  return LXW_NO_ERROR;
}

/// Only closing a workbook gives back its temporary files, and that would compress all their rows.
void discard(lxw_workbook* book) {
  if (const lxw_worksheet* page = workbook_get_worksheet_by_name(book, kResultsName)) {
    std::ignore = std::fseek(page->optimize_tmpfile, 0, SEEK_SET);
    std::ignore = ftruncate(fileno(page->optimize_tmpfile), 0);
  }
  workbook_close(book);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const char* wordwarp_write_xlsx(const Sheet& sheet,
                                                                          const std::string& path,
                                                                          std::string temp_folder) {
  lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = temp_folder.data()};
  std::unique_ptr<lxw_workbook, decltype(&discard)> book(workbook_new_opt(path.c_str(), &options),
                                                         discard);
  // A fixed date gives the same bytes for the same table.
  lxw_doc_properties properties{.created = 946'684'800};
  lxw_worksheet* page = book ? workbook_add_worksheet(book.get(), kResultsName) : nullptr;
  if (page == nullptr) return lxw_strerror(LXW_ERROR_CREATING_TMPFILE);
  workbook_set_properties(book.get(), &properties);
  lxw_error error = write_rows(sheet, book.get(), page);
  if (error == LXW_NO_ERROR && !sheet.method.empty()) {
    page = workbook_add_worksheet(book.get(), "method");
    error = page != nullptr ? write_cell(page, 0, 0, sheet.method, nullptr)
                            : LXW_ERROR_CREATING_TMPFILE;
  }
  if (error == LXW_NO_ERROR) error = workbook_close(book.release());
  return error == LXW_NO_ERROR ? nullptr : lxw_strerror(error);
}

}  // namespace wordwarp::io

#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Text as a cell of a table.
namespace wordwarp::text {

constexpr bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' '; }

/// Parses a number with a decimal point or comma, and any sign that a spreadsheet writes.
std::optional<double> number_in(std::string cell);

/// Appends a cell, quoted where needed, and never such that a spreadsheet would take it for a
/// formula.
void append_csv_cell(std::string_view cell, std::string& out);

/// Appends the text as a JSON string, with its quotes.
void append_json_string(std::string_view text, std::string& out);

}  // namespace wordwarp::text

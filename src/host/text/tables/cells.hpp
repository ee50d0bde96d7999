#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Text as a cell of a table.
namespace wordwarp::text {

constexpr bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' '; }

/// With a decimal point or comma, and any sign that a spreadsheet writes.
std::optional<double> number_in(std::string cell);

/// Quoted where needed, and never such that a spreadsheet would take it for a formula.
void append_csv_cell(std::string_view cell, std::string& out);

/// With its quotes.
void append_json_string(std::string_view text, std::string& out);

}  // namespace wordwarp::text

#include "text/tables/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace wordwarp::text {
namespace {

bool could_be_formula(std::string_view cell) {
  const auto* first =
      std::ranges::find_if(cell, [](char byte) { return byte != ' ' && !is_control(byte); });
  return first != cell.end() && std::string_view("=+-@").find(*first) != std::string_view::npos;
}

}  // namespace

std::optional<double> number_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  if (cell.starts_with("−")) cell.replace(0, std::string_view("−").size(), "-");
  if (cell.starts_with('+')) cell.erase(0, 1);
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size() || !std::isfinite(value)) return {};
  return value;
}

void append_csv_cell(std::string_view cell, std::string& out) {
  // Semicolons and tabs too, since a spreadsheet may be set to cut at them.
  const bool quoted = std::ranges::any_of(cell, [](char byte) {
    return byte == ',' || byte == '"' || byte == ';' || is_control(byte);
  });
  if (quoted) out += '"';
  if (could_be_formula(cell)) out += '\'';
  for (std::size_t at = 0, quote = 0; at < cell.size(); at = quote + 1) {
    quote = std::min(cell.find('"', at), cell.size());
    out.append(cell.substr(at, quote - at)).append(quote < cell.size() ? "\"\"" : "");
  }
  if (quoted) out += '"';
}

/// Escapes by hand, since a JSON library's tree for each line costs ten times the rest of the job.
void append_json_string(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const auto* special = std::ranges::find_if(
        text, [](char byte) { return byte == '"' || byte == '\\' || is_control(byte); });
    out.append(text.begin(), special);
    if (special == text.end()) break;
    out += is_control(*special) ? fmt::format("\\u{:04x}", static_cast<int>(*special))
                                : std::string{'\\', *special};
    text = {special + 1, text.end()};
  }
  out += '"';
}

}  // namespace wordwarp::text

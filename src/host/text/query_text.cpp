#include "text/query_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/tables/cells.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

QueryError error_at(const QueryText& query, std::size_t offset, std::string_view problem) {
  const std::string_view text = query.text;
  constexpr std::size_t kShownBytes = 60;
  std::size_t first = offset - std::min(offset, kShownBytes);
  while (first < offset && is_continuation(text[first])) ++first;
  std::string shown(valid_prefix(text.substr(first, offset - first + kShownBytes)));
  std::ranges::replace_if(shown, is_control, ' ');
  std::size_t indent = 0;
  for (std::size_t at = 0; at < offset - first;)
    indent += display_width(next_code_point(shown, at));
  const std::size_t column =
      1 + offset - std::ranges::count_if(text.substr(0, offset), is_continuation);
  return {fmt::format("{}, column {}: {}", query.name, column, problem), column,
          fmt::format("  {}\n  {:>{}}\n", printable(shown), '^', indent + 1)};
}

}  // namespace

void QueryText::check() const {
  if (text.size() > kMaxQueryBytes) {
    throw UsageError(fmt::format("{} has {} and the limit is {}; shorten it", name,
                                 count_of(text.size(), "byte"), format_count(kMaxQueryBytes)));
  }
  if (!is_utf8(text))
    throw UsageError(fmt::format("{} is not UTF-8; set the terminal to that", name));
}

void QueryText::check_depth(std::size_t offset, std::size_t depth) const {
  if (depth <= kMaxNesting) return;
  throw NestingError(
      error_at(*this, offset, fmt::format("brackets may be nested {} deep at most", kMaxNesting)));
}

void QueryText::fail(std::size_t offset, std::string_view problem) const {
  throw error_at(*this, offset, fmt::format("{}; {}", problem, hint));
}

}  // namespace wordwarp::text

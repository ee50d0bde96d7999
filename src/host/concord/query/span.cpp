#include "concord/query/span.hpp"

#include <fmt/core.h>

#include "concord/lines/sort_spec.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

[[noreturn]] void throw_bad_span() {
  throw UsageError(
      fmt::format("--span must be like L3-R3, R1-R2, L1 or 5, and reach {} words at most",
                  concord::kMaxContext));
}

}  // namespace

Span Span::parse(const std::string& text) {
  const bool is_number = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  std::vector<concord::SortKey> keys;
  try {
    keys = concord::parse_sort_keys(is_number ? fmt::format("L{0}-R{0}", text) : text, 1);
  } catch (const UsageError&) {
    throw_bad_span();
  }
  if (!std::ranges::all_of(keys, &concord::SortKey::looks_at_word)) throw_bad_span();
  std::erase_if(keys, [](const concord::SortKey& key) { return key.offset == 0; });
  if (keys.empty() || text.find_first_of(",:") != std::string::npos) throw_bad_span();
  const auto [first, last] = std::ranges::minmax(keys, {}, &concord::SortKey::offset);
  return {first.offset, last.offset};
}

void Span::check() const {
  if (first > last || first < -concord::kMaxContext || last > concord::kMaxContext)
    throw_bad_span();
}

}  // namespace wordwarp

#include "text/near_spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

void spell_plainly(std::string_view word, std::u32string& letters) {
  letters.clear();
  if (is_ascii(word)) {
    for (const char byte : word) letters.push_back(is_ascii_letter(byte) ? byte | 0x20 : byte);
    return;
  }
  const std::string plain = strip_accents(fold_case(printable(word)));
  for (std::size_t at = 0; at < plain.size();) letters.push_back(next_code_point(plain, at));
}

/// Any count over `most` is returned as `most + 1`.
std::size_t count_edits(std::u32string_view a, std::u32string_view b, std::size_t most,
                        std::vector<std::size_t>& table) {
  if (a.size() > b.size() + most || b.size() > a.size() + most) return most + 1;
  const std::size_t width = b.size() + 1;
  table.resize(3 * width);
  std::size_t* two_back = table.data();
  std::size_t* back = two_back + width;
  std::size_t* row = back + width;
  std::iota(back, back + width, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j < width; ++j) {
      row[j] =
          std::min({back[j] + 1, row[j - 1] + 1, back[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_back[j - 2] + 1);
    }
    if (*std::min_element(row, row + width) > most) return most + 1;
    row = std::exchange(two_back, std::exchange(back, row));
  }
  return back[b.size()];
}

}  // namespace

NearSpelling::NearSpelling(std::string_view typed) { spell_plainly(typed, typed_); }

std::optional<std::size_t> NearSpelling::edits_to(std::string_view word) {
  const std::size_t most = typed_.size() <= 4 ? 1 : 2;
  spell_plainly(word, word_);
  const std::size_t edits = count_edits(typed_, word_, most, table_);
  return edits <= most ? std::optional(edits) : std::nullopt;
}

}  // namespace wordwarp::text

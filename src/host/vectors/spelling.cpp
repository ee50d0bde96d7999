#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "text/unicode.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

void spell_plainly(std::string_view word, std::u32string& letters) {
  letters.clear();
  if (text::is_ascii(word)) {
    for (const char byte : word)
      letters.push_back(text::is_ascii_letter(byte) ? byte | 0x20 : byte);
    return;
  }
  const std::string plain = text::strip_accents(text::fold_case(printable(word)));
  for (std::size_t at = 0; at < plain.size();) letters.push_back(text::next_code_point(plain, at));
}

/// Insertions, deletions, replacements and swaps of neighbours; anything over `most` is `most + 1`.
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

std::vector<std::size_t> suggest_spellings(const Vectors& vectors, std::string_view word,
                                           std::size_t count) {
  std::u32string typed;
  std::u32string known;
  spell_plainly(word, typed);
  const std::size_t most = typed.size() <= 4 ? 1 : 2;
  std::vector<std::size_t> table;
  std::vector<std::pair<std::size_t, std::size_t>> close;
  for (std::size_t id = 0; id < vectors.size(); ++id) {
    spell_plainly(vectors.word(id), known);
    if (const std::size_t edits = count_edits(typed, known, most, table); edits <= most)
      close.emplace_back(edits, id);
  }
  std::ranges::sort(close);
  std::vector<std::size_t> ids(std::min(count, close.size()));
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = close[i].second;
  return ids;
}

}  // namespace wordwarp

#include <algorithm>

#include "text/near_spelling.hpp"
#include "wordwarp/neighbours.hpp"

namespace wordwarp {

std::vector<std::size_t> suggest_spellings(const Vectors& vectors, std::string_view word,
                                           std::size_t count) {
  text::NearSpelling typed(word);
  std::vector<std::pair<std::size_t, std::size_t>> close;
  for (std::size_t id = 0; id < vectors.size(); ++id) {
    if (const auto edits = typed.edits_to(vectors.word(id))) close.emplace_back(*edits, id);
  }
  std::ranges::sort(close);
  std::vector<std::size_t> ids(std::min(count, close.size()));
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = close[i].second;
  return ids;
}

}  // namespace wordwarp

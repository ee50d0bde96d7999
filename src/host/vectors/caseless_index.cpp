#include "vectors/caseless_index.hpp"

#include <algorithm>
#include <string>

#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::vectors {
namespace {

std::string key_of(std::string_view word, bool is_exact) {
  if (is_exact) return std::string(word);
  if (text::is_ascii(word)) return text::fold_case(word);
  // Other tools write words that are cut in mid-character.
  return text::fold_case(text::normalize(printable(word), {.tokenization = Tokenization::kWords}));
}

}  // namespace

CaselessIndex::CaselessIndex(const Vectors& vectors, std::size_t most_frequent, bool is_exact)
    : is_exact_(is_exact) {
  for (std::uint32_t row = 0; row < std::min(vectors.size(), most_frequent); ++row) {
    const std::uint32_t key = keys_.intern(key_of(vectors.word(row), is_exact));
    if (key == row_of_key_.size()) row_of_key_.push_back(row);
    first_spelling_.push_back(row_of_key_[key]);
  }
}

std::optional<std::size_t> CaselessIndex::find(std::string_view word) const {
  const std::optional<std::uint32_t> key = keys_.find(key_of(word, is_exact_));
  if (!key) return std::nullopt;
  return row_of_key_[*key];
}

}  // namespace wordwarp::vectors

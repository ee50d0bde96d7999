#include "gpu_w2v/word_lookup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {

std::optional<WordLookup::Found> WordLookup::find(const std::string& word) {
  const std::string composed = text::to_nfc(word);
  std::optional<std::size_t> id = vectors_.find(word);
  if (!id) id = vectors_.find(composed);
  if (!id) {
    const std::optional<std::vector<float>> vector = vectors_.vector(composed);
    if (vector && std::ranges::any_of(*vector, [](float value) { return value != 0; }))
      return Found{composed, std::nullopt, *vector};
    if (!caseless_) caseless_.emplace(vectors_, vectors_.size());
    id = caseless_->find(word);
  }
  if (id)
    return Found{
        std::string(vectors_.word(*id)), id, {vectors_.row(*id).begin(), vectors_.row(*id).end()}};
  unknown_.push_back('"' + word + '"');
  return std::nullopt;
}

void WordLookup::throw_if_any_unknown() const {
  if (unknown_.empty()) return;
  throw InputError(
      fmt::format("{} has no vector for {}; check the spelling, or train with a lower --min-count",
                  path_, fmt::join(unknown_, ", ")));
}

}  // namespace wordwarp::cli

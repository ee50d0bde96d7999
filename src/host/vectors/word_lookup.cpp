#include "wordwarp/word_lookup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "vectors/caseless_index.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {

std::optional<WordLookup::Found> WordLookup::find(const std::string& word) {
  const std::string composed = text::is_utf8(word) ? text::to_nfc(word) : word;
  std::optional<std::size_t> id = vectors_.find(word);
  if (!id) id = vectors_.find(composed);
  if (!id) {
    const std::optional<std::vector<float>> vector = vectors_.vector(composed);
    if (vector && std::ranges::any_of(*vector, [](float value) { return value != 0; }))
      return Found{composed, std::nullopt, *vector};
    if (!caseless_) caseless_ = std::make_shared<vectors::CaselessIndex>(vectors_, vectors_.size());
    id = caseless_->find(word);
  }
  if (id)
    return Found{
        std::string(vectors_.word(*id)), id, {vectors_.row(*id).begin(), vectors_.row(*id).end()}};
  unknown_.push_back(word);
  return std::nullopt;
}

std::string WordLookup::describe_unknown() const {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> named;
  for (const std::string& word : std::span(unknown_).first(std::min(unknown_.size(), kMostNamed))) {
    std::vector<std::string_view> others;
    for (const std::size_t id : suggest_spellings(vectors_, word))
      others.push_back(vectors_.word(id));
    named.push_back(fmt::format("\"{}\"", word));
    if (!others.empty())
      named.back() += fmt::format(" (did you mean {}?)", fmt::join(others, " or "));
  }
  if (unknown_.size() > kMostNamed)
    named.push_back("or " + count_of(unknown_.size() - kMostNamed, "other word"));
  return fmt::format("{} has no vector for {}", path_, fmt::join(named, ", "));
}

void WordLookup::throw_if_any_unknown() const {
  if (!unknown_.empty())
    throw InputError(describe_unknown() +
                     "; check the spelling, or train with a lower --min-count");
}

void WordLookup::warn_of_unknown(const Context& context) {
  if (!unknown_.empty()) tell(context, Severity::kWarning, describe_unknown());
  unknown_.clear();
}

}  // namespace wordwarp

#include "tagger/model/lexicon.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/random.hpp"
#include "tagger/model/weights.hpp"

namespace wordwarp::tagger {
namespace {

/// The features' numbers are part of the stored format.
enum Feature : std::uint8_t {
  kEdge = 1,
  kWord,
  kForm,
  kUnknown,
  kTag,
  kTags,
  kTagsAndCasing,
  kShape,
  kCasing,
  kLength,
  kSuffix,
  kPrefix,
  kInfix,
  kRelative,
  kRelativeEndings,
  kCluster
};

constexpr std::size_t kShortestStem = 3;

/// Keys are sums, and so a key of keys needs them scrambled.
std::uint32_t trait_of(std::uint32_t key) {
  return static_cast<std::uint32_t>(base::random_bits(0, key));
}

/// From 0 for a rare tag of a word, to 5 for the only tag of a common word.
unsigned grade_of(unsigned count, unsigned total) {
  if (count == total) return 3 + std::min(total / 2, 2U);
  return (2 * count > total ? 1 : 0) + (10 * count > total ? 1 : 0);
}

}  // namespace

void Lexicon::prepare() {
  for (std::size_t number = 0; number < words.size(); ++number) {
    if (beginnings.intern(words.words()[number].substr(0, kShortestStem)) ==
        first_with_beginning.size())
      first_with_beginning.push_back(number);
  }
  first_with_beginning.push_back(words.size());
}

unsigned Lexicon::count_of(std::string_view folded) const {
  const std::optional<std::uint32_t> number = words.find(folded);
  const std::span<const std::uint16_t> own =
      number ? tags_of(*number) : std::span<const std::uint16_t>();
  return std::accumulate(own.begin(), own.end(), 0U);
}

void WordFeatures::describe(std::string_view form, const Lexicon& lexicon, const Hidden& hidden) {
  features_.clear();
  spelling_.take(form);
  traits_ = {};
  sure_tags_ = {kEdgeTag, 0};
  if (form.empty()) return add(kReach, key_of(kEdge, 0));
  const std::string_view folded = spelling_.folded();
  add_spelling();
  add_relatives(lexicon);
  traits_.word = 1;
  traits_.tags = trait_of(key_of_text(initial(), spelling_.last(1)));
  if (const auto number = lexicon.clustered_words.find(folded)) {
    const auto [coarse, fine] = lexicon.clusters[*number];
    add(kReach, key_of(kCluster, coarse));
    add(1, key_of(kCluster, fine, 1));
    traits_.tags = trait_of(key_of(kCluster, coarse));
  }
  traits_.likeliest_tag = traits_.tags;
  const auto known = hidden.is_unknown ? std::nullopt : lexicon.words.find(folded);
  if (known && add_tags(lexicon.tags_of(*known), hidden.tag)) {
    sure_tags_ = lexicon.sure_tags[*known];
    traits_.word = trait_of(key_of_text(kWord, folded));
    add(kReach, key_of_text(kWord, folded));
    add(0, key_of_text(kForm, form));
  } else {
    add(kReach, key_of(kUnknown, 0));
  }
}

void WordFeatures::add_spelling() {
  const std::size_t size = spelling_.size();
  const bool is_word = size > 0 && spelling_.is_in_word(0);
  const std::uint32_t casing =
      key_of_text(kCasing, is_word ? spelling_.shape(0, 2) : spelling_.shape(0, 1));
  traits_.casing = trait_of(casing);
  traits_.last_three = trait_of(key_of_text(kSuffix, spelling_.last(3)));
  traits_.last_two = trait_of(key_of_text(kSuffix, spelling_.last(2)));
  add(kReach, casing);
  add(1, key_of_text(kShape, spelling_.shape(0, 40)));
  if (!is_word) add(1, key_of_text(kCasing, spelling_.kinds().substr(0, 1)));
  add(0, key_of(kLength, static_cast<std::uint32_t>(std::min<std::size_t>(size, 10))));
  for (std::size_t count = 1; count <= 5 && count < size; ++count) {
    add(count == 2 ? kReach : static_cast<int>(count <= 3),
        key_of_text(kSuffix, spelling_.last(count)));
    if (count < 5) add(0, key_of_text(kPrefix, spelling_.folded(0, count)));
  }
  for (std::size_t at = 1; at + 3 < std::min<std::size_t>(size, 20); ++at)
    add(0, key_of_text(kInfix, spelling_.folded(at, at + 3)));
}

bool WordFeatures::add_tags(std::span<const std::uint16_t> counts, unsigned hidden_tag) {
  const auto count_of = [&](unsigned tag) { return counts[tag] - (tag == hidden_tag ? 1U : 0U); };
  unsigned total = 0;
  unsigned likeliest = 0;
  for (unsigned tag = 0; tag < counts.size(); ++tag) {
    total += count_of(tag);
    if (count_of(tag) > count_of(likeliest)) likeliest = tag;
  }
  if (total == 0) return false;
  std::uint32_t usual = 0;
  for (unsigned tag = 0; tag < counts.size(); ++tag) {
    if (count_of(tag) > 0) add(kReach, key_of(kTag, tag, grade_of(count_of(tag), total)));
    if (20 * count_of(tag) > total) usual |= 1U << tag;
  }
  traits_.tags = trait_of(key_of(kTags, usual));
  traits_.likeliest_tag = trait_of(key_of(kTag, likeliest));
  add(1, key_of(kTags, usual));
  add(0, key_of(kTagsAndCasing, usual, traits_.casing));
  return true;
}

/// The tags of known words that differ only in their endings: "jumped" says something of "jumps".
void WordFeatures::add_relatives(const Lexicon& lexicon) {
  constexpr std::size_t kLongestEnding = 3;
  constexpr std::size_t kMostFeatures = 20;
  const base::WordList& words = lexicon.words.words();
  const std::size_t first = features_.size();
  const std::string_view word = spelling_.folded();
  const auto beginning = lexicon.beginnings.find(word.substr(0, kShortestStem));
  if (!beginning) return;
  const auto alike = std::views::iota(lexicon.first_with_beginning[*beginning],
                                      lexicon.first_with_beginning[*beginning + 1]);
  const auto add_once = [&](std::uint32_t key) {
    const auto own = std::span(features_).subspan(first);
    if (own.size() < kMostFeatures && std::ranges::count(own, std::pair(key, 0)) == 0) add(0, key);
  };
  for (std::size_t cut = 0; cut <= kLongestEnding && cut + kShortestStem <= spelling_.size() &&
                            features_.size() == first;
       ++cut) {
    const std::string_view stem = spelling_.folded(0, spelling_.size() - cut);
    const std::size_t start =
        *std::ranges::partition_point(alike, [&](std::size_t at) { return words[at] < stem; });
    for (std::size_t at = start;
         at < std::min(start + 32, words.size()) && words[at].starts_with(stem); ++at) {
      if (words[at] == word || words[at].size() > stem.size() + kLongestEnding) continue;
      const std::uint32_t endings = key_of_text(
          key_of_text(kRelativeEndings, word.substr(stem.size())), words[at].substr(stem.size()));
      for (unsigned tag = 0; tag < lexicon.tags; ++tag) {
        if (lexicon.tags_of(at)[tag] == 0) continue;
        add_once(key_of(kRelative, tag, static_cast<std::uint32_t>(cut)));
        add_once(key_of(kRelativeEndings, tag, endings));
      }
    }
  }
}

std::uint32_t style_of(std::string_view initials) {
  const std::string_view later = initials.substr(1);
  const auto capitals = std::ranges::count(later, Spelling::kCapital);
  const auto small = std::ranges::count(later, Spelling::kSmall);
  const bool ends_in_word =
      initials.back() == Spelling::kCapital || initials.back() == Spelling::kSmall;
  return (initials[0] == Spelling::kSmall ? 1 : 0) + (capitals > 0 ? 2 : 0) +
         (capitals > small ? 4 : 0) + (ends_in_word ? 8 : 0) + (initials.size() < 5 ? 16 : 0);
}

}  // namespace wordwarp::tagger

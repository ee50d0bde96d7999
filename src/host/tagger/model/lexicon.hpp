#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "tagger/model/spelling.hpp"
#include "tagger/portable/scoring.hpp"

namespace wordwarp::tagger {

/// What the treebank and the vectors say of words, by their folded spellings.
struct Lexicon {
  /// A word's coarse cluster and its fine one.
  using Clusters = std::array<std::uint16_t, 2>;

  /// Fills in `beginnings`.
  void prepare();

  /// How often the word has each tag.
  [[nodiscard]] std::span<const std::uint16_t> tags_of(std::size_t number) const {
    return std::span(counts).subspan(number * tags, tags);
  }
  [[nodiscard]] unsigned count_of(std::string_view folded) const;

  std::size_t tags = 0;
  /// The treebank's words, numbered in byte order.
  base::WordTable words;
  std::vector<std::uint16_t> counts;
  /// For `WordRow::sure`.
  std::vector<Tags> sure_tags;
  base::WordTable clustered_words;
  std::vector<Clusters> clusters;
  /// The words' first three bytes. The words with beginning `i` are numbered from
  /// `first_with_beginning[i]` up to the next entry.
  base::WordTable beginnings;
  std::vector<std::size_t> first_with_beginning;
};

/// What training hides of a word's entry, so that it sees the word as tagging will see one that the
/// treebank has less often, or lacks.
struct Hidden {
  /// One use with this tag does not count.
  unsigned tag = kEdgeTag;
  bool is_unknown = false;
};

/// What a word contributes to its own score and to its neighbours'.
class WordFeatures {
 public:
  /// The most features of one word. Any more are left out.
  static constexpr std::size_t kMost = 64;

  /// Works out the features of a word, given as `plain_form` spells it. An empty word is the edge
  /// of a sentence.
  void describe(std::string_view form, const Lexicon& lexicon, const Hidden& hidden = {});

  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] Tags sure_tags() const { return sure_tags_; }
  /// The kind of its first character.
  [[nodiscard]] char initial() const { return spelling_.size() > 0 ? spelling_.kinds()[0] : ' '; }

  /// Calls `visit(offset, key)` for each weight of a token that has this word at that offset.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [key, reach] : features_) {
      for (int offset = -reach; offset <= reach; ++offset)
        visit(offset, key_of(kWordKind + offset, key));
    }
  }

 private:
  /// The kind for `key_of`, chosen to differ from the kinds of the pair features.
  static constexpr int kWordKind = 32;

  void add(int reach, std::uint32_t key) {
    if (features_.size() < kMost) features_.emplace_back(key, reach);
  }
  void add_spelling();
  bool add_tags(std::span<const std::uint16_t> counts, unsigned hidden_tag);
  void add_relatives(const Lexicon& lexicon);

  Spelling spelling_;
  Traits traits_{};
  Tags sure_tags_{};
  std::vector<std::pair<std::uint32_t, int>> features_;
};

/// For `Stretch::style`, from the kind of each word's first character.
std::uint32_t style_of(std::string_view initials);

}  // namespace wordwarp::tagger

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "tagger/model/spelling.hpp"
#include "tagger/model/weights.hpp"

namespace wordwarp::tagger {

/// Keeps the middle of a word and replaces its ends.
struct Edit {
  enum Case : char { kLower = 'l', kAsWritten = 'w', kCapitalised = 'c' };

  /// The edit that turns `form` into `result`, or nothing if they have no letter in common.
  static std::optional<Edit> between(std::string_view form, std::string_view result);
  /// The reverse of `stored`. Returns nothing if the text is not a stored edit.
  static std::optional<Edit> parse(std::string_view stored);
  [[nodiscard]] std::string stored() const;

  /// `lower` is the form in lower case.
  [[nodiscard]] bool fits(std::string_view lower) const;
  [[nodiscard]] std::string apply(std::string_view form, std::string_view lower) const;

  Case letter_case = kLower;
  std::string old_start;
  std::string new_start;
  std::string old_end;
  std::string new_end;
  /// A bit for each UPOS that the edit was seen with.
  std::uint32_t tags = 0;
};

/// A plain form and what is known of it.
struct TaggedForm {
  std::string_view form;
  std::uint8_t upos = 0;
  std::uint8_t xpos = 0;
};

/// Turns a form into its lemma, or into the words that it stands for. It looks up the forms that
/// the treebank has. For others, a linear model chooses among the edits that the treebank shows.
struct Rewriter {
  /// How a form is entered in the dictionary, from the most particular way to the least.
  enum Entry : std::uint8_t { kWithXpos, kWithUpos, kInLowerCase };
  static std::string key_for(const TaggedForm& word, Entry entry);

  /// Fills in what follows from the stored members.
  void prepare();

  [[nodiscard]] std::string rewrite(const TaggedForm& word) const;

  /// The choice among the edits that fit the word. `lower` is its form in lower case.
  [[nodiscard]] Choice choice_for(const TaggedForm& word, std::string_view lower) const;
  /// The feature of one edit alone, which says whether the treebank has the edit's `result`. In
  /// training, the form's own entry for `own_result` does not count.
  [[nodiscard]] std::uint32_t feature_of(const TaggedForm& word, std::string_view result,
                                         std::string_view own_result = {}) const;

  base::WordTable keys;
  base::WordList results_of_keys;
  /// The most frequent first.
  std::vector<Edit> edits;
  Weights weights;

 private:
  /// The first word of each result after its tag, with the number of forms that have it.
  base::WordTable known_;
  std::vector<std::uint32_t> forms_of_known_;
  /// The ends that the edits replace, and every shorter suffix of those.
  base::WordTable old_ends_;
  std::vector<std::vector<std::uint32_t>> edits_by_end_;
};

/// Separates the words of a contraction in a rewriter's result.
inline constexpr char kWordBreak = '\x1F';

}  // namespace wordwarp::tagger

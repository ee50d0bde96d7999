#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/pages.hpp"
#include "base/word_table.hpp"
#include "tagger/model/cutter.hpp"
#include "tagger/model/model.hpp"

namespace wordwarp::tagger {

/// What one thread has worked out so far: the words of each run (the text between two spaces), each
/// word's scores, and its lemmas. Few of a text's runs are new, so most cost one look-up. Emptying
/// the cache changes no tag.
class WordCache {
 public:
  /// A word of a run.
  struct Part {
    /// Where the word lies in the run. The later words of a contraction are empty ranges at its
    /// end.
    text::Token written;
    std::uint32_t word;
    bool starts_contraction;
  };

  /// What decides where sentences end.
  struct Facts {
    char initial;
    bool is_stop;
    bool is_abbreviation;
  };

  explicit WordCache(const Model& model);

  /// Roughly how much memory the cache takes.
  [[nodiscard]] std::size_t bytes() const;

  /// Finds each run's number, or `WordTable::kMissing` for a run that must go to `add_run`.
  void find_runs(std::string_view padded_text, std::span<const text::Token> runs,
                 std::vector<std::uint32_t>& numbers) const;
  /// Prefetches what `add_run` will need. Call it some tokens ahead.
  void prefetch_new_run(std::string_view padded_run) const;
  std::uint32_t add_run(std::string_view run, Following following);
  [[nodiscard]] std::span<const Part> parts_of(std::uint32_t run) const {
    return std::span(parts_).subspan(first_parts_[run], first_parts_[run + 1] - first_parts_[run]);
  }

  void prefetch_run(std::uint32_t run) const {
    __builtin_prefetch(&first_parts_[std::min<std::size_t>(run, runs_.size())]);
  }
  void prefetch_parts(std::uint32_t run) const {
    __builtin_prefetch(parts_.data() + first_parts_[std::min<std::size_t>(run, runs_.size())]);
  }

  std::uint32_t add_word(std::string_view word);
  [[nodiscard]] std::string_view spelling(std::uint32_t word) const { return words_.words()[word]; }
  [[nodiscard]] const Facts& facts(std::uint32_t word) const { return entries_[word].facts; }
  [[nodiscard]] std::span<const WordRow> rows() const { return rows_.span().first(words_.size()); }

  /// A word with one choice of tags. `lemma` gives its lemma, which is empty if the model knows
  /// none.
  struct Reading {
    Tags tags;
    /// The next in the list of this word's readings, or `kNoReading`.
    std::uint32_t earlier;
    /// For the caller: the last chunk whose labels had this reading, and where they start.
    std::uint32_t chunk;
    std::uint32_t first_label;
  };
  /// Call these four in order for a word, some tokens apart, so that their cache misses overlap.
  void prefetch_word(std::uint32_t word) const { __builtin_prefetch(&entries_[word]); }
  void prefetch_reading(std::uint32_t word) const;
  void prefetch_texts(std::uint32_t word) const;
  Reading& reading(std::uint32_t word, Tags tags);
  [[nodiscard]] std::string_view lemma(const Reading& own) const {
    return lemmas_[&own - readings_.data()];
  }

 private:
  static constexpr std::uint32_t kNoReading = UINT32_MAX;

  struct Entry {
    Facts facts;
    /// Whether the word was met as a token, and is no contraction.
    bool is_whole_token = false;
    std::uint32_t last_reading = kNoReading;
  };

  void add_parts(std::string_view run, text::Token token);

  const Model* model_;
  Cutter cutter_;
  WordFeatures features_;
  std::string key_;
  base::WordTable runs_;
  std::vector<std::uint32_t> first_parts_{0};
  std::vector<Part> parts_;
  base::WordTable words_;
  base::PageArray<WordRow> rows_;
  std::vector<Entry> entries_;
  std::vector<Reading> readings_;
  base::WordList lemmas_;
};

}  // namespace wordwarp::tagger

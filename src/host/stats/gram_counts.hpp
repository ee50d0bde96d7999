#pragma once

#include <vector>

#include "sort/large_tally.hpp"
#include "stats/lexicon.hpp"
#include "stats/portable/gram_shape.hpp"

namespace wordwarp::stats {

/// A gram starts at each of `size` positions from `begin` on, and all of them end in the document.
struct GramStarts {
  std::uint64_t begin;
  std::uint64_t size;
  std::uint64_t document;
};

/// Writes and reads the keys of a shape.
class GramCode : public GramShape {
 public:
  GramCode(std::size_t words, const Lexicon& lexicon);

  /// `key` must be zero.
  void encode(const std::uint32_t* ids, std::uint64_t document, std::uint64_t* key) const {
    key[0] = document;
    for (std::size_t place = 0; place < n; ++place) {
      const std::size_t shift = shift_of(place);
      key[shift / 64] |= std::uint64_t{ids[place]} << (shift % 64);
      if ((shift % 64) + word_bits > 64) key[(shift / 64) + 1] |= ids[place] >> (64 - (shift % 64));
    }
  }

  /// The same for a key that fits an integer type.
  template <typename Key>
  Key encode(const std::uint32_t* ids, std::uint64_t document) const {
    // The masks tell the compiler that no shift crosses a whole word.
    Key key = ids[0];
    for (std::size_t place = 1; place < n; ++place) key = (key << (word_bits & 63)) | ids[place];
    return (key << (document_bits & 63)) | document;
  }

  /// The one-word keys of all the grams in a run of ids. Each follows from the one before.
  void encode_run(std::span<const std::uint32_t> ids, std::uint64_t document,
                  std::uint64_t* keys) const {
    const std::uint64_t mask = UINT64_MAX >> (64 - (n * word_bits));
    std::uint64_t words = 0;
    for (const std::uint32_t id : ids.first(n - 1)) words = (words << word_bits) | id;
    for (const std::uint32_t id : ids.subspan(n - 1)) {
      words = (words << word_bits) | id;
      *keys++ = ((words & mask) << document_bits) | document;
    }
  }

  [[nodiscard]] std::uint32_t id(const std::uint64_t* key, std::size_t place) const {
    const std::size_t shift = shift_of(place);
    std::uint64_t bits = key[shift / 64] >> (shift % 64);
    if ((shift % 64) + word_bits > 64) bits |= key[(shift / 64) + 1] << (64 - (shift % 64));
    return static_cast<std::uint32_t>(bits & ((std::uint64_t{1} << word_bits) - 1));
  }

 private:
  [[nodiscard]] std::size_t shift_of(std::size_t place) const {
    return document_bits + ((n - 1 - place) * word_bits);
  }
};

/// Some n-grams of an index, numbered in corpus order.
class Grams {
 public:
  Grams(const Lexicon& lexicon, std::size_t n, std::vector<GramStarts> starts);

  [[nodiscard]] const Lexicon& lexicon() const { return *lexicon_; }
  [[nodiscard]] const GramCode& code() const { return code_; }
  [[nodiscard]] std::uint64_t size() const { return before_.back(); }
  /// The positions from the start of the first gram through the start of the last.
  [[nodiscard]] base::Stretch extent() const {
    if (starts_.empty()) return {};
    return {starts_.front().begin, starts_.back().begin + starts_.back().size};
  }

  static constexpr std::size_t kMostRunTokens = 2048;
  /// Gives the grams in short runs that lie in one document. A run's tokens go on to the end of its
  /// last gram.
  using Visitor = std::function<void(base::Stretch tokens, std::uint64_t document)>;
  void visit(base::Stretch wanted, const Visitor& take) const;

  /// The grams whose numbers lie in the stretch.
  [[nodiscard]] Grams part(base::Stretch grams) const;

  /// The job that tallies those grams. Its groups are the documents.
  [[nodiscard]] sort::TallyJob tally_job(base::Stretch grams) const;
  /// The stream refers to this object and to the context.
  [[nodiscard]] sort::KeyStream as_keys(const Context& context) const;

 private:
  [[nodiscard]] std::size_t holder_of(std::uint64_t gram) const;
  [[nodiscard]] base::PageArray<std::uint64_t> keys_of(base::Stretch grams,
                                                       const Context& context) const;

  const Lexicon* lexicon_;
  GramCode code_;
  std::vector<GramStarts> starts_;
  std::vector<std::uint64_t> before_;
};

}  // namespace wordwarp::stats

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sort/large_tally.hpp"
#include "stats/lexicon.hpp"

namespace wordwarp::stats {

/// Grams start at each of so many positions, and all end within the document.
struct GramStarts {
  std::uint64_t begin;
  std::uint64_t size;
  std::uint64_t document;
};

/// A gram's ids above its document's number, as a key to tally. Keys sort as the words do.
class GramCode {
 public:
  GramCode(std::size_t n, const Lexicon& lexicon, std::uint64_t documents);

  [[nodiscard]] std::size_t n() const { return n_; }
  [[nodiscard]] const sort::KeyShape& shape() const { return shape_; }

  /// Writes a key for each gram of the ids. `keys` must be zero.
  void encode(std::span<const std::uint32_t> ids, std::uint64_t document,
              std::uint64_t* keys) const;

  [[nodiscard]] std::uint32_t id(const std::uint64_t* key, std::size_t place) const {
    const std::size_t shift = shift_of(place);
    std::uint64_t bits = key[shift / 64] >> (shift % 64);
    if ((shift % 64) + id_bits_ > 64) bits |= key[(shift / 64) + 1] << (64 - (shift % 64));
    return static_cast<std::uint32_t>(bits & ((std::uint64_t{1} << id_bits_) - 1));
  }

 private:
  [[nodiscard]] std::size_t shift_of(std::size_t place) const {
    return document_bits_ + ((n_ - 1 - place) * id_bits_);
  }

  std::size_t n_;
  std::size_t id_bits_;
  std::size_t document_bits_;
  sort::KeyShape shape_;
};

/// Gives the records of `sort::tally` for all the grams, with documents for groups.
/// It takes three quarters of the options' memory. A GPU that fails makes it start again, which it
/// tells by calling `make_sink` again. Returns the name of the back end.
std::string count_grams(const Lexicon& lexicon, const GramCode& code,
                        std::span<const GramStarts> starts, const ListOptions& options,
                        const Context& context, const std::function<sort::TallySink()>& make_sink);

}  // namespace wordwarp::stats

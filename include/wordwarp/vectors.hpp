#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/output_file.hpp"

namespace wordwarp {

namespace vectors {
struct Table;
}

enum class VectorFormat : std::uint8_t {
  kWord2vecBinary,
  kWord2vecText,
  /// fastText's `.bin`, the only one of these formats that keeps subwords.
  kFastText,
  /// word2vec's text with no header.
  kGlove,
  /// This and `kProjector` hold only the numbers, and cannot be loaded; see `Vectors::save_words`.
  kNumpy,
  /// TensorBoard's tab-separated rows.
  kProjector,
};

/// word2vec.c's name for a line's end, which it counts and stores as a word.
inline constexpr std::string_view kEndOfSentence = "</s>";

struct LoadOptions {
  /// The most words to read, from the start of the file. 0 reads all.
  std::uint64_t limit = 0;
  /// The encoding of the words, as ICU names it. By default their bytes are kept as they are.
  std::string encoding;
  /// Keeps a fastText model's output matrix, for training on from it.
  bool keep_output = false;
};

/// fastText's n-grams: their lengths in code points, and how many rows they are hashed into.
struct SubwordOptions {
  int shortest = 3;
  int longest = 6;
  std::uint32_t buckets = 2'000'000;
};

struct Neighbour {
  std::size_t id = 0;
  float cosine = 0;
};

/// Words and their vectors. Immutable; copies share the data.
class Vectors {
 public:
  /// Reads a file of vectors, whose format it tells by content, or throws `InputError`. The file
  /// may be compressed, or alone in an archive. Of rows with the same word the first is kept, with
  /// a warning.
  static Vectors load(const std::string& path, const LoadOptions& options = {},
                      const Context& context = {});
  /// Writes the vectors in that format. The caller commits the file.
  void save(OutputFile& file, VectorFormat format, const Context& context = {}) const;
  /// Writes each row's word as a line of UTF-8, never a blank one, to go with a format that holds
  /// only numbers. What cannot stand in a line becomes U+FFFD.
  void save_words(OutputFile& file) const;

  /// The number of words. Their ids run from 0.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t dim() const;
  [[nodiscard]] std::string_view word(std::size_t id) const;
  [[nodiscard]] std::span<const float> row(std::size_t id) const;
  /// The distance in floats from one row's start to the next. All rows lie in one array.
  [[nodiscard]] std::size_t stride() const;
  /// Each word's count in the text that the vectors were trained on; empty if the file did not say.
  [[nodiscard]] std::span<const std::uint64_t> counts() const;
  [[nodiscard]] bool has_subwords() const;
  /// The id of exactly this spelling.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view word) const;
  /// Returns the word's row. For a word with no row it returns the mean of its n-grams if there are
  /// subwords, and otherwise nothing. N-grams that training never met count as zeros.
  [[nodiscard]] std::optional<std::vector<float>> vector(std::string_view word) const;

  /// Returns the `count` other words with the highest cosine, nearest first. neighbours.hpp has
  /// more searches.
  [[nodiscard]] std::vector<Neighbour> nearest(std::size_t id, std::size_t count) const;

  /// Returns a copy with `kEndOfSentence` as the first word, which word2vec.c's tools expect.
  [[nodiscard]] Vectors with_end_marker() const;

  /// For the library's own use.
  [[nodiscard]] const vectors::Table& table() const { return *table_; }
  explicit Vectors(std::shared_ptr<const vectors::Table> table) : table_(std::move(table)) {}

 private:
  std::shared_ptr<const vectors::Table> table_;
};

}  // namespace wordwarp

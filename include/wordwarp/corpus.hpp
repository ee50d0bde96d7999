#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "wordwarp/context.hpp"
#include "wordwarp/output_file.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp {

namespace corpus {
class Draft;
struct CorpusData;
struct Vocabulary;
}  // namespace corpus

struct CorpusOptions {
  TextOptions text;
  /// Rarer words are left out.
  std::uint64_t min_count = 5;
  /// Word ids past this many bytes go to a temporary file.
  std::uint64_t memory_bytes = std::uint64_t{128} << 20;
  /// Only so many of the most frequent words are kept; 0 keeps all.
  std::uint64_t max_vocabulary = 0;
  /// A file of `word count` lines, whose words and counts are used in place of the text's.
  std::string vocabulary_file;
  /// For the library's own use: `Checkpoint::corpus_options` sets it. These words are all kept, and
  /// their counts are added to the text's.
  std::shared_ptr<const corpus::Vocabulary> known;
  /// What stands for each token of annotated text.
  Layer layer = Layer::kWord;
  /// With a checkpoint's options: its words and counts stay as they are, and other words are
  /// dropped.
  bool fixed_vocabulary = false;
};

/// Text as a vocabulary and a stream of word ids. Immutable; copies share the data.
class Corpus {
 public:
  /// Reads files, folders, archives and pipes; "-" is standard input.
  static Corpus read(std::span<const std::string> paths, const CorpusOptions& options = {},
                     const Context& context = {});

  /// Ids run from the most frequent word to the least. Ties are in byte order.
  [[nodiscard]] std::size_t vocabulary_size() const;
  [[nodiscard]] std::string_view word(std::size_t id) const;
  [[nodiscard]] std::uint64_t count(std::size_t id) const;

  /// Every token read, and those whose word reached `min_count`.
  [[nodiscard]] std::uint64_t tokens() const;
  [[nodiscard]] std::uint64_t tokens_in_vocabulary() const;
  /// Those that hold a word of the vocabulary.
  [[nodiscard]] std::uint64_t sentences() const;
  /// The same over all the ranks of a cluster, each of which must ask.
  [[nodiscard]] std::uint64_t count_sentences(const Context& context) const;
  /// The size of the text as UTF-8.
  [[nodiscard]] std::uint64_t text_bytes() const;

  /// Writes `word count` lines. The caller commits the file.
  void save_vocabulary(OutputFile& file) const;

  /// For the library's own use.
  [[nodiscard]] const corpus::CorpusData& data() const { return *data_; }
  explicit Corpus(std::shared_ptr<const corpus::CorpusData> data) : data_(std::move(data)) {}

 private:
  std::shared_ptr<const corpus::CorpusData> data_;
};

/// Makes a corpus of tokens that the caller has cut. They are taken as they are, spaces included.
class CorpusBuilder {
 public:
  explicit CorpusBuilder(const CorpusOptions& options = {}, const Context& context = {});
  CorpusBuilder(const CorpusBuilder&) = delete;
  CorpusBuilder& operator=(const CorpusBuilder&) = delete;
  ~CorpusBuilder();

  /// The tokens are UTF-8.
  void add_sentence(std::span<const std::string_view> tokens);
  Corpus finish() &&;

 private:
  CorpusOptions options_;
  Context context_;
  std::unique_ptr<corpus::Draft> draft_;
};

}  // namespace wordwarp

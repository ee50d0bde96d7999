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
  /// Words that occur fewer times than this are left out.
  std::uint64_t min_count = 5;
  /// The id stream stays in memory up to this many bytes, and beyond that goes to a temporary file.
  std::uint64_t memory_bytes = std::uint64_t{128} << 20;
  /// The most words to keep, the most frequent first. 0 keeps all.
  std::uint64_t max_vocabulary = 0;
  /// A file of `word count` lines, whose words and counts are used in place of the text's.
  std::string vocabulary_file;
  /// For the library's own use: `Checkpoint::corpus_options` sets it. These words are all kept, and
  /// their counts are added to the text's.
  std::shared_ptr<const corpus::Vocabulary> known;
  /// The layer of annotated text whose values are taken as the words.
  Layer layer = Layer::kWord;
  /// For options from `Checkpoint::corpus_options`: the checkpoint's words and counts stay as they
  /// are, and other words are dropped.
  bool fixed_vocabulary = false;
};

/// Text as a vocabulary and a stream of word ids. Immutable; copies share the data.
class Corpus {
 public:
  /// Reads files, folders, archives and pipes; "-" is standard input. Throws `InputError` if they
  /// cannot be read, or give no word for the vocabulary.
  static Corpus read(std::span<const std::string> paths, const CorpusOptions& options = {},
                     const Context& context = {});

  /// The number of words. Their ids run from 0, the most frequent word first, with ties in byte
  /// order.
  [[nodiscard]] std::size_t vocabulary_size() const;
  [[nodiscard]] std::string_view word(std::size_t id) const;
  /// How often the word with that id occurs.
  [[nodiscard]] std::uint64_t count(std::size_t id) const;

  /// The number of tokens read, including those of words that were left out.
  [[nodiscard]] std::uint64_t tokens() const;
  /// The number of tokens whose word is in the vocabulary, which is the length of the id stream.
  [[nodiscard]] std::uint64_t tokens_in_vocabulary() const;
  /// The number of sentences that hold a word of the vocabulary. In a cluster, use
  /// `count_sentences`.
  [[nodiscard]] std::uint64_t sentences() const;
  /// As `sentences`, over all the ranks of a cluster. Every rank must call it.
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

/// Makes a corpus of text that the caller has tokenised. Tokens are taken as they are, spaces
/// included.
class CorpusBuilder {
 public:
  explicit CorpusBuilder(const CorpusOptions& options = {}, const Context& context = {});
  CorpusBuilder(const CorpusBuilder&) = delete;
  CorpusBuilder& operator=(const CorpusBuilder&) = delete;
  ~CorpusBuilder();

  /// Appends a sentence. Its tokens must be UTF-8.
  void add_sentence(std::span<const std::string_view> tokens);
  /// Chooses the vocabulary and returns the corpus. Throws `InputError` if a token is not UTF-8, or
  /// no word is left.
  Corpus finish() &&;

 private:
  CorpusOptions options_;
  Context context_;
  std::unique_ptr<corpus::Draft> draft_;
};

}  // namespace wordwarp

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/output_file.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp {

namespace concord {
class IndexData;
}

struct IndexOptions {
  TextOptions text{.tokenization = Tokenization::kWords, .sentences = SentenceUnit::kParagraph};
  /// For all but the dictionary of distinct spellings. The rest goes to temporary files.
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  /// A CSV table with a row for each document. A metadata.csv in a corpus's folder is read anyway.
  std::string metadata;
};

struct CacheOptions {
  /// Empty means wordwarp/indexes in $XDG_CACHE_HOME, or else in ~/.cache.
  std::string directory;
  /// The indexes that were used least recently are removed to stay under this.
  std::uint64_t max_bytes = std::uint64_t{8} << 30;
};

/// A corpus made ready for searching, with its whole text. Immutable; copies share the mapping.
class Index {
 public:
  /// Paths are as for `Corpus::read`. The caller commits the file.
  static void build(std::span<const std::string> paths, OutputFile& file,
                    const IndexOptions& options = {}, const Context& context = {});
  /// Takes constant time, and so cannot notice all damage; `verify` does.
  static Index open(const std::string& path);
  /// Whether the file is in one of the project's own formats, and so is no text.
  static bool is_index(const std::string& path);
  /// From the cache, where it is built if a file or an option has changed. Safe among processes.
  static Index open_cached(std::span<const std::string> paths, const IndexOptions& options = {},
                           const CacheOptions& cache = {}, const Context& context = {});

  void verify(const Context& context = {}) const;

  [[nodiscard]] std::uint64_t tokens() const;
  /// Distinct words, without regard to case.
  [[nodiscard]] std::uint64_t vocabulary_size() const;
  [[nodiscard]] std::uint64_t documents() const;
  [[nodiscard]] std::uint64_t file_bytes() const;
  /// How its text was cut into words.
  [[nodiscard]] TextOptions text_options() const;
  [[nodiscard]] std::vector<Layer> layers() const;
  /// The names of the documents' metadata, "document" first.
  [[nodiscard]] std::vector<std::string> fields() const;

  /// For the library's own use.
  [[nodiscard]] const concord::IndexData& data() const { return *data_; }

 private:
  explicit Index(std::shared_ptr<const concord::IndexData> data) : data_(std::move(data)) {}
  std::shared_ptr<const concord::IndexData> data_;
};

}  // namespace wordwarp

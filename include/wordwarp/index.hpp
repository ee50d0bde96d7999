#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"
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
  /// Such as "{author}_{title}_{year}", for fields from the files' names. A table overrules them.
  std::string name_pattern;
  /// Where a tagger runs.
  Placement placement;
  /// Left out of the names of the documents that start with it.
  std::string common_prefix;
};

struct CacheOptions {
  /// Empty means wordwarp/indexes in $XDG_CACHE_HOME, or else in ~/.cache.
  std::string directory;
  /// The indexes that were used least recently are removed to stay under this.
  std::uint64_t max_bytes = std::uint64_t{8} << 30;
};

/// What all the values of a field are. `kAmbiguous` is for numbers or dates that can be read in two
/// ways, such as 01/02/2005, and that therefore cannot be compared by size.
enum class FieldType : std::uint8_t { kText, kNumber, kDate, kAmbiguous };

struct FieldInfo {
  std::string name;
  FieldType type = FieldType::kText;
};

/// The regions of one name, such as "p" or "u".
struct RegionInfo {
  std::string name;
  std::uint64_t count = 0;
  std::vector<FieldInfo> attributes;
};

/// A corpus made ready for searching, with its whole text. Its contents never change. Copies
/// share the mapping and whatever is on a GPU, and threads may use them at once.
class Index {
 public:
  /// Paths are as for `Corpus::read`. The caller commits the file.
  static void build(std::span<const std::string> paths, OutputFile& file,
                    const IndexOptions& options = {}, const Context& context = {});
  /// Adds documents to the index at `path`, wholly or not at all, in a time that follows the new
  /// text. They are cut into words as the index's own were. An `Index` that is open stays as it is.
  static void append(std::span<const std::string> paths, const std::string& path,
                     const IndexOptions& options = {}, const Context& context = {});
  /// Takes constant time, and so cannot notice all damage; `verify` does.
  static Index open(const std::string& path);
  /// Whether the file is in one of the project's own formats, and so is no text.
  static bool is_index(const std::string& path);
  /// From the cache, where it is built or extended if something has changed. Safe among processes.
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
  /// What taught the tagger that gave its lemmas and tags. It is empty if none did.
  [[nodiscard]] const std::string& tagger_source() const;
  /// One, and one more for each `append`.
  [[nodiscard]] std::uint64_t segments() const;
  /// Those of `layer_names` that `Layer` can name.
  [[nodiscard]] std::vector<Layer> layers() const;
  [[nodiscard]] std::vector<std::string> layer_names() const;
  /// The documents as "doc", the sentences as "s", and then the others. It reads every value.
  [[nodiscard]] std::vector<RegionInfo> regions(const Context& context = {}) const;
  /// The names of the documents' metadata, "document" first.
  [[nodiscard]] std::vector<std::string> fields() const;

  /// Puts the index on the placement's GPUs now, divided among them, or throws `DeviceError`.
  /// A job that runs on a GPU does so by itself. Either way it stays there, and later jobs with the
  /// same cap on memory find it warm. It goes with the last copy, or with `release_gpus`.
  void upload(const Placement& placement = {}, std::optional<std::uint64_t> gpu_memory_bytes = {},
              const Context& context = {}) const;
  void release_gpus() const;
  /// What it holds of GPUs' memory, with its room for work. It is 0 when it is on none.
  [[nodiscard]] std::uint64_t gpu_bytes() const;

  /// Whether both were opened from one file, which was not added to in between.
  [[nodiscard]] bool is_same_file_as(const Index& other) const;

  /// For the library's own use.
  [[nodiscard]] const concord::IndexData& data() const { return *data_; }

 private:
  explicit Index(std::shared_ptr<const concord::IndexData> data) : data_(std::move(data)) {}
  std::shared_ptr<const concord::IndexData> data_;
};

}  // namespace wordwarp

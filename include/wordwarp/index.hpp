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
  /// The memory budget of indexing, not counting the dictionary of distinct spellings. Data beyond
  /// it goes to temporary files.
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  /// The path of a CSV table with a row of fields for each document. A metadata.csv in a corpus's
  /// folder is read anyway.
  std::string metadata;
  /// A pattern that takes fields from the files' names, such as "{author}_{title}_{year}". A
  /// metadata table overrules those fields.
  std::string name_pattern;
  /// Where a tagger runs.
  Placement placement;
  /// A prefix to remove from the names of the documents that start with it.
  std::string common_prefix;
};

/// Where `Index::open_cached` keeps its indexes, and how much room they may take.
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
  /// Indexes the text under `paths`, which are as for `Corpus::read`. The caller commits the file.
  static void build(std::span<const std::string> paths, OutputFile& file,
                    const IndexOptions& options = {}, const Context& context = {});
  /// Adds documents to the index at `path`, wholly or not at all, in a time proportional to the new
  /// text. They are tokenised as the index's own were. An `Index` that is already open does not see
  /// them.
  static void append(std::span<const std::string> paths, const std::string& path,
                     const IndexOptions& options = {}, const Context& context = {});
  /// Maps an index file, and throws `InputError` if it is none. Opening takes constant time, and so
  /// cannot notice all damage; `verify` does.
  static Index open(const std::string& path);
  /// Whether the file is a container, and so is no text. It is also true of checkpoints, triple
  /// stores and taggers.
  static bool is_index(const std::string& path);
  /// Opens the cached index of `paths`, after building or extending it if the files or options have
  /// changed. Several processes may call it at once.
  static Index open_cached(std::span<const std::string> paths, const IndexOptions& options = {},
                           const CacheOptions& cache = {}, const Context& context = {});

  /// Checks every byte against its checksum, and throws `InputError` at any damage.
  void verify(const Context& context = {}) const;

  [[nodiscard]] std::uint64_t tokens() const;
  /// The number of distinct words, without regard to case.
  [[nodiscard]] std::uint64_t vocabulary_size() const;
  [[nodiscard]] std::uint64_t documents() const;
  [[nodiscard]] std::uint64_t file_bytes() const;
  /// The options that the index's text was tokenised with.
  [[nodiscard]] TextOptions text_options() const;
  /// The `Tagger::source` of the tagger that gave the index its lemmas and tags. It is empty if no
  /// tagger did.
  [[nodiscard]] const std::string& tagger_source() const;
  /// The number of segments. `build` and each `append` write one, or in a cluster one for each
  /// rank.
  [[nodiscard]] std::uint64_t segments() const;
  /// The index's layers, as far as the enum `Layer` can name them.
  [[nodiscard]] std::vector<Layer> layers() const;
  /// The names of all the index's layers.
  [[nodiscard]] std::vector<std::string> layer_names() const;
  /// Describes each kind of region: the documents as "doc", the sentences as "s", and then the
  /// others. It reads every attribute value to find the types.
  [[nodiscard]] std::vector<RegionInfo> regions(const Context& context = {}) const;
  /// The names of the documents' fields, "document" first.
  [[nodiscard]] std::vector<std::string> fields() const;

  /// Puts the index on the placement's GPUs now, divided among them, or throws `DeviceError`. A job
  /// that runs on a GPU uploads it unasked. Either way the index stays there for later jobs with
  /// the same cap on memory, until `release_gpus` or until its last copy is destroyed.
  void upload(const Placement& placement = {}, std::optional<std::uint64_t> gpu_memory_bytes = {},
              const Context& context = {}) const;
  /// Frees the GPU memory that the index holds.
  void release_gpus() const;
  /// The GPU memory that the index holds, including its workspace. It is 0 when the index is on no
  /// GPU.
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

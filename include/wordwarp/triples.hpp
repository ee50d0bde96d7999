#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/output_file.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp {

namespace triples {
class StoreFile;
}

enum class TripleFormat : std::uint8_t {
  kAuto,  ///< File by file, from its name and its first lines.
  kNTriples,
  kTurtle,
  kTsv,
};

struct StoreOptions {
  TripleFormat format = TripleFormat::kAuto;
  /// The files' encoding, named as for `TextOptions::encoding`.
  std::string encoding;
  /// The memory budget of a load, not counting the distinct terms. Data beyond it goes to temporary
  /// files.
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;
  /// Sorts on the CPU as well as on a GPU, and throws unless both give the same bytes.
  bool compare = false;
};

/// Which triples to derive from word vectors.
struct VectorFacts {
  /// The number of triples `:word :similar :other` for each word.
  std::size_t neighbours = 10;
  /// Neighbours with a lower cosine are left out.
  double min_cosine = 0;
  /// The number of clusters; by default there is one for every 50 words. Each word gets
  /// `:word :member :cluster_X`, X being its cluster's first word.
  std::optional<std::uint64_t> clusters;
  std::uint64_t seed = 1;
};

struct LoadSummary {
  /// The number of triples read.
  std::uint64_t read = 0;
  /// The number of distinct triples that were new to the store.
  std::uint64_t added = 0;
  /// The back end that sorted: "cpu", "cuda" or "cuda-emulated".
  std::string backend;
  double read_seconds = 0;
  double dictionary_seconds = 0;
  double sort_seconds = 0;
  double write_seconds = 0;
  /// The time of the CPU's sort. It is set only with `StoreOptions::compare`, if a GPU sorted too.
  std::optional<double> cpu_sort_seconds;
};

/// How a query's results are written. `kTsv` and `kJson` are the W3C's formats for SPARQL results.
enum class ResultFormat : std::uint8_t { kText, kTsv, kJson };

/// Which way `TripleStore::subgraph` follows triples: `kOut` is from subject to object.
enum class Direction : std::uint8_t { kBoth, kOut, kIn };

struct ChatScriptSummary {
  std::uint64_t concepts = 0;
  /// The number of facts written, including those that the concepts stand for.
  std::uint64_t facts = 0;
  /// The number of triples left out for a term that ChatScript might not take for a plain word.
  std::uint64_t skipped = 0;
};

/// A set of RDF triples in one file. Immutable; copies share the mapping.
///
/// With a cluster's context, `load`, `query` and `subgraph` are one job of all the ranks. Each
/// sorts and reads only the predicates that hash to it, and only rank 0's sink is called.
class TripleStore {
 public:
  /// Reads triples into the file `store`, which it makes or adds to, wholly or not at all. Paths
  /// are as for `Corpus::read`.
  static LoadSummary load(std::span<const std::string> paths, const std::string& store,
                          const StoreOptions& options = {}, const Context& context = {});
  /// The same for triples that are derived from word vectors. Throws `UsageError` if `facts` asks
  /// for neither neighbours nor clusters.
  static LoadSummary load(const Vectors& vectors, const VectorFacts& facts,
                          const std::string& store, const StoreOptions& options = {},
                          const Context& context = {});
  /// Maps a store, and throws `InputError` if the file is none. Opening takes constant time, and so
  /// cannot notice all damage; `verify` does.
  static TripleStore open(const std::string& path);
  /// Checks every byte against its checksum, and throws `InputError` at any damage.
  void verify(const Context& context = {}) const;

  /// The number of triples.
  [[nodiscard]] std::uint64_t size() const;
  /// The number of distinct terms.
  [[nodiscard]] std::uint64_t terms() const;
  [[nodiscard]] std::uint64_t predicates() const;
  [[nodiscard]] std::uint64_t file_bytes() const;
  /// The bytes of the file that hold the terms' text and offsets.
  [[nodiscard]] std::uint64_t dictionary_bytes() const;

  // NOLINTBEGIN(modernize-use-nodiscard): these write, and the counts are for those who want them.

  /// Runs a SELECT or an ASK, in the subset of SPARQL that docs/gpu_triples.md describes, and
  /// writes the results. Returns the number of rows, which for an ASK is 1 or 0.
  std::uint64_t query(const std::string& sparql, ResultFormat format, const TextSink& sink,
                      const Context& context = {}) const;
  /// Writes as N-Triples the triples on paths of up to `hops` steps from `node`, which is a word,
  /// an IRI or a term. No path goes through a literal. Returns the number of triples.
  std::uint64_t subgraph(const std::string& node, std::uint64_t hops, Direction direction,
                         const TextSink& sink, const Context& context = {}) const;

  /// Writes the whole store as N-Triples.
  void write_ntriples(const TextSink& sink, const Context& context = {}) const;
  /// Writes the store as ChatScript's concepts and facts.
  ChatScriptSummary write_chatscript(const TextSink& sink, const Context& context = {}) const;
  // NOLINTEND(modernize-use-nodiscard)

 private:
  explicit TripleStore(std::shared_ptr<const triples::StoreFile> file) : file_(std::move(file)) {}
  std::shared_ptr<const triples::StoreFile> file_;
};

}  // namespace wordwarp

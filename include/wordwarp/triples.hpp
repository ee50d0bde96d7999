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
  /// As `TextOptions::encoding`.
  std::string encoding;
  /// For all but the distinct terms. The rest goes to temporary files.
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;
  /// Sorts on the CPU as well as on a GPU, and throws unless both give the same bytes.
  bool compare = false;
};

struct VectorFacts {
  /// For each word, so many triples `:word :similar :other`.
  std::size_t neighbours = 10;
  double min_cosine = 0;
  /// Each word gets `:word :member :cluster_X`, X being its cluster's first word. By default there
  /// is one for 50 words.
  std::optional<std::uint64_t> clusters;
  std::uint64_t seed = 1;
};

struct LoadSummary {
  std::uint64_t read = 0;
  /// Those of them that the store lacked, each once.
  std::uint64_t added = 0;
  /// "cpu", "cuda" or "cuda-emulated".
  std::string backend;
  double read_seconds = 0;
  double dictionary_seconds = 0;
  double sort_seconds = 0;
  double write_seconds = 0;
  /// With `compare`, if a GPU sorted too.
  std::optional<double> cpu_sort_seconds;
};

/// The last two are the W3C's forms.
enum class ResultFormat : std::uint8_t { kText, kTsv, kJson };

enum class Direction : std::uint8_t { kBoth, kOut, kIn };

struct ChatScriptSummary {
  std::uint64_t concepts = 0;
  /// Those of concepts included.
  std::uint64_t facts = 0;
  /// Triples with a term that ChatScript might not take for a plain word.
  std::uint64_t skipped = 0;
};

/// A set of RDF triples in one file. Immutable; copies share the mapping.
///
/// With a cluster's context, `load`, `query` and `subgraph` are one job of all the ranks. Each
/// sorts and reads only the predicates that hash to it, and only rank 0's sink is called.
class TripleStore {
 public:
  /// Makes the store, or adds to it: wholly, or not at all. Paths are as for `Corpus::read`.
  static LoadSummary load(std::span<const std::string> paths, const std::string& store,
                          const StoreOptions& options = {}, const Context& context = {});
  static LoadSummary load(const Vectors& vectors, const VectorFacts& facts,
                          const std::string& store, const StoreOptions& options = {},
                          const Context& context = {});
  /// Takes constant time, and so cannot notice all damage; `verify` does.
  static TripleStore open(const std::string& path);
  void verify(const Context& context = {}) const;

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] std::uint64_t terms() const;
  [[nodiscard]] std::uint64_t predicates() const;
  [[nodiscard]] std::uint64_t file_bytes() const;
  [[nodiscard]] std::uint64_t dictionary_bytes() const;

  // NOLINTBEGIN(modernize-use-nodiscard): these write, and the counts are for those who want them.

  /// SPARQL's SELECT and ASK, as far as docs/gpu_triples.md says. Returns the number of rows, which
  /// for an ASK is 1 or 0.
  std::uint64_t query(const std::string& sparql, ResultFormat format, const TextSink& sink,
                      const Context& context = {}) const;
  /// As N-Triples, those on paths of up to `hops` steps from a word, an IRI or a term. No path goes
  /// through a literal. Returns their number.
  std::uint64_t subgraph(const std::string& node, std::uint64_t hops, Direction direction,
                         const TextSink& sink, const Context& context = {}) const;

  void write_ntriples(const TextSink& sink, const Context& context = {}) const;
  ChatScriptSummary write_chatscript(const TextSink& sink, const Context& context = {}) const;
  // NOLINTEND(modernize-use-nodiscard)

 private:
  explicit TripleStore(std::shared_ptr<const triples::StoreFile> file) : file_(std::move(file)) {}
  std::shared_ptr<const triples::StoreFile> file_;
};

}  // namespace wordwarp

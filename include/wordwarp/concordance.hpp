#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/index.hpp"
#include "wordwarp/output_file.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp {

namespace concord {
struct Result;
}

/// Tokens from a hit: -1 is the last before it, and 1 the first after.
struct Span {
  int first = -3;
  int last = 3;

  /// Such as "L3-R3", "R1-R2", "L1" or "5".
  static Span parse(const std::string& text);
  /// Throws if it is backwards, or reaches past 1,000.
  void check() const;
};

struct Query {
  /// A word or a phrase, or several with `|` between them. `*` is any characters of a word and `?`
  /// is one. A backslash makes any of the three stand for itself.
  std::string words;
  bool case_sensitive = false;
  bool ignore_accents = false;
  /// Where `words` are looked for.
  Layer layer = Layer::kWord;
  /// In place of all the above, such as `[lemma="go"] []{0,2} "home" within s`.
  std::string cql;
  /// From each start, as in CWB, the shortest match is the hit unless this is set.
  bool longest_match = false;
  /// Only in the documents and regions that fit a filter, such as `year >= 1900 & u_who != "A"`.
  std::string where;
  /// CQL or, if it has no quotes or brackets, words. Only hits with it in the span are kept.
  std::string with;
  Span span;
  /// In place of `layer`: any of `Index::layer_names`, or `lc` or `lemma_lc` for lower case.
  std::string layer_name;
  /// The opposite of `with`.
  std::string without;
  /// A region such as "s", which neither a match nor its span may leave.
  std::string within;
};

/// Throws if the query is past a limit, with no need for an index. Other faults wait for the
/// search, whose message can say what the corpus has.
void check(const Query& query);

/// CQL for a token that is any of the words.
std::string cql_for_any(std::span<const std::string> words, Layer layer = Layer::kWord,
                        bool case_sensitive = false);
/// The same on a layer of any name.
std::string cql_for_any_on(const std::string& layer, std::span<const std::string> words,
                           bool case_sensitive = false);

/// The word, and then its nearest neighbours of those that the corpus has on that layer.
std::vector<std::string> near_words(const Index& index, const Vectors& vectors,
                                    std::string_view word, std::size_t neighbours = 10,
                                    Layer layer = Layer::kWord);

enum class SortAlgorithm : std::uint8_t { kRadix, kOddEven };

/// Which lines, in what order. Every algorithm and back end gives the same.
struct Ordering {
  /// Such as "R1-R10", "L1,L2:desc,N", "R1:freq", "doc", "sense" or "random"; a field or a layer,
  /// as in "year:desc" and "R1.pos". Ties keep corpus order.
  std::string keys;
  /// Whose alphabet; empty is ICU's root locale.
  std::string locale;
  /// Take this many hits at random, before sorting.
  std::optional<std::uint64_t> sample;
  std::uint64_t seed = 1;
  /// Keep this many lines, after sorting.
  std::optional<std::uint64_t> limit;
  SortAlgorithm algorithm = SortAlgorithm::kRadix;
  Placement placement;
  /// Caps what is used of a GPU's memory. Larger jobs are done in pieces.
  std::optional<std::uint64_t> gpu_memory_bytes;
  /// For "sense": lines are put into so many groups by the vectors of the words around them.
  std::optional<Vectors> vectors;
  int senses = 4;
  /// Fields, attributes of regions and layers, each of which adds a column to a search's lines.
  std::vector<std::string> shown;
};

/// Throws what a search would for bad keys, locale or devices, with no need for an index.
void check(const Ordering& ordering);

/// `kSvg` is a chart, which only a list has.
enum class LineFormat : std::uint8_t { kText, kTsv, kCsv, kJsonl, kHtml, kXlsx, kSvg };

struct LineStyle {
  LineFormat format = LineFormat::kTsv;
  /// Words on each side, up to 1,000.
  int context = 10;
  /// For text: escape codes mark the node and the keys, and contexts are cropped to this width.
  bool colour = false;
  std::optional<int> columns;
};

/// Throws if lines cannot be written so.
void check(const LineStyle& style);

/// How to read a concordance that another tool exported.
struct LinesFileOptions {
  TextOptions text{.tokenization = Tokenization::kWords};
  /// The left, node and right columns, from 1. Empty finds them by the header or their contents.
  std::vector<std::size_t> columns;
  /// By default a first row is a header if it names those columns.
  std::optional<bool> has_header;
};

/// Lines in their final order. Immutable; copies share the data.
class Concordance {
 public:
  /// To choose where it runs, search with a limit of 0 and ask for the `hits`.
  static std::uint64_t count(const Index& index, const Query& query, const Context& context = {});
  static Concordance search(const Index& index, const Query& query, const Ordering& ordering = {},
                            const Context& context = {});
  static Concordance sort_file(const std::string& path, const LinesFileOptions& options,
                               const Ordering& ordering, const Context& context = {});

  [[nodiscard]] std::uint64_t lines() const;
  /// Before the sample and the limit.
  [[nodiscard]] std::uint64_t hits() const;
  /// For two searches of one index, or two sorts of one file.
  [[nodiscard]] bool has_same_lines_as(const Concordance& other) const;

  /// "cpu", "cuda" or "cuda-emulated".
  [[nodiscard]] const std::string& backend() const;
  [[nodiscard]] const Execution& execution() const;
  /// On a GPU these include the transfers.
  [[nodiscard]] double search_seconds() const;
  [[nodiscard]] double sort_seconds() const;

  /// As `write` names them.
  [[nodiscard]] const std::vector<std::string>& columns() const;
  /// Gives the cells of some lines in turn, as TSV would have them. They last for the call.
  void for_each_row(std::uint64_t first, std::uint64_t count, const LineStyle& style,
                    const std::function<void(std::span<const std::string_view>)>& visit) const;

  /// The caller commits the file.
  void write(OutputFile& file, const LineStyle& style = {}, const Context& context = {}) const;
  void write(const TextSink& sink, const LineStyle& style = {}, const Context& context = {}) const;

  /// For the library's own use.
  [[nodiscard]] const concord::Result& data() const { return *result_; }
  explicit Concordance(std::shared_ptr<const concord::Result> result)
      : result_(std::move(result)) {}

 private:
  std::shared_ptr<const concord::Result> result_;
};

}  // namespace wordwarp

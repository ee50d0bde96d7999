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

/// A range of tokens around a hit, both ends included. -1 is the last token before the hit, and 1
/// the first after it.
struct Span {
  int first = -3;
  int last = 3;

  /// Parses a span such as "L3-R3", "R1-R2", "L1" or "5", which means "L5-R5". Throws `UsageError`
  /// for anything else.
  static Span parse(const std::string& text);
  /// Throws `UsageError` if the span is backwards, or reaches more than 1,000 tokens from the hit.
  void check() const;
};

/// What to search for, as plain `words` or as `cql`, and which of the hits to keep.
struct Query {
  /// A word or a phrase, or several with `|` between them. `*` is any characters of a word and `?`
  /// is one. A backslash makes any of the three stand for itself.
  std::string words;
  bool case_sensitive = false;
  bool ignore_accents = false;
  /// The layer on which `words` are looked for.
  Layer layer = Layer::kWord;
  /// A CQL query, such as `[lemma="go"] []{0,2} "home" within s`. It takes the place of all the
  /// fields above.
  std::string cql;
  /// Of the matches that start at one token, the hit is the shortest, as in CWB. This makes it the
  /// longest.
  bool longest_match = false;
  /// A filter on the documents and regions to search, such as `year >= 1900 & u_who != "A"`.
  std::string where;
  /// Keeps only the hits that have a match of this within `span`. It is read as CQL if it has
  /// quotes or brackets, and otherwise as `words` is.
  std::string with;
  /// Where around a hit `with` and `without` are looked for.
  Span span;
  /// Names a layer in place of `layer`: any of `Index::layer_names`, or `lc` or `lemma_lc` for
  /// lower case.
  std::string layer_name;
  /// Drops the hits that have a match of this within `span`. It is written as `with` is.
  std::string without;
  /// A region such as "s", which neither a match nor its span may leave.
  std::string within;
};

/// Throws `UsageError` if the query is too long, is nested too deeply or is not UTF-8. It needs no
/// index. Other faults wait for the search, whose message can say what the corpus has.
void check(const Query& query);

/// Returns CQL that matches one token which is any of the words.
std::string cql_for_any(std::span<const std::string> words, Layer layer = Layer::kWord,
                        bool case_sensitive = false);
/// As `cql_for_any`, for a layer that is given by name.
std::string cql_for_any_on(const std::string& layer, std::span<const std::string> words,
                           bool case_sensitive = false);

/// Returns the word, and then up to `neighbours` of its nearest neighbours among the words that the
/// corpus has on `layer`. Throws `UsageError` if the word has no vector.
std::vector<std::string> near_words(const Index& index, const Vectors& vectors,
                                    std::string_view word, std::size_t neighbours = 10,
                                    Layer layer = Layer::kWord);

enum class SortAlgorithm : std::uint8_t { kRadix, kOddEven };

/// Which lines a concordance keeps, and in what order. Every algorithm and back end gives the same
/// lines.
struct Ordering {
  /// The sort keys, such as "R1-R10", "L1,L2:desc,N", "R1:freq", "doc", "sense" or "random". A key
  /// may name a field or a layer, as in "year:desc" and "R1.pos". Ties keep corpus order.
  std::string keys;
  /// The locale whose alphabetical order is used, such as "pt_BR". Empty is ICU's root locale.
  std::string locale;
  /// Take this many hits at random, before sorting.
  std::optional<std::uint64_t> sample;
  std::uint64_t seed = 1;
  /// Keep this many lines, after sorting.
  std::optional<std::uint64_t> limit;
  SortAlgorithm algorithm = SortAlgorithm::kRadix;
  Placement placement;
  /// The most memory to use on each GPU. Larger jobs are done in parts.
  std::optional<std::uint64_t> gpu_memory_bytes;
  /// For the key "sense", lines are put into `senses` groups by the vectors of the words around
  /// them.
  std::optional<Vectors> vectors;
  int senses = 4;
  /// Fields, attributes of regions and layers, each of which adds a column to a search's lines.
  std::vector<std::string> shown;
};

/// Throws what a search would for bad keys, a bad locale or bad devices. It needs no index.
void check(const Ordering& ordering);

/// The output formats of concordances and lists. `kSvg` is a chart, which only a list has.
enum class LineFormat : std::uint8_t { kText, kTsv, kCsv, kJsonl, kHtml, kXlsx, kSvg };

/// How a concordance's lines are written.
struct LineStyle {
  LineFormat format = LineFormat::kTsv;
  /// The number of words to show on each side of the node, up to 1,000.
  int context = 10;
  /// For `kText`: terminal escape codes mark the node and the sort keys.
  bool colour = false;
  /// For `kText`: contexts are cropped to fit a terminal of this width.
  std::optional<int> columns;
};

/// Throws `UsageError` if the format is `kSvg`, or `context` is out of range.
void check(const LineStyle& style);

/// How to read a concordance that another tool exported.
struct LinesFileOptions {
  TextOptions text{.tokenization = Tokenization::kWords};
  /// The numbers of the left, node and right columns, from 1. If this is empty, they are found by
  /// the header or by their contents.
  std::vector<std::size_t> columns;
  /// By default a first row is a header if it names those columns.
  std::optional<bool> has_header;
};

/// The lines of a search or of a file, in their final order. Immutable; copies share the data.
class Concordance {
 public:
  /// Counts the query's hits. To choose the back end, call `search` with a limit of 0 and read
  /// `hits`.
  static std::uint64_t count(const Index& index, const Query& query, const Context& context = {});
  /// Finds the query's hits, and samples, sorts and limits them as `ordering` says. Throws
  /// `QueryError` for bad CQL or a bad filter, and `UsageError` for a bad ordering.
  static Concordance search(const Index& index, const Query& query, const Ordering& ordering = {},
                            const Context& context = {});
  /// Reads and sorts a concordance that another tool exported. Throws `UsageError` for keys that
  /// need a corpus: "doc", "sense", fields and layers.
  static Concordance sort_file(const std::string& path, const LinesFileOptions& options,
                               const Ordering& ordering, const Context& context = {});

  /// The number of lines that are left after the sample and the limit.
  [[nodiscard]] std::uint64_t lines() const;
  /// The number of hits, before the sample and the limit.
  [[nodiscard]] std::uint64_t hits() const;
  /// Whether both have the same lines in the same order. They must be searches of one index, or
  /// sorts of one file.
  [[nodiscard]] bool has_same_lines_as(const Concordance& other) const;

  /// The back end that ran the job: "cpu", "cuda" or "cuda-emulated".
  [[nodiscard]] const std::string& backend() const;
  [[nodiscard]] const Execution& execution() const;
  /// The time that finding the hits took and, below, the time that sorting them took. On a GPU both
  /// include the transfers.
  [[nodiscard]] double search_seconds() const;
  [[nodiscard]] double sort_seconds() const;

  /// The names of the columns, as `write` gives them in a header.
  [[nodiscard]] const std::vector<std::string>& columns() const;
  /// Calls `visit` for up to `count` lines from line `first`, with each line's cells as TSV would
  /// have them. The cells are valid only during that call.
  void for_each_row(std::uint64_t first, std::uint64_t count, const LineStyle& style,
                    const std::function<void(std::span<const std::string_view>)>& visit) const;

  /// Writes all the lines to a file, which the caller commits, or to a sink.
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

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wordwarp/concordance.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp {

namespace stats {
struct ListData;
}

/// What the lists share: what to count, where, and which rows to keep.
struct ListOptions {
  /// The layer whose values are counted.
  Layer layer = Layer::kWord;
  /// Counts "The" apart from "the". Tags always keep their case.
  bool case_sensitive = false;
  /// A filter, written as `Query::where` is. Sizes and frequencies are then the subcorpus's.
  std::string where;
  /// Words to leave out, in any letter case, with every n-gram that holds one. They still count as
  /// tokens.
  std::vector<std::string> stop_words;
  std::uint64_t min_count = 1;
  /// The name of the column to sort by. Numbers go from the highest, and ties by the alphabet.
  /// Empty is the list's usual column.
  std::string sort;
  /// Keep this many rows, after sorting.
  std::optional<std::uint64_t> limit;

  /// The memory budget for counting n-grams and collocates, not counting the dictionary. Data
  /// beyond it goes to temporary files.
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  Placement placement;
  /// The most memory to use on each GPU.
  std::optional<std::uint64_t> gpu_memory_bytes;
  /// Names a layer in place of `layer`, as `Query::layer_name` does.
  std::string layer_name;
  /// The locale whose alphabetical order and letter case are used. Empty is the index's own.
  std::string locale;
  /// Rows that occur in fewer documents than this are left out.
  std::uint64_t min_documents = 0;
  /// A region such as "s", which no n-gram, match or span of collocates may leave.
  std::string within;
  /// A regular expression that a listed word must fit, as must every word of an n-gram.
  std::string pattern;
};

struct KeywordOptions {
  /// The length of the n-grams to compare; 1 compares single words.
  int n = 1;
  /// Keeps the rows whose p-value is at most this. It must be above 0 and at most 1.
  double significance = 1;
};

struct CollocateOptions {
  Span span;
  /// Bases expected counts on the number of hits, as Sketch Engine and WordSmith do, and not on the
  /// number of tokens in their spans. This is R in docs/lists.md.
  bool counts_hits = false;
};

/// What keywords are measured against.
struct Reference {
  /// The reference corpus. If it is not set, the reference comes from the corpus under study.
  std::optional<Index> index;
  /// A filter on the reference corpus. With neither this nor an index, the reference is all that
  /// lies outside the subcorpus.
  std::string where;
  /// The path of a file of words and counts, to use in place of `index` and `where`.
  std::string frequency_list;

  /// Whether the path names a file of words and counts, rather than a corpus.
  static bool is_frequency_list(const std::string& path, const Context& context = {});
};

/// What dispersion is measured over.
struct Parts {
  /// The number of parts of equal size. 0 takes the documents as the parts, or ten parts if there
  /// is only one document.
  std::uint64_t count = 0;
  /// Lists the hits in each part, in place of the measures of dispersion. It needs a query.
  bool are_listed = false;
};

struct SketchOptions {
  /// One lemma to sketch, or two to show their differences.
  std::vector<std::string> lemmas;
  /// The lemmas' universal part of speech, such as "NOUN". Empty allows any.
  std::string pos;
  /// A file of relations and their CQL. Empty takes the corpus's dependencies, or else the built-in
  /// grammar.
  std::string grammar_file;
};

struct ListColumn {
  std::string name;
  bool is_count = false;
  /// Whether this is a column of text other than the first. Its entries in `ListRows::values` are
  /// NaN, and its cells are in `ListRows::texts`.
  bool is_text = false;
};

/// Consecutive rows of a list, as `List::fetch` returns them.
struct ListRows {
  /// The first column of each row.
  std::vector<std::string> labels;
  /// A number for each column but the first, row after row.
  std::vector<double> values;
  /// A cell for each column that `is_text`, row after row.
  std::vector<std::string> texts;
};

/// A table of counts whose first column is text. docs/lists.md defines the other columns. The
/// functions that make one throw `UsageError` for bad options, and `QueryError` for bad CQL or a
/// bad filter. Immutable; copies share the data.
class List {
 public:
  static constexpr int kLongestGram = 100;

  /// Counts each word.
  static List frequencies(const Index& index, const ListOptions& options = {},
                          const Context& context = {});
  /// Counts each sequence of `n` words. `n` may be up to `kLongestGram`.
  static List ngrams(const Index& index, int n, const ListOptions& options = {},
                     const Context& context = {});
  /// Counts the words or phrases that the query's hits consist of. If `labels` names labels of the
  /// query, only their tokens count; otherwise only its target's do, if it has one.
  static List matches(const Index& index, const Query& query,
                      const std::vector<std::string>& labels = {}, const ListOptions& options = {},
                      const Context& context = {});
  /// As `ngrams`, but counts only the n-grams that hold a hit of the query.
  static List ngrams_holding(const Index& index, int n, const Query& query,
                             const ListOptions& options = {}, const Context& context = {});
  /// Counts the words within a span of the hits of `node`, with measures of association.
  static List collocates(const Index& index, const Query& node, const CollocateOptions& around = {},
                         const ListOptions& options = {}, const Context& context = {});
  /// Compares each word's frequency with its frequency in the reference.
  static List keywords(const Index& index, const Reference& reference,
                       const ListOptions& options = {}, const Context& context = {});
  /// As `keywords`, with a length of n-gram and a level of significance.
  static List keywords_of(const Index& index, const Reference& reference, const KeywordOptions& key,
                          const ListOptions& options = {}, const Context& context = {});
  /// Counts each query's hits for each value of the field `by`, such as "genre", "year:10" or
  /// "date:month". Of the options it uses only `where`, `within`, `locale`, `limit` and those for
  /// hardware.
  static List trend(const Index& index, std::span<const Query> queries, const std::string& by,
                    const ListOptions& options = {}, const Context& context = {});
  /// Measures how evenly a query's hits are spread over the parts. With no query it measures every
  /// word.
  static List dispersion(const Index& index, const std::optional<Query>& query,
                         const Parts& parts = {}, const ListOptions& options = {},
                         const Context& context = {});
  /// Lists the documents with their sizes and, if there is a query, their numbers of hits.
  static List documents(const Index& index, const std::optional<Query>& query,
                        const ListOptions& options = {}, const Context& context = {});
  /// Lists a lemma's collocates by grammatical relation. The options' limit applies to each
  /// relation.
  static List sketch(const Index& index, const SketchOptions& sketch,
                     const ListOptions& options = {}, const Context& context = {});

  [[nodiscard]] const std::vector<ListColumn>& columns() const;
  [[nodiscard]] std::uint64_t rows() const;
  [[nodiscard]] std::uint64_t rows_before_limit() const;
  /// Returns up to `count` rows, from row `first`. A measure that is not defined is NaN, or
  /// infinite.
  [[nodiscard]] ListRows fetch(std::uint64_t first, std::uint64_t count) const;
  /// The number of tokens in the subcorpus that was counted.
  [[nodiscard]] std::uint64_t tokens() const;
  /// A note for the reader that names the variants of the measures, and the totals that went into
  /// them.
  [[nodiscard]] const std::string& method() const;
  /// The back end that counted: "cpu", "cuda" or "cuda-emulated".
  [[nodiscard]] const std::string& backend() const;
  [[nodiscard]] const Execution& execution() const;

  /// Writes the whole list, as a table or, with `LineFormat::kSvg`, as a chart.
  void write(const TextSink& sink, LineFormat format = LineFormat::kTsv,
             const Context& context = {}) const;

  /// For the library's own use.
  List(stats::ListData data, const Index& index);

 private:
  std::shared_ptr<const stats::ListData> data_;
};

/// Reads a file of words with spaces or line ends between them. A line that starts with "# " is a
/// comment.
std::vector<std::string> read_stop_list(const std::string& path, const Context& context = {});

}  // namespace wordwarp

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

struct ListOptions {
  Layer layer = Layer::kWord;
  /// Tags always keep their case.
  bool case_sensitive = false;
  /// As `Query::where`. Sizes and frequencies are then the subcorpus's.
  std::string where;
  /// Left out in any letter case, with every n-gram that holds one. They still count as tokens.
  std::vector<std::string> stop_words;
  std::uint64_t min_count = 1;
  /// A column's name. Numbers go from the highest, and ties by the alphabet. Empty is the list's
  /// own.
  std::string sort;
  /// Keep this many rows, after sorting.
  std::optional<std::uint64_t> limit;

  /// For n-grams and collocates, beside the dictionary. The rest goes to temporary files.
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;
  /// As `Query::layer_name`.
  std::string layer_name;
  /// Whose alphabet and letter case. Empty is the index's own.
  std::string locale;
  std::uint64_t min_documents = 0;
  /// As `Query::within`, for n-grams and windows.
  std::string within;
  /// A regular expression that a listed word must fit, as must every word of an n-gram.
  std::string pattern;
};

struct KeywordOptions {
  /// Words in a row.
  int n = 1;
  /// Keeps the rows whose p is no greater.
  double significance = 1;
};

struct CollocateOptions {
  Span span;
  /// Takes the number of hits for R, as Sketch Engine and WordSmith do, and not the windows'
  /// tokens.
  bool counts_hits = false;
};

/// What keywords are measured against.
struct Reference {
  /// None means the corpus itself.
  std::optional<Index> index;
  /// With neither this nor an index, the reference is all that lies outside the subcorpus.
  std::string where;
  /// In place of those, a file of words and counts.
  std::string frequency_list;

  /// Whether a path names such a file, and no corpus.
  static bool is_frequency_list(const std::string& path, const Context& context = {});
};

/// What dispersion is measured over.
struct Parts {
  /// So many of equal size. 0 is the documents, or ten parts if there is only one.
  std::uint64_t count = 0;
  /// Gives a row for each part, and not the measures.
  bool are_listed = false;
};

struct SketchOptions {
  /// One, or two for their differences.
  std::vector<std::string> lemmas;
  /// A UPOS. Empty takes them with any.
  std::string pos;
  /// A file of relations and their CQL. Empty takes the corpus's dependencies, or else our own.
  std::string grammar_file;
};

struct ListColumn {
  std::string name;
  bool is_count = false;
  /// Beside the first, a list may have such columns. Their values are NaN, and `texts` has them,
  /// row after row.
  bool is_text = false;
};

/// Some rows of a list. `values` has one for each column but the first, row after row.
struct ListRows {
  std::vector<std::string> labels;
  std::vector<double> values;
  std::vector<std::string> texts;
};

/// A table whose first column is text. docs/lists.md defines the others. Immutable; copies share
/// the data.
class List {
 public:
  static constexpr int kLongestGram = 100;

  static List frequencies(const Index& index, const ListOptions& options = {},
                          const Context& context = {});
  static List ngrams(const Index& index, int n, const ListOptions& options = {},
                     const Context& context = {});
  /// What the hits consist of. With labels of the query, or with none its target, only their
  /// tokens.
  static List matches(const Index& index, const Query& query,
                      const std::vector<std::string>& labels = {}, const ListOptions& options = {},
                      const Context& context = {});
  /// Only those that hold a hit.
  static List ngrams_holding(const Index& index, int n, const Query& query,
                             const ListOptions& options = {}, const Context& context = {});
  static List collocates(const Index& index, const Query& node, const CollocateOptions& around = {},
                         const ListOptions& options = {}, const Context& context = {});
  static List keywords(const Index& index, const Reference& reference,
                       const ListOptions& options = {}, const Context& context = {});
  static List keywords_of(const Index& index, const Reference& reference, const KeywordOptions& key,
                          const ListOptions& options = {}, const Context& context = {});
  /// A row for each query and each value of a field, such as "genre", "year:10" or "date:month".
  /// Of the options it takes `where`, `within`, `locale`, `limit` and the hardware.
  static List trend(const Index& index, std::span<const Query> queries, const std::string& by,
                    const ListOptions& options = {}, const Context& context = {});
  /// Of a query's hits, or with none of every word.
  static List dispersion(const Index& index, const std::optional<Query>& query,
                         const Parts& parts = {}, const ListOptions& options = {},
                         const Context& context = {});
  /// The documents with their sizes, and with a query their hits.
  static List documents(const Index& index, const std::optional<Query>& query,
                        const ListOptions& options = {}, const Context& context = {});
  /// A lemma's collocates by grammatical relation. The options' limit is for each relation.
  static List sketch(const Index& index, const SketchOptions& sketch,
                     const ListOptions& options = {}, const Context& context = {});

  [[nodiscard]] const std::vector<ListColumn>& columns() const;
  [[nodiscard]] std::uint64_t rows() const;
  [[nodiscard]] std::uint64_t rows_before_limit() const;
  /// A measure that is not defined is NaN, or infinite.
  [[nodiscard]] ListRows fetch(std::uint64_t first, std::uint64_t count) const;
  /// Of the subcorpus.
  [[nodiscard]] std::uint64_t tokens() const;
  /// Names the variants of the measures, and the totals that went into them.
  [[nodiscard]] const std::string& method() const;
  /// "cpu", "cuda" or "cuda-emulated".
  [[nodiscard]] const std::string& backend() const;
  [[nodiscard]] const Execution& execution() const;

  void write(const TextSink& sink, LineFormat format = LineFormat::kTsv,
             const Context& context = {}) const;

  /// For the library's own use.
  List(stats::ListData data, const Index& index);

 private:
  std::shared_ptr<const stats::ListData> data_;
};

/// The words of a file, with spaces or line ends between them. A line that starts with "# " is a
/// comment.
std::vector<std::string> read_stop_list(const std::string& path, const Context& context = {});

}  // namespace wordwarp

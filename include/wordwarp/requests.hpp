#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/lists.hpp"
#include "wordwarp/options.hpp"

/// Concordances and lists as users ask for them, by the names of lists and options. An object
/// must stay where it is while the options that it has declared are in use.
namespace wordwarp {

namespace stats {
class ListMaker;
}

Names<LineFormat> line_format_names();
/// Returns the format that the path's extension stands for, if any.
std::optional<LineFormat> line_format_for(const std::string& path);
Names<SortAlgorithm> sort_algorithm_names();

/// A search as a user gives it: words, CQL, or a word with its nearest neighbours.
struct Search {
  Query query;
  /// A word to search for together with `neighbours` of its nearest neighbours in `vectors`.
  std::string near;
  std::size_t neighbours = 10;
  /// If it is not empty, `resolve` puts it in place of `Query::with`.
  std::string with;
  /// `load_vectors` reads the file, if one is named.
  std::string vectors_file;
  std::optional<Vectors> vectors;

  /// Declares the options that say what to find.
  void declare(Options& options);
  /// Declares the options that say where to look, and which hits to keep.
  void declare_filters(Options& options);
  /// Declares only `--with`, `--without` and `--span`, which `declare_filters` includes.
  void declare_company(Options& options);

  [[nodiscard]] bool is_given() const {
    return !(query.words.empty() && query.cql.empty() && near.empty());
  }
  /// Throws `UsageError` if the options contradict each other or, with `is_required`, if nothing is
  /// searched for. It needs no index.
  void check(bool is_required = true) const;
  /// Sends a note for each option that has no effect without another. Set `uses_span` if the caller
  /// uses the span itself, as collocates do.
  void note_unused(const Context& context, bool uses_span = false) const;
  void load_vectors(const Context& context = {});

  /// Returns the words that `near` stands for, or none if it is not given.
  [[nodiscard]] std::vector<std::string> words_near(const Index& index) const;
  /// Returns the query to run, with `near` turned into CQL for its words.
  [[nodiscard]] Query resolve(const Index& index, const Context& context = {}) const;
};

/// Narrows a search to the hits that one row of a list counts.
struct ListRow {
  /// The row's label: what the search matched, as `freq` lists it, or with a `relation` a
  /// collocate, as `sketch` lists it.
  std::string form;
  /// The layer that the list counted, if it was not the list's usual one.
  std::string layer_name;
  /// A grammatical relation in the sketch of the search's word. The next two members are as in
  /// `SketchOptions`.
  std::string relation;
  std::string pos;
  std::string grammar_file;
};

/// Everything that a user can say about a concordance.
struct LinesRequest {
  Search search;
  Ordering ordering;
  LineStyle style;
  ListRow row;

  void declare(Options& options);
  /// Resolves the search, and returns its lines.
  [[nodiscard]] Concordance make(const Index& index, const Context& context = {}) const;
  /// As `make`, for a query that `Search::resolve` has given and an ordering of the caller's own.
  [[nodiscard]] Concordance find(const Index& index, const Query& query, const Ordering& order,
                                 const Context& context = {}) const;
};

/// The name and the help of one kind of list.
struct ListKind {
  /// The name of the list's command, such as "freq".
  std::string name;
  std::string summary;
  /// Example command lines, indented for the help.
  std::string examples;
  /// How many rows to show on a terminal by default, if not the usual number.
  std::optional<std::uint64_t> limit_for_reading;
};

/// Everything that a user can say about a list of one kind.
class ListRequest {
 public:
  ListOptions list;
  /// Only the kinds of list that take a search use it.
  Search search;
  /// What keywords are measured against. The caller opens `reference_paths` and fills this in.
  Reference reference;
  std::vector<std::string> reference_paths;
  /// The path of a stop list, which `load_files` reads.
  std::string stop_list;

  static std::vector<ListKind> kinds();
  /// Throws `UsageError` if `name` is not that of one of the `kinds`.
  explicit ListRequest(std::string_view name);

  [[nodiscard]] const ListKind& kind() const { return kind_; }
  /// Declares the list's options, except those for hardware and memory.
  void declare(Options& options);
  /// Throws what `make` would for bad options or devices. It needs no index.
  void check(const Context& context = {}) const;
  /// Reads the stop list and the vectors.
  void load_files(const Context& context = {});
  /// Counts the list. Call `load_files` first.
  [[nodiscard]] List make(const Index& index, const Context& context = {}) const;

 private:
  ListKind kind_;
  std::shared_ptr<stats::ListMaker> maker_;
};

}  // namespace wordwarp

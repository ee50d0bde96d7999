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
/// By the file's extension.
std::optional<LineFormat> line_format_for(const std::string& path);
Names<SortAlgorithm> sort_algorithm_names();

/// Words, CQL, or a word with its nearest neighbours.
struct Search {
  Query query;
  std::string near;
  std::size_t neighbours = 10;
  /// In place of `Query::with`.
  std::string with;
  /// `load_vectors` reads the file, if one is named.
  std::string vectors_file;
  std::optional<Vectors> vectors;

  /// What to find.
  void declare(Options& options);
  /// Where to look, and which hits to keep.
  void declare_filters(Options& options);
  /// Of those, only what a hit must have near it.
  void declare_company(Options& options);

  [[nodiscard]] bool is_given() const {
    return !(query.words.empty() && query.cql.empty() && near.empty());
  }
  /// Refuses what cannot work, with no need for an index.
  void check(bool is_required = true) const;
  /// Names each option that has no effect without another. Collocates use the span themselves.
  void note_unused(const Context& context, bool uses_span = false) const;
  void load_vectors(const Context& context = {});

  /// What `near` stands for, if it is given.
  [[nodiscard]] std::vector<std::string> words_near(const Index& index) const;
  [[nodiscard]] Query resolve(const Index& index, const Context& context = {}) const;
};

/// Narrows a search to the hits that one row of a list counts.
struct ListRow {
  /// As `freq` lists what the search matched, or with a relation as `sketch` lists a collocate.
  std::string form;
  /// The layer that the list counted, if it was not the list's usual one.
  std::string layer_name;
  /// Of the sketch of the search's word. The next two are as in `SketchOptions`.
  std::string relation;
  std::string pos;
  std::string grammar_file;
};

struct LinesRequest {
  Search search;
  Ordering ordering;
  LineStyle style;
  ListRow row;

  void declare(Options& options);
  [[nodiscard]] Concordance make(const Index& index, const Context& context = {}) const;
  /// The same for a search that has been resolved, in any order.
  [[nodiscard]] Concordance find(const Index& index, const Query& query, const Ordering& order,
                                 const Context& context = {}) const;
};

struct ListKind {
  /// As its command is named, such as "freq".
  std::string name;
  std::string summary;
  /// Command lines, indented.
  std::string examples;
  /// The limit on a terminal, if it is not the usual one.
  std::optional<std::uint64_t> limit_for_reading;
};

class ListRequest {
 public:
  ListOptions list;
  /// For the lists that declare its options.
  Search search;
  /// For keywords. It is the caller who opens the paths.
  Reference reference;
  std::vector<std::string> reference_paths;
  std::string stop_list;

  static std::vector<ListKind> kinds();
  /// Throws `UsageError` if it is none of them.
  explicit ListRequest(std::string_view name);

  [[nodiscard]] const ListKind& kind() const { return kind_; }
  /// All but those for hardware and memory.
  void declare(Options& options);
  /// Refuses what cannot work, with no need for an index.
  void check(const Context& context = {}) const;
  /// Reads the stop list and the vectors.
  void load_files(const Context& context = {});
  [[nodiscard]] List make(const Index& index, const Context& context = {}) const;

 private:
  ListKind kind_;
  std::shared_ptr<stats::ListMaker> maker_;
};

}  // namespace wordwarp

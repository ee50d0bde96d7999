#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/stretch.hpp"
#include "base/word_list.hpp"
#include "concord/query/plan.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::stats {

/// Labels hold no control character.
struct RowBlock {
  base::WordList labels;
  std::vector<double> values;
  /// For the further columns of text, row after row.
  base::WordList texts;

  [[nodiscard]] std::string_view text(std::size_t row, std::size_t which) const {
    return texts[(row * (texts.size() / labels.size())) + which];
  }
};

/// Rows in their final order. Threads may call it at once.
class Rows {
 public:
  Rows() = default;
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  virtual ~Rows() = default;

  [[nodiscard]] virtual RowBlock fetch(base::Stretch rows) const = 0;
};

/// What a `List` holds.
struct ListData {
  /// Starts with the columns that every list has.
  ListData(const std::string& label, const std::vector<ListColumn>& measures,
           std::uint64_t corpus_tokens);

  /// Returns the place of the column that the options sort by, or else of `usual`, and charts it.
  std::size_t sort_column(const ListOptions& options, std::string_view usual);
  void set_rows(std::unique_ptr<const Rows> all, std::uint64_t count, const ListOptions& options);

  std::vector<ListColumn> columns;
  std::unique_ptr<const Rows> rows;
  std::uint64_t size = 0;
  std::uint64_t size_before_limit = 0;
  std::uint64_t tokens;
  std::string method;
  Execution execution;

  /// The chart has a bar for each of the first rows, as long as this column's value.
  std::size_t charted = 1;
  std::string title;
  /// For a list whose values end below zero: the names of the bars above zero, and of those below.
  std::optional<std::pair<std::string, std::string>> sides;
  /// If set, this draws the chart in place of those bars.
  std::function<std::string(const ListData&)> draw;
  /// In text, each row then ends in a bar of its `charted` value.
  bool has_text_bars = false;
};

/// Removes the folder that all the paths start with, so that they fit beside a chart.
void drop_shared_folder(std::vector<std::string>& paths);

/// Returns the list's chart as SVG.
std::string draw_list(const ListData& list, const Context& context);

/// These two apply the options' --where and --within, to the corpus and to a query.
concord::Subcorpus subcorpus_for(const concord::IndexData& index, const ListOptions& options,
                                 const Context& context);
concord::Plan plan_for(const concord::IndexData& index, Query query, const ListOptions& options,
                       const Context& context);
/// The query as it was typed.
std::string name_of(const Query& query);

void write_list(const ListData& list, LineFormat format, const TextSink& sink,
                const Context& context);

}  // namespace wordwarp::stats

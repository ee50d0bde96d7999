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

  /// The place of the column that the options name, else of the usual one. It is charted too.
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
  /// What to call the bars above zero and those below, if the rows end with those.
  std::optional<std::pair<std::string, std::string>> sides;
  /// In place of those bars.
  std::function<std::string(const ListData&)> draw;
  /// In text, each row then ends in a bar of its `charted` value.
  bool has_text_bars = false;
};

/// So that the names of documents fit beside a chart.
void drop_shared_folder(std::vector<std::string>& paths);

/// As SVG.
std::string draw_list(const ListData& list, const Context& context);

/// What the options leave of the corpus, or with a query what that is looked for in.
concord::Subcorpus subcorpus_for(const concord::IndexData& index, const ListOptions& options,
                                 const Context& context);
concord::Plan plan_for(const concord::IndexData& index, Query query, const ListOptions& options,
                       const Context& context);
/// As it was typed.
std::string name_of(const Query& query);

void write_list(const ListData& list, LineFormat format, const TextSink& sink,
                const Context& context);

}  // namespace wordwarp::stats

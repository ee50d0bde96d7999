#include "stats/word_rows.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "stats/measures.hpp"
#include "stats/portable/word_order.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::stats {
namespace {

/// The measures are worked out when they are asked for, so a short page of a long list is cheap.
class WordRows final : public Rows {
 public:
  WordRows(const ListData& list, WordColumns table)
      : table_(std::move(table)),
        width_(list.columns.size() - 1),
        tokens_(static_cast<double>(list.tokens)) {}

  /// Keeps only the first `limit`.
  void sort_by(std::size_t value, std::uint64_t limit, const Context& context) {
    const std::vector<WordRow>& rows = table_.rows;
    base::PageArray<base::Wide> keys(rows.size());
    base::parallel_ranges(rows.size(), 8192, thread_count(context),
                          [&](std::size_t begin, std::size_t end) {
                            base::throw_if_cancelled(context);
                            std::vector<double> values(width_);
                            for (std::size_t i = begin; i < end; ++i) {
                              if (table_.sort_value) {
                                values[value] = table_.sort_value(rows[i]);
                              } else {
                                fill(rows[i], values);
                              }
                              keys[i] = (base::Wide{descending_key(values[value])} << 64) | i;
                            }
                          });
    if (limit < keys.size() / 8) {
      std::ranges::nth_element(keys.span(),
                               keys.span().begin() + static_cast<std::ptrdiff_t>(limit));
      keys.resize(limit);
    }
    base::sort_in_parallel(keys, thread_count(context));
    order_.resize(keys.size());
    for (std::size_t i = 0; i < order_.size(); ++i) order_[i] = static_cast<std::uint32_t>(keys[i]);
  }

  [[nodiscard]] RowBlock fetch(base::Stretch rows) const override {
    RowBlock block{.values = std::vector<double>(rows.size() * width_)};
    // Each loop's cache misses overlap.
    std::vector<WordRow> own(rows.size());
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i] = table_.rows[order_.empty() ? rows.begin + i : order_[rows.begin + i]];
    std::vector<std::string_view> labels(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      labels[i] = (*table_.labels)[own[i].id];
      __builtin_prefetch(labels[i].data());
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
      block.labels.push_back(labels[i]);
      fill(own[i], std::span(block.values).subspan(i * width_, width_));
    }
    return block;
  }

 private:
  void fill(const WordRow& row, std::span<double> values) const {
    values[0] = static_cast<double>(row.count);
    values[1] =
        per_million(values[0], table_.has_own_totals ? static_cast<double>(row.other) : tokens_);
    values[2] = static_cast<double>(row.documents);
    if (table_.measure) table_.measure(row, values.subspan(3));
  }

  WordColumns table_;
  /// Empty if the rows stay as they are.
  std::vector<std::uint32_t> order_;
  std::size_t width_;
  double tokens_;
};

}  // namespace

std::vector<WordRow> listed_words(const Lexicon& lexicon, std::span<const WordCount> counts,
                                  const ListOptions& options) {
  std::vector<WordRow> rows;
  rows.reserve(lexicon.size());
  for (std::uint32_t id = 0; id < lexicon.size(); ++id) {
    if (is_common_enough(counts[id], options) && lexicon.is_listed(id))
      rows.push_back({id, counts[id].count, counts[id].documents});
  }
  return rows;
}

void set_word_rows(ListData& list, WordColumns table, std::size_t column,
                   const ListOptions& options, const Context& context) {
  const std::uint64_t count = table.rows_before_limit.value_or(table.rows.size());
  auto rows = std::make_unique<WordRows>(list, std::move(table));
  if (column > 0) rows->sort_by(column - 1, options.limit.value_or(UINT64_MAX), context);
  list.set_rows(std::move(rows), count, options);
}

}  // namespace wordwarp::stats

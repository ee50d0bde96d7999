#include "stats/word_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "stats/measures.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::stats {
namespace {

/// Rises as the value falls. NaN comes last.
std::uint64_t descending_key(double value) {
  if (std::isnan(value)) return UINT64_MAX;
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
  return value < 0 ? bits : ~bits & (UINT64_MAX >> 1);
}

/// The measures are worked out when they are asked for, so a short page of a long list is cheap.
class WordRows final : public Rows {
 public:
  WordRows(const ListData& list, WordColumns table, std::vector<std::uint32_t> ids)
      : table_(std::move(table)),
        ids_(std::move(ids)),
        width_(list.columns.size() - 1),
        tokens_(static_cast<double>(list.tokens)) {}

  void sort_by(std::size_t value, const Context& context) {
    base::PageArray<base::Wide> keys(ids_.size());
    base::parallel_ranges(ids_.size(), 8192, thread_count(context),
                          [&](std::size_t begin, std::size_t end) {
                            std::vector<double> values(width_);
                            for (std::size_t i = begin; i < end; ++i) {
                              const std::uint32_t id = ids_[i];
                              if (table_.sort_value) {
                                values[value] = table_.sort_value(id, table_.counts[id]);
                              } else {
                                fill(id, values);
                              }
                              keys[i] = (base::Wide{descending_key(values[value])} << 64) | id;
                            }
                          });
    base::sort_in_parallel(keys, thread_count(context));
    for (std::size_t i = 0; i < ids_.size(); ++i) ids_[i] = static_cast<std::uint32_t>(keys[i]);
  }

  [[nodiscard]] RowBlock fetch(base::Stretch rows) const override {
    RowBlock block{.values = std::vector<double>(rows.size() * width_)};
    const auto ids = std::span(ids_).subspan(rows.begin, rows.size());
    for (const std::uint32_t id : ids) block.labels.push_back(table_.labels[id]);
    for (std::size_t i = 0; i < ids.size(); ++i)
      fill(ids[i], std::span(block.values).subspan(i * width_, width_));
    return block;
  }

 private:
  void fill(std::uint32_t id, std::span<double> values) const {
    const WordCount& own = table_.counts[id];
    values[0] = static_cast<double>(own.count);
    values[1] = per_million(
        values[0], table_.tokens.empty() ? tokens_ : static_cast<double>(table_.tokens[id]));
    values[2] = static_cast<double>(own.documents);
    if (table_.measure) table_.measure(id, own, values.subspan(3));
  }

  WordColumns table_;
  std::vector<std::uint32_t> ids_;
  std::size_t width_;
  double tokens_;
};

}  // namespace

std::vector<std::uint32_t> listed_words(const Lexicon& lexicon, std::span<const WordCount> counts,
                                        const ListOptions& options) {
  std::vector<std::uint32_t> ids;
  for (std::uint32_t id = 0; id < lexicon.size(); ++id) {
    if (counts[id].count >= std::max<std::uint64_t>(options.min_count, 1) && lexicon.is_listed(id))
      ids.push_back(id);
  }
  return ids;
}

void set_word_rows(ListData& list, WordColumns table, std::vector<std::uint32_t> ids,
                   std::size_t column, const ListOptions& options, const Context& context) {
  const std::size_t count = ids.size();
  auto rows = std::make_unique<WordRows>(list, std::move(table), std::move(ids));
  if (column > 0) rows->sort_by(column - 1, context);
  list.set_rows(std::move(rows), count, options);
}

}  // namespace wordwarp::stats

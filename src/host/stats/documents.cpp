#include <fmt/format.h>

#include <algorithm>

#include "base/context.hpp"
#include "concord/query/explain.hpp"
#include "concord/resident/search_job.hpp"
#include "stats/card_lists.hpp"
#include "stats/list_data.hpp"
#include "stats/measures.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

struct DocumentCount {
  std::uint64_t number;
  std::uint64_t tokens = 0;
  std::uint64_t hits = 0;

  /// The columns after the name.
  [[nodiscard]] std::array<double, 4> values() const {
    const auto count = static_cast<double>(hits);
    const auto size = static_cast<double>(tokens);
    return {count, per_million(count, size), size, static_cast<double>(number + 1)};
  }
};

/// A list with no query leaves out this many leading values.
constexpr std::size_t kHitColumns = 2;

class DocumentRows final : public Rows {
 public:
  DocumentRows(Index index, std::vector<DocumentCount> counts, std::size_t first_value)
      : index_(std::move(index)), counts_(std::move(counts)), first_value_(first_value) {}

  [[nodiscard]] RowBlock fetch(base::Stretch rows) const override {
    RowBlock block;
    for (const DocumentCount& own : std::span(counts_).subspan(rows.begin, rows.size())) {
      block.labels.push_back(printable(index_.data().name({own.number})));
      const auto values = own.values();
      block.values.insert(block.values.end(), values.begin() + first_value_, values.end());
    }
    return block;
  }

 private:
  Index index_;
  std::vector<DocumentCount> counts_;
  std::size_t first_value_;
};

std::vector<DocumentCount> count_by_document(const concord::Subcorpus& subcorpus,
                                             std::span<const std::uint64_t> hits_by_part) {
  std::vector<DocumentCount> counts;
  for (std::size_t i = 0; i < subcorpus.parts().size(); ++i) {
    const concord::Document& part = subcorpus.parts()[i];
    if (counts.empty() || counts.back().number != part.number) counts.push_back({part.number});
    counts.back().tokens += part.end - part.begin;
    counts.back().hits += hits_by_part.empty() ? 0 : hits_by_part[i];
  }
  return counts;
}

}  // namespace
}  // namespace stats

List List::documents(const Index& index, const std::optional<Query>& query,
                     const ListOptions& options, const Context& context) {
  using stats::DocumentCount;
  const concord::IndexData& data = index.data();
  std::optional<concord::Plan> plan;
  if (query) plan = stats::plan_for(data, *query, options, context);
  const concord::Subcorpus subcorpus =
      plan ? plan->documents(context) : stats::subcorpus_for(data, options, context);
  stats::ListData list("document", {}, subcorpus.tokens());
  list.columns = {{"document"}, {"tokens", true}, {"number", true}};
  if (query) list.columns.insert(list.columns.begin() + 1, {{"count", true}, {"per_million"}});
  const std::size_t column = list.sort_column(options, query ? "count" : "number");
  const std::size_t first_value = query ? 0 : stats::kHitColumns;

  std::vector<std::uint64_t> hits;
  if (plan) {
    std::vector<base::Stretch> parts;
    for (const concord::Document& part : subcorpus.parts()) parts.push_back({part.begin, part.end});
    hits =
        concord::count_hits_in(*plan, parts, stats::hardware_of(options), context, list.execution);
  }
  std::vector<DocumentCount> counts = stats::count_by_document(subcorpus, hits);
  const auto with_hits = std::ranges::count_if(counts, &DocumentCount::hits);
  if (query && with_hits == 0) concord::explain_no_hits(data, *query, context);
  base::throw_if_cancelled(context);
  if (column == 0) {
    std::ranges::stable_sort(counts, {}, [&](const auto& own) { return data.name({own.number}); });
  } else if (column + 1 < list.columns.size()) {
    std::ranges::stable_sort(counts, std::greater(), [&](const DocumentCount& own) {
      return own.values()[first_value + column - 1];
    });
  } else {
    list.charted = 1;
  }
  const std::size_t size = counts.size();
  list.set_rows(std::make_unique<stats::DocumentRows>(index, std::move(counts), first_value), size,
                options);
  list.title = query ? "Documents with " + stats::name_of(*query) : "Documents";
  list.method = fmt::format("{} in {}", count_of(list.tokens, "token"), count_of(size, "document"));
  if (query) list.method += ", with hits in " + format_count(with_hits);
  return {std::move(list), index};
}

}  // namespace wordwarp

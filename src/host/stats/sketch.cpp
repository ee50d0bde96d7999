#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "stats/portable/word_order.hpp"
#include "stats/relations.hpp"
#include "stats/stored_rows.hpp"
#include "stats/word_rows.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

struct Pair {
  /// The collocate's count with each of the two lemmas.
  std::array<std::uint64_t, 2> counts{};
  std::set<std::uint64_t> documents;
};

struct Relation {
  std::uint64_t total = 0;
  /// By the collocate's number in the lexicon.
  std::map<std::uint32_t, Pair> pairs;
};

std::vector<ListColumn> columns_for(std::size_t lemmas) {
  std::vector<ListColumn> columns{
      {"relation"}, {"word", false, true}, {"count", true}, {"log_dice"}, {"frequency", true}};
  if (lemmas > 1)
    columns.insert(columns.end(), {{"count_2", true}, {"log_dice_2"}, {"difference"}});
  return columns;
}

/// A pair that never occurs has no logDice, and counts as 0 in a difference.
std::vector<double> values_of(const Pair& pair, std::span<const std::uint64_t> nodes,
                              std::uint64_t frequency) {
  const auto count = [&](std::size_t lemma) { return static_cast<double>(pair.counts.at(lemma)); };
  const auto log_dice = [&](std::size_t lemma) {
    const Cooccurrence together{count(lemma), 0, static_cast<double>(nodes[lemma]),
                                static_cast<double>(frequency), 0};
    return count(lemma) > 0 ? together.log_dice() : NAN;
  };
  std::vector<double> values{NAN, count(0), log_dice(0), static_cast<double>(frequency)};
  if (nodes.size() > 1)
    values.insert(values.end(),
                  {count(1), log_dice(1), std::fmax(log_dice(0), 0) - std::fmax(log_dice(1), 0)});
  return values;
}

/// A list of differences keeps rows from both ends, since each end speaks for one lemma.
void sort_and_cut(std::vector<StoredRow>& rows, std::size_t column, bool keeps_both_ends,
                  std::uint64_t limit) {
  if (column > 1)
    std::ranges::stable_sort(
        rows, {}, [&](const StoredRow& row) { return descending_key(row.values[column - 1]); });
  if (rows.size() <= limit) return;
  const auto last = static_cast<std::ptrdiff_t>(keeps_both_ends ? limit / 2 : 0);
  rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(limit) - last, rows.end() - last);
}

std::vector<std::pair<std::string, Relation>> largest_first(
    std::map<std::string, Relation> relations) {
  std::vector<std::pair<std::string, Relation>> all(std::make_move_iterator(relations.begin()),
                                                    std::make_move_iterator(relations.end()));
  std::ranges::stable_sort(all, std::greater(),
                           [](const auto& named) { return named.second.total; });
  return all;
}

}  // namespace
}  // namespace stats

List List::sketch(const Index& index, const SketchOptions& sketch, const ListOptions& given,
                  const Context& context) {
  const std::vector<std::string>& lemmas = sketch.lemmas;
  if (lemmas.empty() || lemmas.size() > 2)
    throw UsageError("name a lemma with --word, or two for their differences");
  ListOptions options = given;
  if (options.layer == Layer::kWord && options.layer_name.empty()) options.layer = Layer::kLemma;
  stats::Relations finder(index, sketch, options, context);
  const concord::Subcorpus subcorpus = stats::subcorpus_for(index.data(), options, context);
  stats::ListData list("relation", {}, subcorpus.tokens());
  list.columns = stats::columns_for(lemmas.size());
  const std::size_t column =
      list.sort_column(options, lemmas.size() > 1 ? "difference" : "log_dice");
  const auto lexicon = stats::Lexicon::of(index.data(), options, context);

  std::map<std::string, stats::Relation> relations;
  std::vector<std::uint64_t> nodes;
  std::vector<std::string> described;
  for (const std::string& lemma : lemmas) {
    nodes.push_back(finder.find(
        lemma, [&](const std::string& name, std::uint64_t position, const concord::Document& hit) {
          stats::Relation& relation = relations[name];
          stats::Pair& pair = relation.pairs[lexicon->id_at(position)];
          ++relation.total;
          ++pair.counts.at(nodes.size());
          if (pair.documents.size() < options.min_documents) pair.documents.insert(hit.number);
        }));
    described.push_back(fmt::format("{} ({})", printable(lemma), count_of(nodes.back(), "hit")));
  }
  if (relations.empty() && nodes[0] > 0) {
    tell(context, Severity::kNote,
         "found no relation by " + finder.method() +
             "; if the tags are not those of Universal Dependencies, give --grammar");
  }

  const auto frequencies = stats::count_tokens(*lexicon, subcorpus, context);
  std::vector<stats::StoredRow> rows;
  for (const auto& [name, relation] : stats::largest_first(std::move(relations))) {
    std::vector<stats::StoredRow> own;
    for (const auto& [id, pair] : relation.pairs) {
      if (lexicon->is_listed(id) &&
          stats::is_common_enough({pair.counts[0] + pair.counts[1], pair.documents.size()},
                                  options))
        own.push_back({name,
                       {std::string(lexicon->words()[id])},
                       stats::values_of(pair, nodes, (*frequencies)[id])});
    }
    list.size_before_limit += own.size();
    stats::sort_and_cut(own, column, list.columns[column].name == "difference",
                        options.limit.value_or(UINT64_MAX));
    std::ranges::move(own, std::back_inserter(rows));
  }
  list.size = rows.size();
  list.rows = std::make_unique<stats::StoredRows>(std::move(rows));
  list.charted = std::max<std::size_t>(list.charted, 2);
  list.execution = finder.execution();
  list.title = printable(fmt::format("Sketch of {}", fmt::join(lemmas, " against ")));
  list.method = fmt::format("{} in {}, by {}; logDice = 14 + log2(2 × count / (hits + frequency))",
                            fmt::join(described, " against "), count_of(list.tokens, "token"),
                            finder.method());
  return {std::move(list), index};
}

}  // namespace wordwarp

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/context.hpp"
#include "concord/resident/search_job.hpp"
#include "stats/card_lists.hpp"
#include "stats/measures.hpp"
#include "stats/word_rows.hpp"
#include "wordwarp/charts.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

using concord::Subcorpus;

/// The subcorpus, divided into its documents or into equal parts.
class Division {
 public:
  Division(const Subcorpus& subcorpus, const Parts& parts)
      : subcorpus_(&subcorpus),
        documents_(subcorpus.documents()),
        is_by_document_(parts.count == 0 && documents_.size() != 1) {
    constexpr std::uint64_t kUsualParts = 10;
    size_ = is_by_document_
                ? documents_.size()
                : std::min(parts.count == 0 ? kUsualParts : parts.count, subcorpus.tokens());
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// The part's tokens, counted within the subcorpus.
  [[nodiscard]] base::Stretch places(std::uint64_t part) const {
    return is_by_document_ ? documents_[part].places
                           : base::Stretch{0, subcorpus_->tokens()}.part(part, size_);
  }
  [[nodiscard]] double share(std::uint64_t part) const {
    return static_cast<double>(places(part).size()) / static_cast<double>(subcorpus_->tokens());
  }
  [[nodiscard]] std::string name(const concord::IndexData& index, std::uint64_t part) const {
    return is_by_document_ ? printable(index.name({documents_[part].document}))
                           : std::to_string(part + 1);
  }
  [[nodiscard]] std::string unit() const { return is_by_document_ ? "document" : "equal part"; }
  [[nodiscard]] std::string describe() const { return count_of(size_, unit()); }

 private:
  const Subcorpus* subcorpus_;
  std::vector<Subcorpus::Share> documents_;
  bool is_by_document_;
  std::uint64_t size_;
};

/// Counts a query's hits in each part. A last entry has the totals.
std::vector<WordCount> count_by_part(const concord::Plan& plan, const Subcorpus& subcorpus,
                                     const Division& division, const ListOptions& options,
                                     const Context& context, Execution& execution) {
  std::vector<base::Stretch> stretches;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> owners;
  for (std::uint64_t part = 0; part < division.size(); ++part) {
    subcorpus.for_each(division.places(part), [&](std::uint64_t document, base::Stretch positions) {
      stretches.push_back(positions);
      owners.emplace_back(part, document);
    });
  }
  const std::vector<std::uint64_t> hits =
      concord::count_hits_in(plan, stretches, hardware_of(options), context, execution);
  std::vector<WordCount> counts(division.size() + 1);
  std::vector<std::uint64_t> last_counted(counts.size(), UINT64_MAX);
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const auto [part, document] = owners[i];
    for (const std::uint64_t row : {part, division.size()}) {
      counts[row].count += hits[i];
      if (hits[i] > 0 && std::exchange(last_counted[row], document) != document)
        ++counts[row].documents;
    }
  }
  return counts;
}

std::vector<Spread> spread_of_words(const Lexicon& lexicon, const Subcorpus& subcorpus,
                                    const Division& division, std::span<const WordCount> totals,
                                    const Context& context) {
  std::vector<Spread> spreads(lexicon.size());
  std::vector<std::uint64_t> counts(lexicon.size());
  std::vector<std::uint32_t> present;
  for (std::uint64_t part = 0; part < division.size(); ++part) {
    base::throw_if_cancelled(context);
    subcorpus.for_each(division.places(part),
                       [&](std::uint64_t /*document*/, base::Stretch positions) {
                         for (std::uint64_t at = positions.begin; at < positions.end; ++at) {
                           if (const std::uint32_t id = lexicon.id_at(at); counts[id]++ == 0)
                             present.push_back(id);
                         }
                       });
    const double share = division.share(part);
    for (const std::uint32_t id : present)
      spreads[id].add_part(
          static_cast<double>(std::exchange(counts[id], 0)) / static_cast<double>(totals[id].count),
          share);
    present.clear();
  }
  return spreads;
}

void set_measures(WordColumns& table, std::vector<Spread> spreads, std::uint64_t parts) {
  table.measure = [spreads = std::move(spreads), parts](const WordRow& row,
                                                        std::span<double> values) {
    values[0] = spreads[row.id].dp();
    values[1] = spreads[row.id].juilland_d(parts);
  };
}

/// The rate in each part: as bars, or as a curve if there are too many for those.
std::function<std::string(const ListData&)> chart_of_parts(const concord::IndexData& index,
                                                           const Query& query,
                                                           std::span<const WordCount> counts,
                                                           const Division& division) {
  constexpr std::uint64_t kMostBars = 120;
  const bool has_bars = division.size() <= kMostBars;
  Chart chart{.title = "Dispersion of " + name_of(query),
              .x = {.title = division.unit(), .has_whole_numbers = true},
              .y = {.title = "hits per million tokens", .starts_at_zero = true},
              .series = {{name_of(query)}}};
  for (std::uint64_t part = 0; part < division.size(); ++part) {
    if (has_bars) chart.x.categories.push_back(division.name(index, part));
    chart.series[0].points.push_back(
        {static_cast<double>(part + (has_bars ? 0 : 1)),
         per_million(static_cast<double>(counts[part].count),
                     static_cast<double>(division.places(part).size()))});
  }
  drop_shared_folder(chart.x.categories);
  return [chart = std::move(chart), has_bars](const ListData& list) {
    Chart captioned = chart;
    captioned.caption = list.method + ".";
    if (list.columns.back().name == "juilland_d" && list.size > 0) {
      const RowBlock row = list.rows->fetch({0, 1});
      captioned.caption = fmt::format("DP = {:.3f} and D = {:.3f}, {}", row.values[3],
                                      row.values[4], captioned.caption);
    }
    return has_bars ? draw_bars(captioned) : draw_curves(captioned);
  };
}

/// A part's `per_million` is of its own tokens.
ListData list_parts(const Query& query, const concord::Plan& plan, const Subcorpus& subcorpus,
                    const Division& division, const ListOptions& options, const Context& context) {
  ListData list("part", {{"tokens", true}}, subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "part");
  const std::vector<WordCount> counts =
      count_by_part(plan, subcorpus, division, options, context, list.execution);
  const auto labels = std::make_shared<base::WordList>();
  WordColumns table{.labels = labels, .has_own_totals = true};
  for (std::uint64_t part = 0; part < division.size(); ++part) {
    labels->push_back(division.name(*plan.index, part));
    table.rows.push_back(
        {part, counts[part].count, counts[part].documents, division.places(part).size()});
  }
  table.measure = [](const WordRow& row, std::span<double> values) {
    values[0] = static_cast<double>(row.other);
  };
  set_word_rows(list, std::move(table), column, options, context);
  list.draw = chart_of_parts(*plan.index, query, counts, division);
  list.method = fmt::format("{} in {}", count_of(counts.back().count, "hit"), division.describe());
  return list;
}

WordColumns row_of_query(const Query& query, std::span<const WordCount> counts,
                         const Division& division) {
  const auto label = std::make_shared<base::WordList>();
  label->push_back(name_of(query));
  const WordCount all = counts.back();
  WordColumns table{label, {{0, all.count, all.documents}}};
  Spread spread;
  for (std::uint64_t part = 0; part < division.size() && all.count > 0; ++part) {
    spread.add_part(static_cast<double>(counts[part].count) / static_cast<double>(all.count),
                    division.share(part));
  }
  set_measures(table, {spread}, division.size());
  return table;
}

WordColumns rows_of_words(const concord::IndexData& index, const Subcorpus& subcorpus,
                          const Division& division, const ListOptions& options,
                          const Context& context, Execution& execution) {
  const auto lexicon = Lexicon::of(index, options, context);
  WordColumns table{labels_of(lexicon)};
  concord::Job job{.obstacle = "a GPU measures the dispersion of a query, not of every word"};
  job.on_host = [&](const sort::Method& /*method*/) {
    const std::vector<WordCount> counts = count_words(*lexicon, subcorpus, context);
    table.rows = listed_words(*lexicon, counts, options);
    set_measures(table, spread_of_words(*lexicon, subcorpus, division, counts, context),
                 division.size());
  };
  execution = index.residence().run(job, hardware_of(options), context);
  return table;
}

}  // namespace
}  // namespace stats

List List::dispersion(const Index& index, const std::optional<Query>& query, const Parts& parts,
                      const ListOptions& options, const Context& context) {
  if (parts.are_listed && !query) throw UsageError("--by-part needs --word or --query");
  if (query && (!options.stop_words.empty() || !options.pattern.empty() || options.min_count > 1 ||
                options.min_documents > 0)) {
    tell(context, Severity::kNote,
         "--stop-list, --pattern, --min-count and --min-documents are ignored in the dispersion of "
         "a search");
  }
  std::optional<concord::Plan> plan;
  if (query) plan = stats::plan_for(index.data(), *query, options, context);
  const concord::Subcorpus subcorpus =
      plan ? plan->documents(context) : stats::subcorpus_for(index.data(), options, context);
  const stats::Division division(subcorpus, parts);
  if (query && plan && parts.are_listed)
    return {stats::list_parts(*query, *plan, subcorpus, division, options, context), index};

  stats::ListData list("word", {{"dp"}, {"juilland_d"}}, subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "count");
  stats::WordColumns table;
  if (query && plan) {
    const std::vector<stats::WordCount> counts =
        stats::count_by_part(*plan, subcorpus, division, options, context, list.execution);
    table = stats::row_of_query(*query, counts, division);
    list.draw = stats::chart_of_parts(index.data(), *query, counts, division);
  } else {
    table =
        stats::rows_of_words(index.data(), subcorpus, division, options, context, list.execution);
    list.title = "Dispersion";
    constexpr std::size_t kDpColumn = 4;
    list.charted = std::max(list.charted, kDpColumn);
  }
  stats::set_word_rows(list, std::move(table), column, options, context);
  list.method = fmt::format(
      "over {}; DP is not normalised; Juilland's D is of relative frequencies, with the "
      "population's deviation",
      division.describe());
  return {std::move(list), index};
}

}  // namespace wordwarp

#include "stats/trend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "concord/index/spellings.hpp"
#include "concord/query/explain.hpp"
#include "concord/resident/search_job.hpp"
#include "stats/card_lists.hpp"
#include "stats/measures.hpp"
#include "stats/rate_interval.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

constexpr std::uint64_t kPartsOfLoneDocument = 10;

/// The stretches to count hits in, and the cluster that each belongs to. A cluster is a group's
/// tokens in one document. A group that has only one document is cut into ten clusters.
class Sampling {
 public:
  Sampling(const Groups& groups, const concord::Subcorpus& subcorpus)
      : clusters(groups.all.size()), left_out(subcorpus.tokens()) {
    std::vector<std::vector<concord::Document>> parts_of_group(groups.all.size());
    auto next = groups.runs.begin();
    for (const concord::Document& part : subcorpus.parts()) {
      while (next != groups.runs.end() && next->tokens.end <= part.begin) ++next;
      std::uint64_t covered = 0;
      for (auto run = next; run != groups.runs.end() && run->tokens.begin < part.end; ++run) {
        const base::Stretch own = run->tokens.within({part.begin, part.end});
        parts_of_group[run->value].push_back({part.number, own.begin, own.end});
        covered += own.size();
      }
      left_out -= covered;
      if (covered < part.end - part.begin && !first_left_out) first_left_out = part.number;
    }
    for (std::size_t group = 0; group < clusters.size(); ++group)
      add_group(group, parts_of_group[group]);
  }

  std::vector<base::Stretch> stretches;
  /// For each stretch, its group and its cluster there.
  std::vector<std::pair<std::size_t, std::size_t>> owners;
  /// Each group's clusters, with their tokens but as yet no hits.
  std::vector<std::vector<Cluster>> clusters;
  std::uint64_t lone_documents = 0;
  /// The tokens that are in no group, and the document of the first.
  std::uint64_t left_out;
  std::optional<std::uint64_t> first_left_out;

 private:
  void add_group(std::size_t group, std::span<const concord::Document> parts) {
    if (parts.empty()) return;
    if (parts.front().number == parts.back().number) return add_lone_document(group, parts);
    for (std::size_t i = 0; i < parts.size(); ++i)
      add(group, {parts[i].begin, parts[i].end}, i == 0 || parts[i].number != parts[i - 1].number);
  }

  void add_lone_document(std::size_t group, std::span<const concord::Document> parts) {
    ++lone_documents;
    base::Stretch all;
    for (const concord::Document& part : parts) all.end += part.end - part.begin;
    const std::uint64_t count = std::min(kPartsOfLoneDocument, all.size());
    std::uint64_t wanted = 0;
    for (const concord::Document& part : parts) {
      for (std::uint64_t at = part.begin; at < part.end;) {
        const bool is_new = wanted == 0;
        if (is_new) wanted = all.part(clusters[group].size(), count).size();
        const std::uint64_t size = std::min(wanted, part.end - at);
        add(group, {at, at + size}, is_new);
        at += size;
        wanted -= size;
      }
    }
  }

  void add(std::size_t group, base::Stretch tokens, bool starts_cluster) {
    if (starts_cluster) clusters[group].emplace_back();
    clusters[group].back().tokens += tokens.size();
    if (!starts_cluster && stretches.back().end == tokens.begin) {
      stretches.back().end = tokens.end;
      return;
    }
    stretches.push_back(tokens);
    owners.emplace_back(group, clusters[group].size() - 1);
  }
};

/// Returns whether there is any hit.
bool add_rows(const Sampling& sampling, std::span<const std::uint64_t> hits, Trend& trend) {
  std::vector<std::vector<Cluster>> groups = sampling.clusters;
  for (std::size_t i = 0; i < hits.size(); ++i)
    groups[sampling.owners[i].first][sampling.owners[i].second].hits += hits[i];
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (groups[group].empty()) continue;
    Trend::Row row{trend.queries.size() - 1, group};
    for (const Cluster& cluster : groups[group]) {
      row.hits += cluster.hits;
      row.tokens += cluster.tokens;
    }
    const auto [low, high] = rate_interval(groups[group]);
    row.rate = per_million(static_cast<double>(row.hits), static_cast<double>(row.tokens));
    row.low = 1e6 * low;
    row.high = 1e6 * high;
    trend.rows.push_back(row);
  }
  return std::ranges::any_of(hits, [](std::uint64_t count) { return count > 0; });
}

class TrendRows final : public Rows {
 public:
  TrendRows(std::shared_ptr<const Trend> trend, bool has_texts)
      : trend_(std::move(trend)), has_texts_(has_texts) {}

  [[nodiscard]] RowBlock fetch(base::Stretch rows) const override {
    RowBlock block;
    for (const Trend::Row& row : std::span(trend_->rows).subspan(rows.begin, rows.size())) {
      const Groups::Group& group = trend_->groups[row.group];
      block.labels.push_back(trend_->queries[row.query]);
      if (has_texts_) block.texts.push_back(group.label);
      block.values.insert(block.values.end(),
                          {has_texts_ ? NAN : group.place, static_cast<double>(row.hits),
                           static_cast<double>(row.tokens), row.rate, row.low, row.high});
    }
    return block;
  }

 private:
  std::shared_ptr<const Trend> trend_;
  bool has_texts_;
};

void set_rows(ListData& list, const std::shared_ptr<const Trend>& trend,
              const ListOptions& options) {
  const bool has_texts = !std::ranges::all_of(trend->groups, [](const Groups::Group& group) {
    return concord::is_plain_integer(group.label) && group.place == std::stod(group.label);
  });
  list.columns = {{"query"}, {"count", true}, {"tokens", true}, {"per_million"}, {"low"}, {"high"}};
  const bool is_taken = std::ranges::count(list.columns, trend->field, &ListColumn::name) > 0;
  list.columns.insert(list.columns.begin() + 1,
                      {(is_taken ? "doc_" : "") + trend->field, !has_texts, has_texts});
  list.charted = 4;
  list.has_text_bars = true;
  list.draw = [trend](const ListData& own) { return draw_trend(*trend, own.method); };
  list.set_rows(std::make_unique<TrendRows>(trend, has_texts), trend->rows.size(), options);
}

void tell_of_left_out(const concord::IndexData& index, const Groups& groups,
                      const Sampling& sampling, const Context& context) {
  if (!sampling.first_left_out) return;
  tell(context, Severity::kWarning,
       fmt::format("left out {} with no {}{}, the first of them in {}",
                   count_of(sampling.left_out, "token"), groups.name,
                   groups.binning.empty() ? "" : " that fits a bin",
                   index.name({*sampling.first_left_out})));
}

}  // namespace
}  // namespace stats

List List::trend(const Index& index, std::span<const Query> queries, const std::string& by,
                 const ListOptions& options, const Context& context) {
  if (queries.empty()) throw UsageError("say what to count with --word or --query");
  const concord::IndexData& data = index.data();
  if (by.empty())
    throw UsageError("say what to count by, as in --by year:10; " + concord::describe_fields(data));
  const stats::Groups groups(data, by, data.settle_locale(options.locale, context), context);
  const auto trend = std::make_shared<stats::Trend>(stats::Trend{groups.name, {}, groups.all});
  stats::ListData list("query", {}, 0);
  // A query may bring a subcorpus of its own.
  std::map<std::string, stats::Sampling> samplings;
  std::uint64_t lone_documents = 0;
  for (const Query& query : queries) {
    const concord::Plan plan = stats::plan_for(data, query, options, context);
    const concord::Subcorpus subcorpus = plan.documents(context);
    const auto [found, is_new] = samplings.try_emplace(subcorpus.digest(), groups, subcorpus);
    const stats::Sampling& sampling = found->second;
    if (is_new) stats::tell_of_left_out(data, groups, sampling, context);
    list.tokens = std::max(list.tokens, subcorpus.tokens() - sampling.left_out);
    lone_documents = std::max(lone_documents, sampling.lone_documents);
    trend->queries.push_back(stats::name_of(query));
    const std::vector<std::uint64_t> hits = concord::count_hits_in(
        plan, sampling.stretches, stats::hardware_of(options), context, list.execution);
    if (!stats::add_rows(sampling, hits, *trend)) concord::explain_no_hits(data, query, context);
  }
  stats::set_rows(list, trend, options);
  list.method = fmt::format(
      "{} by {}{}; 95% Wilson intervals, widened by how rates vary between documents (Korn and "
      "Graubard)",
      count_of(list.tokens, "token"), groups.name,
      groups.binning.empty() ? "" : ", in " + groups.binning);
  if (lone_documents > 0) {
    list.method += fmt::format("; for {} of one document, between its tenths",
                               count_of(lone_documents, "group"));
  }
  return {std::move(list), index};
}

}  // namespace wordwarp

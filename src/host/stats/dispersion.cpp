#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/context.hpp"
#include "concord/query/search.hpp"
#include "stats/measures.hpp"
#include "stats/word_rows.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

using concord::Subcorpus;

/// The subcorpus, cut up.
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

  /// Counted within the subcorpus.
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
  [[nodiscard]] std::string describe() const {
    return count_of(size_, is_by_document_ ? "document" : "equal part");
  }

 private:
  const Subcorpus* subcorpus_;
  std::vector<Subcorpus::Share> documents_;
  bool is_by_document_;
  std::uint64_t size_;
};

/// Of the hits that start at these places.
WordCount count_within(const Subcorpus& subcorpus, base::Stretch places,
                       const concord::Hits& hits) {
  WordCount own;
  std::uint64_t last_counted = UINT64_MAX;
  subcorpus.for_each(places, [&](std::uint64_t document, base::Stretch positions) {
    const auto count = std::ranges::lower_bound(hits.starts, positions.end) -
                       std::ranges::lower_bound(hits.starts, positions.begin);
    own.count += count;
    own.documents += count > 0 && std::exchange(last_counted, document) != document ? 1 : 0;
  });
  return own;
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
  table.measure = [spreads = std::move(spreads), parts](std::uint32_t id, const WordCount& /*own*/,
                                                        std::span<double> values) {
    values[0] = spreads[id].dp();
    values[1] = spreads[id].juilland_d(parts);
  };
}

/// A part's `per_million` is of its own tokens.
ListData list_parts(const concord::IndexData& index, const Subcorpus& subcorpus,
                    const Division& division, const concord::Hits& hits, const ListOptions& options,
                    const Context& context) {
  ListData list("part", {{"tokens", true}}, subcorpus.tokens());
  WordColumns table;
  std::vector<std::uint32_t> ids;
  for (std::uint32_t part = 0; part < division.size(); ++part) {
    table.labels.push_back(division.name(index, part));
    table.counts.push_back(count_within(subcorpus, division.places(part), hits));
    table.tokens.push_back(division.places(part).size());
    ids.push_back(part);
  }
  table.measure = [sizes = table.tokens](std::uint32_t id, const WordCount& /*own*/,
                                         std::span<double> values) {
    values[0] = static_cast<double>(sizes[id]);
  };
  set_word_rows(list, std::move(table), std::move(ids), list.sort_column(options, "part"), options,
                context);
  list.method = fmt::format("{} in {}", count_of(hits.size(), "hit"), division.describe());
  return list;
}

}  // namespace
}  // namespace stats

List List::dispersion(const Index& index, const std::optional<Query>& query, const Parts& parts,
                      const ListOptions& options, const Context& context) {
  if (parts.are_listed && !query) throw UsageError("--by-part needs --word or --query");
  std::optional<concord::Plan> plan;
  if (query) plan = concord::compile_within(index.data(), *query, options.where, context);
  const concord::Subcorpus subcorpus =
      plan ? plan->documents(context) : concord::Subcorpus(index.data(), options.where, context);
  const stats::Division division(subcorpus, parts);
  const concord::Hits hits = plan ? concord::find_hits(*plan, context) : concord::Hits();
  if (parts.are_listed)
    return List(stats::list_parts(index.data(), subcorpus, division, hits, options, context));

  stats::ListData list("word", {{"dp"}, {"juilland_d"}}, subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "count");
  stats::WordColumns table;
  std::vector<std::uint32_t> ids{0};
  if (query) {
    table.labels.push_back(printable(query->cql.empty() ? query->words : query->cql));
    table.counts = {stats::count_within(subcorpus, {0, subcorpus.tokens()}, hits)};
    stats::Spread spread;
    for (std::uint64_t part = 0; part < division.size() && hits.size() > 0; ++part) {
      const stats::WordCount own = stats::count_within(subcorpus, division.places(part), hits);
      spread.add_part(static_cast<double>(own.count) / static_cast<double>(hits.size()),
                      division.share(part));
    }
    stats::set_measures(table, {spread}, division.size());
  } else {
    const stats::Lexicon lexicon(index.data(), options, context);
    table = {lexicon.words(), stats::count_words(lexicon, subcorpus, context)};
    ids = stats::listed_words(lexicon, table.counts, options);
    stats::set_measures(table,
                        stats::spread_of_words(lexicon, subcorpus, division, table.counts, context),
                        division.size());
  }
  stats::set_word_rows(list, std::move(table), std::move(ids), column, options, context);
  list.method = fmt::format(
      "over {}; DP is not normalised; Juilland's D is of relative frequencies, with the "
      "population's deviation",
      division.describe());
  return List(std::move(list));
}

}  // namespace wordwarp

#include "stats/ngrams.hpp"

#include <fmt/format.h>

#include "concord/query/explain.hpp"
#include "concord/resident/search_job.hpp"
#include "stats/card_lists.hpp"
#include "stats/gram_buckets.hpp"
#include "stats/gram_exchange.hpp"
#include "stats/gram_rows.hpp"
#include "stats/word_job.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

std::vector<GramStarts> starts_in(const concord::Subcorpus& subcorpus, std::size_t n) {
  std::vector<GramStarts> starts;
  for (const concord::Document& part : subcorpus.parts()) {
    if (part.end - part.begin >= n)
      starts.push_back({part.begin, part.end - part.begin + 1 - n, part.number});
  }
  return starts;
}

/// Finds the grams that hold a hit. Each comes once, however many hits it holds.
std::vector<GramStarts> starts_around(const concord::Hits& hits, const concord::Plan& plan,
                                      std::size_t n) {
  std::vector<GramStarts> starts;
  for (std::size_t hit = 0; hit < hits.size(); ++hit) {
    const concord::Document part = plan.part_at(hits.starts[hit]);
    if (hits.length(hit) > n || part.end - part.begin < n) continue;
    const std::uint64_t taken = starts.empty() ? 0 : starts.back().begin + starts.back().size;
    const std::uint64_t first =
        std::max({hits.starts[hit] + hits.length(hit), part.begin + n, taken + n}) - n;
    const std::uint64_t last = std::min(hits.starts[hit], part.end - n);
    if (first <= last) starts.push_back({first, last + 1 - first, part.number});
  }
  return starts;
}

base::RecordFilter filter_for(std::size_t column, const ListOptions& options) {
  // A gram is in no more documents than it has occurrences.
  base::RecordFilter filter{.min_count = std::max(options.min_count, options.min_documents),
                            .limit = options.limit.value_or(UINT64_MAX),
                            .min_groups = options.min_documents};
  if (column > 0)
    filter.order = column == 3 ? base::RecordOrder::kGroups : base::RecordOrder::kCount;
  return filter;
}

void tally_among_ranks(GramRows& rows, const Grams& all, std::uint64_t memory_bytes,
                       const Context& context) {
  const Grams own = all.part(sync::own_share({0, all.size()}, context));
  GramExchange exchange(own.tally_job({0, own.size()}), rows, context);
  const sort::TallySink sink = [&](auto records) { exchange.add(records); };
  if (own.code().n == 1 || !tally_by_buckets(own, memory_bytes, context, sink))
    sort::tally_all(own.as_keys(context), {}, memory_bytes, context, sink);
  exchange.finish();
}

void tally_on_host(ListData& list, std::unique_ptr<GramRows> rows, const Grams& grams,
                   const sort::Method& method, const ListOptions& options, const Context& context) {
  if (sync::ranks_of(context) != nullptr) {
    tally_among_ranks(*rows, grams, options.memory_bytes, context);
  } else if (method.gpu || grams.code().n == 1 ||
             !tally_by_buckets(grams, options.memory_bytes, context, *rows)) {
    sort::tally_all(grams.as_keys(context), method, options.memory_bytes, context,
                    [&](auto records) { rows->add(records); });
  }
  const std::uint64_t count = rows->finish();
  list.set_rows(std::move(rows), count, options);
}

ListData start_list(std::size_t n, std::uint64_t tokens, const std::string& within) {
  ListData list("ngram", {}, tokens);
  list.title = fmt::format("{}-grams", n);
  list.method = fmt::format("{}-grams within {}, of {}", n, within.empty() ? "documents" : within,
                            count_of(tokens, "token"));
  return list;
}

void set_gram_rows(ListData& list, const std::shared_ptr<const Lexicon>& lexicon, std::size_t n,
                   const concord::Subcorpus& subcorpus, std::size_t column,
                   const ListOptions& options, const Context& context) {
  const GramCode code(n, *lexicon);
  const base::RecordFilter filter = filter_for(column, options);
  const auto new_rows = [&] {
    return std::make_unique<GramRows>(lexicon, code, filter, options.memory_bytes, list.tokens,
                                      context);
  };

  const auto tokens = static_cast<double>(subcorpus.tokens());
  concord::Job job{{.words_passed = 4 * static_cast<double>(lexicon->index().tokens()),
                    .key_words = tokens * code.key().words}};
  // About two in three n-grams occur once.
  if (!options.limit) job.size.bytes_moved = (options.min_count > 1 ? 4 : 24) * tokens;
  job.host_sorts = true;
  job.on_cards = [&](const concord::Cards& cards) {
    std::unique_ptr<GramRows> rows = new_rows();
    const std::uint64_t count = tally_on_cards(cards, {lexicon.get(), &subcorpus, code, filter},
                                               context, [&](auto records) { rows->add(records); });
    rows->finish();
    list.set_rows(std::move(rows), count, options);
  };
  job.on_host = [&](const sort::Method& method) {
    tally_on_host(list, new_rows(), {*lexicon, n, starts_in(subcorpus, n)}, method, options,
                  context);
  };
  list.execution = lexicon->index().residence().run(job, hardware_of(options), context);
}

}  // namespace

void check_gram_length(int n) {
  if (n < 1 || n > List::kLongestGram)
    throw UsageError(fmt::format("--n must be from 1 to {}, not {}", List::kLongestGram, n));
}

ListData list_ngrams(const std::shared_ptr<const Lexicon>& lexicon, std::size_t n,
                     const concord::Subcorpus& subcorpus, const ListOptions& options,
                     const Context& context) {
  ListData list = start_list(n, subcorpus.tokens(), options.within);
  const std::size_t column = list.sort_column(options, "count");
  if (n == 1) {
    set_frequency_rows(list, lexicon, subcorpus, column, options, context);
  } else {
    set_gram_rows(list, lexicon, n, subcorpus, column, options, context);
  }
  return list;
}

}  // namespace stats

List List::ngrams(const Index& index, int n, const ListOptions& options, const Context& context) {
  stats::check_gram_length(n);
  const concord::Subcorpus subcorpus = stats::subcorpus_for(index.data(), options, context);
  return {stats::list_ngrams(stats::Lexicon::of(index.data(), options, context), n, subcorpus,
                             options, context),
          index};
}

List List::ngrams_holding(const Index& index, int n, const Query& query, const ListOptions& options,
                          const Context& context) {
  stats::check_gram_length(n);
  const concord::Plan plan = stats::plan_for(index.data(), query, options, context);
  stats::ListData list = stats::start_list(n, plan.documents(context).tokens(), options.within);
  const base::RecordFilter filter = stats::filter_for(list.sort_column(options, "count"), options);
  const auto lexicon = stats::Lexicon::of(index.data(), options, context);
  const concord::Hits hits =
      concord::find_all_hits(plan, stats::hardware_of(options), context, list.execution);
  if (hits.size() == 0) concord::explain_no_hits(index.data(), query, context);
  if (hits.size() > 0 && std::cmp_greater(hits.longest, n))
    tell(context, Severity::kNote, fmt::format("no {}-gram can hold the hits that are longer", n));
  const stats::Grams grams(*lexicon, n, stats::starts_around(hits, plan, n));
  stats::tally_on_host(
      list,
      std::make_unique<stats::GramRows>(lexicon, grams.code(), filter, options.memory_bytes,
                                        list.tokens, context),
      grams, {}, options, context);
  list.title += " with " + stats::name_of(query);
  list.method += fmt::format(", that hold one of {}", count_of(hits.size(), "hit"));
  return {std::move(list), index};
}

}  // namespace wordwarp

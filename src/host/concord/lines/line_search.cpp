#include "concord/lines/line_search.hpp"

#include <algorithm>
#include <atomic>

#include "concord/lines/details.hpp"
#include "concord/lines/hit_lines.hpp"
#include "concord/lines/line_keys.hpp"
#include "concord/lines/senses.hpp"
#include "concord/query/explain.hpp"
#include "concord/query/search.hpp"
#include "concord/resident/card.hpp"
#include "concord/resident/card_jobs.hpp"
#include "concord/resident/search_job.hpp"
#include "kernels/choose.hpp"
#include "sync/communicator.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::concord {
namespace {

using Goal = LineOrder::Goal;

/// Whether a line's value under the key follows from that line alone.
bool is_own_key(const SortKey& key) {
  return key.kind == SortKey::Kind::kWord || key.kind == SortKey::Kind::kDocument ||
         key.kind == SortKey::Kind::kRandom;
}

/// Decides how far each stretch of the corpus can sort or thin its hits without seeing the others.
LineOrder order_for(const Ordering& ordering, double hits) {
  const auto is_few = [&](std::uint64_t count) {
    return count <= kernels::kMostChosenExactly || static_cast<double>(count) < hits / 16;
  };
  const std::vector<SortKey> keys = parse_sort_keys(ordering.keys, 1);
  if (ordering.sample) {
    if (!is_few(*ordering.sample)) return {};
    return {Goal::kSample, *ordering.sample, {}, ordering.seed};
  }
  if (!std::ranges::all_of(keys, is_own_key) || ordering.algorithm != SortAlgorithm::kRadix)
    return {};
  if (ordering.limit && is_few(*ordering.limit))
    return {Goal::kBest, *ordering.limit, keys, ordering.seed};
  return {keys.empty() ? Goal::kAll : Goal::kAllSorted, 0, keys, ordering.seed};
}

class LineSearch {
 public:
  LineSearch(const Index& index, Plan plan, const Ordering& ordering, const std::string& locale,
             const Context& context)
      : index_(&index),
        ordering_(&ordering),
        context_(&context),
        plan_(std::move(plan)),
        alphabet_(index.data(), ordering.keys.empty() ? "" : locale, context),
        details_(std::make_shared<Details>(index.data(), ordering, locale, context)) {}

  Result run() {
    double hits = 0;
    Job job = search_job(plan_, hits);
    order_ = order_for(*ordering_, hits);
    const bool keeps_all = order_.goal == Goal::kAll || order_.goal == Goal::kAllSorted;
    if (order_.goal == Goal::kAllSorted) job.size.lines_sorted = hits;
    if (!keeps_all && order_.count > 0) job.size.lines_compared = hits;
    if (keeps_all) job.size.bytes_moved = 16 * hits;
    job.host_sorts = !ordering_->keys.empty();
    job.on_cards = [this](const Cards& cards) { search_on_cards(cards); };
    job.on_host = [this](const sort::Method& method) { search_on_host(method); };
    const Execution execution = index_->data().residence().run(
        job, {ordering_->placement, ordering_->gpu_memory_bytes}, *context_);
    result_.execution = execution;
    result_.plan = std::make_shared<Plan>(std::move(plan_));
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::unique_ptr<HitLines> lines_of(Hits hits) const {
    auto lines = std::make_unique<HitLines>(*index_, alphabet_);
    lines->set_hits(std::move(hits));
    return lines;
  }

  void search_on_cards(const Cards& cards) {
    CardLines found = find_lines(cards, plan_, order_, alphabet_, *context_);
    if (order_.goal != Goal::kAllSorted) {
      // A page of lines is not worth another trip to the card.
      const sort::Method on_card{.gpu = cards[0].space().gpu(), .workspace = &cards[0].space()};
      const bool is_page = ordering_->limit && ordering_->algorithm == SortAlgorithm::kRadix;
      return finish(std::move(found.hits), found.total, is_page ? sort::Method() : on_card);
    }
    const Stopwatch watch;
    result_ = {.keys = parse_sort_keys(ordering_->keys, found.hits.longest),
               .order = sort::row_numbers(0, found.total),
               .hits = found.total};
    std::unique_ptr<HitLines> lines = lines_of(std::move(found.hits));
    lines->set_details(details_);
    result_.lines = std::move(lines);
    if (found.run_ends.size() > 1) {
      sort::merge_runs(LineKeys(*result_.lines, result_.keys, ordering_->seed, *context_),
                       result_.order, found.run_ends, *context_);
    }
    result_.order.resize(std::min(found.total, ordering_->limit.value_or(UINT64_MAX)));
    result_.sort_seconds = found.sort_seconds + watch.seconds();
  }

  void search_on_host(const sort::Method& method) {
    std::atomic<std::uint64_t> dropped = 0;
    std::function<void(Hits&)> thin = [&](Hits& some) {
      const std::size_t before = some.size();
      if (before > order_.count) some = contenders_among(std::move(some));
      dropped += before - some.size();
    };
    if (order_.goal != Goal::kBest && order_.goal != Goal::kSample) thin = {};
    Hits own = find_own_hits(plan_, *context_, thin);
    const std::uint64_t total = sync::sum_of_ranks(*context_, own.size() + dropped);
    finish(gather_hits(std::move(own), *context_), total, method);
  }

  [[nodiscard]] Hits contenders_among(Hits hits) const {
    const std::unique_ptr<HitLines> lines = lines_of(std::move(hits));
    if (order_.goal == Goal::kSample) {
      keep_sample(*lines, order_.count, order_.seed);
    } else {
      const LineKeys keys(*lines, parse_sort_keys(ordering_->keys, lines->node_words()),
                          order_.seed, *context_);
      sort::Order best = sort::sort_rows(keys, {}, order_.count,
                                         {.threads = 1, .is_cancelled = context_->is_cancelled});
      std::ranges::sort(best);
      lines->keep(best);
    }
    return lines->take_hits();
  }

  /// The hits are in corpus order, and include every hit that can end up among the lines.
  void finish(Hits hits, std::uint64_t total, const sort::Method& method) {
    result_ = {.keys = parse_sort_keys(ordering_->keys, hits.longest), .hits = total};
    std::unique_ptr<HitLines> lines = lines_of(std::move(hits));
    if (ordering_->sample) keep_sample(*lines, *ordering_->sample, ordering_->seed);
    if (std::ranges::count(result_.keys, SortKey::Kind::kSense, &SortKey::kind) > 0)
      lines->set_senses(find_senses(index_->data(), lines->hits(), *ordering_, *context_));
    lines->set_details(details_);
    result_.lines = std::move(lines);
    sort_lines(*ordering_, method, *context_, result_);
  }

  const Index* index_;
  const Ordering* ordering_;
  const Context* context_;
  Plan plan_;
  Alphabet alphabet_;
  std::shared_ptr<const Details> details_;
  LineOrder order_;
  Result result_;
};

}  // namespace

Result search_lines(const Index& index, const Query& query, const Ordering& ordering,
                    const Context& context) {
  const Stopwatch watch;
  const std::string locale = index.data().settle_locale(ordering.locale, context);
  Result result =
      LineSearch(index, compile(index.data(), query, context, locale), ordering, locale, context)
          .run();
  if (result.hits == 0) explain_no_hits(index.data(), query, context);
  result.search_seconds = watch.seconds() - result.sort_seconds;
  return result;
}

Result search_lines(const Index& index, Plan plan, const Ordering& ordering,
                    const Context& context) {
  const std::string locale = index.data().settle_locale(ordering.locale, {});
  return LineSearch(index, std::move(plan), ordering, locale, context).run();
}

void sort_lines(const Ordering& ordering, sort::Method method, const Context& context,
                Result& result) {
  const Stopwatch watch;
  method.algorithm = ordering.algorithm;
  result.order = sort::sort_rows(LineKeys(*result.lines, result.keys, ordering.seed, context),
                                 method, ordering.limit.value_or(UINT64_MAX), context);
  result.sort_seconds = watch.seconds();
}

}  // namespace wordwarp::concord

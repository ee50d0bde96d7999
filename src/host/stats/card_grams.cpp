// N-grams are counted in rounds. In a round each card takes a range of buckets, every card makes
// the keys of those buckets from its share of the text, and the keys go to the cards that took
// them. No n-gram is in two ranges, so nothing has to be merged.

#include <algorithm>
#include <deque>
#include <memory>
#include <numeric>

#include "base/context.hpp"
#include "kernels/corpus/grams.hpp"
#include "kernels/tally.hpp"
#include "sort/cuda_outlet.hpp"
#include "sort/cuda_sort.hpp"
#include "stats/card_lexicon.hpp"
#include "stats/card_lists.hpp"
#include "stats/gram_buckets.hpp"

namespace wordwarp::stats {
namespace {

using concord::Card;
using concord::Cards;

constexpr std::uint32_t kBuckets = 512;
/// Each round reads all the text. Past this many, it is faster to sort the text in parts and merge.
constexpr std::size_t kMostRounds = 32;

/// One card's part in the job.
class CardWorker {
 public:
  /// It counts the card's keys in each bucket, and takes the memory for as many as will fit.
  void start(Card& card, const GramJob& job, const Context& context) {
    card_ = &card;
    context_ = &context;
    device::Workspace& space = card.space();
    const Lexicon& lexicon = *job.lexicon;
    grams_ = {.words = words_on(card, lexicon),
              .unlisted = unlisted_on(card, lexicon),
              .parts = card.parts(job.subcorpus),
              .shape = job.shape,
              .rules = card.table<BucketRule>("buckets of " + lexicon.name(), lexicon.size(), [&] {
                return bucket_rules(lexicon, {0, lexicon.index().tokens()}, kBuckets);
              })};
    card.keep_columns(context);
    count_buckets();
    const std::uint32_t words = job.shape.key().words;
    outlet = std::make_unique<sort::Outlet>(space, words + base::kTallyWords);
    stride_ = space.free_bytes() > (1 << 22) ? 32 : 1;
    starts_ = space.take<std::uint32_t>(kBuckets);
    filled_ = space.take<std::uint32_t>(std::uint64_t{kBuckets} * stride_);
    capacity = sort::require_room_for((16 * words) + kernels::kBytesToTally, space);
    inbox = space.take<std::uint64_t>(std::uint64_t{capacity} * words);
    outbox = space.take<std::uint64_t>(std::uint64_t{capacity} * words);
  }

  [[nodiscard]] std::uint64_t keys_in(base::Stretch buckets) const {
    return before_[buckets.end] - before_[buckets.begin];
  }

  void fill_outbox(base::Stretch buckets) {
    device::Workspace& space = card_->space();
    std::vector<std::uint32_t> starts;
    for (std::uint64_t bucket = buckets.begin; bucket < buckets.end; ++bucket)
      starts.push_back(static_cast<std::uint32_t>(keys_in({buckets.begin, bucket})));
    space.send_bytes(starts_, starts.data(), starts.size() * sizeof starts[0]);
    space.stream().zero_bytes(filled_, starts.size() * stride_ * sizeof filled_[0]);
    const kernels::GramOutbox out{static_cast<std::uint32_t>(buckets.begin),
                                  static_cast<std::uint32_t>(buckets.size()),
                                  starts_,
                                  filled_,
                                  stride_,
                                  outbox};
    for_each_slab([&] { kernels::write_grams(grams_, out, space); });
  }

  std::uint32_t capacity = 0;
  std::uint64_t* inbox = nullptr;
  std::uint64_t* outbox = nullptr;
  std::unique_ptr<sort::Outlet> outlet;

 private:
  void for_each_slab(const std::function<void()>& visit) {
    card_->for_each_slab(grams_.shape.n, 0, *context_, [&](const kernels::Slab& slab) {
      grams_.slab = slab;
      visit();
    });
  }

  void count_buckets() {
    device::Workspace& space = card_->space();
    const device::Workspace::Scope scope(space);
    auto* sizes = space.take_zeroed<std::uint64_t>(kBuckets);
    for_each_slab([&] { kernels::count_grams(grams_, kBuckets, sizes, space); });
    space.fetch<std::uint64_t>(sizes, kBuckets, kBuckets, [this](auto all) {
      std::partial_sum(all.begin(), all.end(), before_.begin() + 1);
    });
    space.wait();
  }

  Card* card_ = nullptr;
  const Context* context_ = nullptr;
  kernels::Grams grams_{};
  /// For each bucket, how many of the card's keys lie in earlier buckets.
  std::vector<std::uint64_t> before_ = std::vector<std::uint64_t>(kBuckets + 1);
  std::uint32_t* starts_ = nullptr;
  std::uint32_t* filled_ = nullptr;
  std::uint32_t stride_ = 1;
};

/// The buckets that each card takes.
using Round = std::vector<base::Stretch>;

class GramTally {
 public:
  GramTally(const Cards& cards, const GramJob& job, const Context& context)
      : cards_(&cards), job_(&job), context_(&context), workers_(cards.size()) {
    cards.for_each([&](Card& card, std::size_t i) { workers_[i].start(card, job, context); });
  }

  std::uint64_t run(const sort::TallySink& sink) {
    const std::vector<Round> rounds = plan_rounds();
    for (const Round& round : rounds) {
      base::report_progress(
          *context_, {"sorting", "words", keys_in({0, round[0].begin}), keys_in({0, kBuckets})});
      exchange(round);
      tally(round, sink);
    }
    cards_->for_each([](Card& card, std::size_t) { card.space().wait(); });
    for (const std::vector<std::uint64_t>& records : held_back_) sink(records);
    return std::reduce(eligible_.begin(), eligible_.end());
  }

 private:
  [[nodiscard]] std::uint64_t keys_in(base::Stretch buckets) const {
    std::uint64_t keys = 0;
    for (const CardWorker& worker : workers_) keys += worker.keys_in(buckets);
    return keys;
  }

  [[nodiscard]] Round round_from(std::uint64_t first) const {
    const std::uint64_t fair_share = keys_in({first, kBuckets}) / workers_.size();
    Round round;
    for (const CardWorker& receiver : workers_) {
      base::Stretch own{round.empty() ? first : round.back().end};
      const auto has_room_for = [&](std::uint64_t end) {
        const auto can_send = [&](const CardWorker& sender) {
          return sender.keys_in({first, end}) <= sender.capacity;
        };
        return keys_in({own.begin, end}) <= receiver.capacity &&
               std::ranges::all_of(workers_, can_send);
      };
      own.end = own.begin;
      while (own.end < kBuckets && keys_in(own) <= fair_share && has_room_for(own.end + 1))
        ++own.end;
      round.push_back(own);
    }
    return round;
  }

  [[nodiscard]] std::vector<Round> plan_rounds() const {
    std::vector<Round> rounds{round_from(0)};
    while (rounds.back().back().end < kBuckets) {
      if (rounds.size() == kMostRounds) (*cards_)[0].space().throw_no_room();
      rounds.push_back(round_from(rounds.back().back().end));
    }
    return rounds;
  }

  void exchange(const Round& round) {
    const std::uint64_t first = round.front().begin;
    const std::uint64_t words = job_->shape.key().words;
    cards_->for_each(
        [&](Card&, std::size_t i) { workers_[i].fill_outbox({first, round.back().end}); });
    cards_->meet();
    cards_->for_each([&](Card& card, std::size_t receiver) {
      std::uint64_t* to = workers_[receiver].inbox;
      for (std::size_t i = 0; i < workers_.size(); ++i) {
        const CardWorker& sender = workers_[i];
        const std::uint64_t size = sender.keys_in(round[receiver]) * words;
        card.space().stream().copy_bytes(
            to, card.space().gpu().id,
            sender.outbox + (sender.keys_in({first, round[receiver].begin}) * words),
            (*cards_)[i].space().gpu().id, size * sizeof *to);
        to += size;
      }
    });
    cards_->meet();
  }

  /// All the cards sort at once, and then give their records in turn.
  void tally(const Round& round, const sort::TallySink& sink) {
    std::deque<device::Workspace::Scope> scopes;
    for (std::size_t i = 0; i < round.size(); ++i) scopes.emplace_back((*cards_)[i].space());
    std::vector<std::pair<kernels::Tally, kernels::Choice>> results(round.size());
    cards_->for_each([&](Card& card, std::size_t i) {
      const auto keys = static_cast<std::uint32_t>(keys_in(round[i]));
      if (keys == 0) return;
      auto& [sorted, choice] = results[i];
      sorted = kernels::tally(workers_[i].inbox, workers_[i].outbox, keys, {job_->shape.key()},
                              card.space());
      choice = kernels::choose_records(sorted, job_->filter, card.space());
    });
    for (std::size_t i = 0; i < round.size(); ++i) {
      if (keys_in(round[i]) > 0) fetch(i, results[i].first, results[i].second, sink);
    }
  }

  void fetch(std::size_t card, const kernels::Tally& sorted, const kernels::Choice& choice,
             const sort::TallySink& sink) {
    (*cards_)[card].use();
    device::Workspace& space = (*cards_)[card].space();
    space.fetch<std::uint32_t>(choice.eligible, 1, 1,
                               [&count = eligible_.emplace_back()](auto own) { count = own[0]; });
    const auto write = [&](const kernels::RecordBatch& batch) {
      kernels::write_records(sorted, choice, batch, space);
    };
    const sort::Outlet& outlet = *workers_[card].outlet;
    if (job_->filter.limit > kernels::kMostChosenExactly) {
      outlet.fetch(choice, write, sink);
      space.wait();
      return;
    }
    // A few records can stay until the end, so that no round needs a wait.
    outlet.fetch(choice, write, [&records = held_back_.emplace_back()](auto some) {
      records.insert(records.end(), some.begin(), some.end());
    });
  }

  const Cards* cards_;
  const GramJob* job_;
  const Context* context_;
  std::vector<CardWorker> workers_;
  /// For each range of buckets, how many records there would be with no limit.
  std::deque<std::uint64_t> eligible_;
  std::deque<std::vector<std::uint64_t>> held_back_;
};

}  // namespace

std::uint64_t tally_on_cards(const Cards& cards, const GramJob& job, const Context& context,
                             const sort::TallySink& sink) {
  return GramTally(cards, job, context).run(sink);
}

}  // namespace wordwarp::stats

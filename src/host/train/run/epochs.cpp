#include "train/run/epochs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <utility>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/random.hpp"
#include "sync/communicator.hpp"
#include "train/checkpoint/checkpoint_file.hpp"
#include "train/merge/merger.hpp"
#include "train/run/divergence.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::training {
namespace {

using base::Stretch;

/// What a rank brings to a meeting.
struct Standing {
  Loss loss;
  bool wants_stop;
  bool wants_save;
};

/// The training from one meeting of the ranks to the next.
struct Leg {
  std::deque<Stretch> own;
  /// What the epoch had left at the start, for this rank and for all.
  std::uint64_t own_tokens = 0;
  std::uint64_t all_tokens = 0;
  std::uint64_t trained = 0;
  Loss loss;
};

/// Ranks meet at the end of each epoch, and when one of them has a reason to save.
class Epochs {
 public:
  Epochs(const Job& job, const corpus::CorpusData& corpus, Engine& engine, const Context& caller,
         RunState& state)
      : job_(job),
        corpus_(&corpus),
        engine_(&engine),
        caller_(&caller),
        state_(&state),
        share_of_rate_(safe_share_of_rate(job)) {
    if (sync::ranks_of(caller) != nullptr || engine.replica_count() > 1)
      merger_.emplace(job, engine);
  }

  void run(TrainResult& result) {
    const Stopwatch watch;
    result.train_seconds = watch.seconds();
    while (!state_->is_finished(job_.options->epochs)) {
      if (state_->left.empty()) {
        state_->losses.emplace_back();
        state_->left = {{0, job_.tokens}};
      }
      Leg leg = plan_leg();
      train(leg);
      const bool stops = meet(leg);
      const bool finished = state_->is_finished(job_.options->epochs);
      if (merger_ && (finished || is_saving_)) merger_->merge_all();
      result.train_seconds = watch.seconds();
      if (finished || is_saving_) store();
      if (stops) throw Cancelled();
      if (state_->left.empty()) announce_epoch(finished || is_saving_);
    }
    std::vector<std::uint64_t> words = engine_->words_by_replica();
    if (words.empty()) words = {words_};
    result.words_by_worker = sync::gather_values(*caller_, words);
    if (merger_) {
      result.bytes_sent_by_worker =
          sync::gather_values(*caller_, std::vector(words.size(), merger_->bytes_sent()));
    }
    if (sync::ranks_of(*caller_) != nullptr && merger_)
      result.network_bytes_by_rank =
          sync::gather_values(*caller_, std::vector{merger_->network_bytes()});
  }

 private:
  [[nodiscard]] bool keeps_checkpoint() const { return !job_.options->checkpoint.empty(); }
  [[nodiscard]] bool wants_stop() const { return caller_->is_cancelled && caller_->is_cancelled(); }
  [[nodiscard]] bool wants_save() const {
    return keeps_checkpoint() &&
           (wants_stop() || since_save_.seconds() >= job_.options->checkpoint_seconds);
  }

  [[nodiscard]] Leg plan_leg() const {
    // One rank carries the epoch's loss on, so that its sum does not depend on the meetings.
    Leg leg{.loss = is_first_rank(*caller_) ? state_->losses.back() : Loss()};
    for (const Stretch& left : state_->left) {
      const Stretch own = left.within(corpus_->shard.own);
      if (own.size() > 0) leg.own.push_back(own);
      leg.own_tokens += own.size();
      leg.all_tokens += left.size();
    }
    return leg;
  }

  void train(Leg& leg) {
    if (merger_) {
      const std::uint64_t rounds = merger_->rounds_for(leg.all_tokens);
      for (std::uint64_t round = 0; round < rounds; ++round) {
        while (leg.trained < Stretch{0, leg.own_tokens}.part(round, rounds).end) {
          train_batch(leg, Stretch{0, leg.own_tokens}.part(round, rounds).end - leg.trained);
          merger_->after_batch();
        }
        const std::uint64_t left =
            leg.all_tokens - Stretch{0, leg.all_tokens}.part(round, rounds).end;
        const double alpha =
            alpha_after(static_cast<double>((job_.tokens * state_->epoch()) - left));
        if (merger_->end_round(wants_save(), alpha)) break;
      }
      merger_->pause();
    } else {
      do {
        train_batch(leg, leg.own_tokens);
      } while (!leg.own.empty() && !wants_save());
    }
    record(engine_->drain(), leg);
    report_progress(leg);
  }

  /// The words that all ranks have trained, supposing that the others keep pace with this one.
  [[nodiscard]] double words_done(const Leg& leg) const {
    return static_cast<double>((job_.tokens * state_->epoch()) - leg.all_tokens) +
           (static_cast<double>(leg.trained) * pace(leg));
  }
  static double pace(const Leg& leg) {
    return static_cast<double>(leg.all_tokens) /
           static_cast<double>(std::max<std::uint64_t>(leg.own_tokens, 1));
  }
  void report_progress(const Leg& leg) const {
    base::report_progress(*job_.context,
                          {"training", "words", static_cast<std::uint64_t>(words_done(leg) + 0.25),
                           job_.tokens * job_.options->epochs});
  }

  [[nodiscard]] double alpha_step() const {
    return (job_.options->effective_min_alpha() - job_.options->effective_alpha()) /
           static_cast<double>(job_.tokens * job_.options->epochs);
  }
  [[nodiscard]] double alpha_after(double words) const {
    return job_.options->effective_alpha() + (alpha_step() * words);
  }

  void train_batch(Leg& leg, std::uint64_t most) {
    report_progress(leg);
    Stretch& next = leg.own.front();
    const std::uint64_t tokens =
        std::min<std::uint64_t>({most, next.size(), engine_->batch_tokens()});
    Batch batch = cut_batch(corpus_->ids, next.begin - corpus_->shard.first, tokens);
    batch.position += corpus_->shard.first;
    batch.epoch_key = base::random_bits(job_.options->seed, state_->epoch());
    const double boost = share_of_rate_ * (merger_ ? merger_->boost() : 1);
    batch.alpha =
        boost * alpha_after(words_done(leg) - (pace(leg) * static_cast<double>(batch.begin)));
    batch.alpha_step = boost * alpha_step() * pace(leg);
    record(engine_->train(batch), leg);
    corpus_->storage->release(base::bytes_of(batch.ids));

    leg.trained += tokens;
    words_ += tokens;
    next.begin += tokens;
    if (next.size() == 0) leg.own.pop_front();
  }

  void record(const Loss& loss, Leg& leg) const {
    leg.loss += loss;
    // A merge can overshoot for a round or two and recover, so there the epoch's mean counts.
    constexpr std::uint64_t kTelling = 100'000;
    if (!merger_ || !std::isfinite(loss.sum)) check_loss(loss, job_, state_->epoch());
    if (leg.loss.predictions >= kTelling) check_loss(leg.loss, job_, state_->epoch());
  }

  /// Brings the state up to date. Returns whether some rank was interrupted.
  bool meet(const Leg& leg) {
    state_->left = sync::gather_values<Stretch>(*caller_, {leg.own.begin(), leg.own.end()});
    Loss& loss = state_->losses.back() = {};
    bool stops = false;
    is_saving_ = keeps_checkpoint() && state_->left.empty();
    const bool interrupted = keeps_checkpoint() && wants_stop();
    for (const Standing& standing :
         sync::gather_values<Standing>(*caller_, {{leg.loss, interrupted, wants_save()}})) {
      loss += standing.loss;
      stops = stops || standing.wants_stop;
      is_saving_ = is_saving_ || standing.wants_save;
    }
    if (state_->left.empty()) {
      check_loss(loss, job_, state_->epoch());
      tell_loss(loss);
    }
    return stops;
  }

  /// Of many epochs that take a moment each, only a few get a line.
  void tell_loss(const Loss& loss) {
    constexpr int kFewEpochs = 10;
    const int epoch = state_->epoch();
    const int epochs = job_.options->epochs;
    if (epochs > kFewEpochs && epoch > 1 && epoch < epochs && since_told_.seconds() < 1) return;
    since_told_.lap();
    tell(*caller_, Severity::kInfo,
         fmt::format("epoch {}/{}: loss {:.4f}", epoch, epochs, loss.mean()));
  }

  void announce_epoch(bool is_stored) {
    if (!job_.options->on_epoch) return;
    const Loss& loss = state_->losses.back();
    job_.options->on_epoch({state_->epoch(), loss.mean(), loss.predictions, [&] {
                              if (!std::exchange(is_stored, true)) {
                                if (merger_) merger_->merge_all();
                                engine_->store_weights();
                              }
                              return copy_model(job_, *corpus_, *state_);
                            }});
  }

  void store() {
    engine_->store_weights();
    if (job_.input_home == nullptr) check_weights(job_, state_->epoch());
    if (!is_saving_) return;
    if (is_first_rank(*caller_)) write_checkpoint(job_, *corpus_, *state_);
    // No rank may end the job before the file is in place.
    if (sync::Communicator* ranks = sync::ranks_of(*caller_)) ranks->broadcast({});
    since_save_.lap();
  }

  Job job_;
  const corpus::CorpusData* corpus_;
  Engine* engine_;
  const Context* caller_;
  RunState* state_;
  double share_of_rate_;
  std::optional<Merger> merger_;
  Stopwatch since_save_;
  Stopwatch since_told_;
  bool is_saving_ = false;
  std::uint64_t words_ = 0;
};

}  // namespace

void run_epochs(const Job& job, const corpus::CorpusData& corpus, Engine& engine,
                const Context& caller, RunState& state, TrainResult& result) {
  Epochs(job, corpus, engine, caller, state).run(result);
}

}  // namespace wordwarp::training

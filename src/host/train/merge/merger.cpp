#include "train/merge/merger.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/context.hpp"

namespace wordwarp::training {
namespace {

std::size_t count_replicas(const Job& job, const Engine& engine) {
  const auto counts = sync::gather_values<std::size_t>(*job.context, {engine.replica_count()});
  return std::reduce(counts.begin(), counts.end());
}

/// The square root of the number of replicas, but never so much that one replica's own training
/// might diverge.
float choose_boost(const Job& job, std::size_t replicas) {
  constexpr double kSafeRate = 0.1;
  return static_cast<float>(std::clamp(std::min(std::sqrt(static_cast<double>(replicas)),
                                                kSafeRate / job.options->effective_alpha()),
                                       1.0, kMostBoost));
}

/// With subwords only the mean of a word's pieces is trained, so each piece also wanders freely,
/// and the replicas seem to disagree even where all make the same correction. So large changes are
/// averaged, "large" being measured against the rate. Other models learn faster without that limit.
MergeRule choose_rule(const Job& job, std::size_t replicas, float boost, double alpha) {
  constexpr double kSmallSquaresPerRate = 16;
  MergeRule rule{1 / boost, 1 / static_cast<float>(replicas)};
  // The oldest changes in a merge are from part of an epoch ago, when the rate was higher.
  const double earlier = alpha + (job.options->effective_alpha() / job.options->epochs / 8);
  if (job.options->subwords)
    rule.small_squares = static_cast<float>(kSmallSquaresPerRate * boost * earlier);
  return rule;
}

}  // namespace

Merger::Merger(const Job& job, Engine& engine)
    : job_(job),
      ranks_(sync::ranks_of(*job.context)),
      all_replicas_(count_replicas(job, engine)),
      boost_(choose_boost(job, all_replicas_)),
      schedule_(job, all_replicas_),
      replicas_(engine.replicate(schedule_.most_floats())) {
  if (!replicas_) replicas_ = make_host_replica(*job.weights, thread_count(*job.context));
  if (ranks_ == nullptr) return;
  sent_before_ = ranks_->bytes_sent();
  exchange_ = job.options->sync == Sync::kDownpour ? make_downpour(job, *ranks_)
                                                   : make_allreduce(job, *ranks_);
}

std::uint64_t Merger::rounds_for(std::uint64_t tokens) const {
  const double share = static_cast<double>(tokens) / static_cast<double>(job_.tokens);
  return static_cast<std::uint64_t>(
      std::ceil(share * static_cast<double>(schedule_.rounds_per_epoch())));
}

void Merger::begin(const Selection& rows, bool asks_for_meeting) {
  rows_ = rows;
  asks_for_meeting_ = asks_for_meeting;
  replicas_->pack(rows);
  stage_ = Stage::kPacked;
  bytes_sent_ += rows.floats(*job_.weights) * sizeof(float);
  if (!replicas_->is_asynchronous()) send();
}

void Merger::send() {
  if (stage_ != Stage::kPacked || !exchange_) return;
  exchange_->start(rows_, *replicas_, rule_, asks_for_meeting_ ? next_meeting_ : 0);
  stage_ = Stage::kSent;
}

bool Merger::complete() {
  if (stage_ == Stage::kIdle) return false;
  send();
  stage_ = Stage::kIdle;
  if (!exchange_) {
    replicas_->apply_own_sum(rule_);
    return asks_for_meeting_;
  }
  const Exchange::Reply reply = exchange_->wait(next_meeting_);
  replicas_->apply(reply.records, exchange_->answers_with(), rule_);
  return reply.meeting_called;
}

void Merger::after_batch() { send(); }

bool Merger::end_round(bool asks_for_meeting, double alpha) {
  rule_ = choose_rule(job_, all_replicas_, boost_, alpha);
  base::throw_if_cancelled(*job_.context);
  if (complete()) return true;
  begin(schedule_.at(round_++), asks_for_meeting);
  return false;
}

void Merger::pause() {
  complete();
  ++next_meeting_;
}

void Merger::merge_all() {
  // Parameter ranks have the whole result only when all have pushed, so all then pull again.
  const bool has_servers = exchange_ && exchange_->answers_with() == Answer::kWeights;
  for (int pass = 0; pass < (has_servers ? 2 : 1); ++pass) {
    for (const Selection& rows : schedule_.everything()) {
      base::throw_if_cancelled(*job_.context);
      begin(rows, false);
      complete();
    }
    if (has_servers) ranks_->all_gather({});
  }
}

}  // namespace wordwarp::training

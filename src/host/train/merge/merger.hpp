#pragma once

#include <cstdint>
#include <memory>

#include "train/engine.hpp"
#include "train/merge/exchange.hpp"
#include "train/merge/schedule.hpp"

namespace wordwarp::training {

/// Keeps the replicas of all devices and ranks together. The rows that a round ends by sending are
/// on their way while the next round trains, and are applied at its end.
class Merger {
 public:
  /// Collective. The engine must outlive it, and have trained nothing yet.
  Merger(const Job& job, Engine& engine);

  /// What the learning rate must be multiplied by; see train/portable/merge_rule.hpp.
  [[nodiscard]] float boost() const { return boost_; }
  /// How many rounds it takes to train so many tokens, counted over all ranks.
  [[nodiscard]] std::uint64_t rounds_for(std::uint64_t tokens) const;

  void after_batch();
  /// Returns whether the ranks should now meet, because this one or another has asked to. `alpha`
  /// is the rate that the round ended at, without the boost, and must be the same on every rank.
  bool end_round(bool asks_for_meeting, double alpha);
  /// Completes what is on its way, before a meeting.
  void pause();
  /// At a meeting, once the engine has drained: makes all replicas the same. Collective.
  void merge_all();

  /// The size of the records that each replica has put in.
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }
  /// What this rank has sent to the others since the merger began. There must be others.
  [[nodiscard]] std::uint64_t network_bytes() const { return ranks_->bytes_sent() - sent_before_; }

 private:
  enum class Stage : std::uint8_t { kIdle, kPacked, kSent };

  void begin(const Selection& rows, bool asks_for_meeting);
  void send();
  bool complete();

  Job job_;
  sync::Communicator* ranks_;
  std::size_t all_replicas_;
  float boost_;
  Schedule schedule_;
  std::unique_ptr<Replicas> replicas_;
  /// Null where there is one process.
  std::unique_ptr<Exchange> exchange_;

  MergeRule rule_;
  std::uint64_t round_ = 0;
  std::uint64_t next_meeting_ = 1;
  Stage stage_ = Stage::kIdle;
  Selection rows_;
  bool asks_for_meeting_ = false;
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t sent_before_ = 0;
};

}  // namespace wordwarp::training

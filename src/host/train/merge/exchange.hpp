#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sync/communicator.hpp"
#include "train/engine.hpp"
#include "train/merge/replicas.hpp"

namespace wordwarp::training {

/// How ranks trade their records, one selection at a time.
class Exchange {
 public:
  Exchange() = default;
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  [[nodiscard]] virtual Answer answers_with() const = 0;

  /// Takes the replicas' sum and sends it off. `meeting` is the number of the meeting that this
  /// rank asks for, or 0 for none. At a meeting all ranks pause, to end an epoch or to save.
  virtual void start(const Selection& rows, Replicas& replicas, const MergeRule& rule,
                     std::uint64_t meeting) = 0;

  struct Reply {
    std::span<const float> records;
    /// Some rank has asked for the meeting that `wait` was given.
    bool meeting_called;
  };
  virtual Reply wait(std::uint64_t next_meeting) = 0;
};

/// Every rank sums the same rows in the same round.
std::unique_ptr<Exchange> make_allreduce(const Job& job, sync::Communicator& ranks);
/// Each rank goes at its own pace. Before the exchange is destroyed, the ranks must make a
/// collective call, since each may still be serving the others.
std::unique_ptr<Exchange> make_downpour(const Job& job, sync::Communicator& ranks);

}  // namespace wordwarp::training

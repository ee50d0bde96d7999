#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "wordwarp/context.hpp"

namespace wordwarp {

namespace sync {
class Communicator;
}

/// The processes that an MPI launcher started together. A process joins at most once.
///
/// With a context from `share`, `Corpus::read` and `train` are one job of all the ranks: each must
/// make the same calls, and each gets the whole model. So are `Index::build`, `append` and
/// `open_cached`, and searches and lists, whose lines and rows only rank 0 is sure to get.
class Cluster {
 public:
  using Listener = std::function<void(Severity, std::string_view)>;

  /// Null if no launcher started this process, in which case MPI is not even loaded.
  /// Rank 0's listener hears every rank's notes and warnings, each text once.
  static std::unique_ptr<Cluster> join(Listener listener = {});
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;

  /// The context for this rank: its part of the node's CPUs unless `threads` is set, progress on
  /// rank 0 alone, and cancellation when another rank fails. The cluster must outlive it.
  [[nodiscard]] Context share(Context context) const;

  /// Ends a job that went well. It waits for all the ranks, and throws if one has failed.
  void leave();

  /// Ends a job that did not. On rank 0 it returns the message of the first rank to fail: print
  /// it, and call `abort`. Other ranks are ended while they wait here, so that the user gets one
  /// message. Only if rank 0 does not answer within seconds do they return with their own.
  std::string fail(const std::string& message);
  /// Has the launcher end every rank, this one too.
  [[noreturn]] void abort(int status);

 private:
  class Impl;
  explicit Cluster(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// Of the job that a context belongs to. A process on its own is the first of one.
bool is_first_rank(const Context& context);
bool has_other_ranks(const Context& context);
/// Every rank calls it, and gets rank 0's text once that has called it.
std::string from_first_rank(std::string text, const Context& context);

}  // namespace wordwarp

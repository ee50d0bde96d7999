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
/// With a context from `share`, `Corpus::read` and `train` are one job of all the ranks: each rank
/// must make the same calls, and each gets the whole model. `Index::build`, `Index::append`,
/// `Index::open_cached`, searches and lists are joint jobs too, but only rank 0 is sure to get the
/// lines and rows.
class Cluster {
 public:
  using Listener = std::function<void(Severity, std::string_view)>;

  /// Joins the job. Returns null if no launcher started this process, in which case MPI is not even
  /// loaded. Rank 0's listener hears every rank's notes and warnings, each text once.
  static std::unique_ptr<Cluster> join(Listener listener = {});
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// This process's number, from 0.
  [[nodiscard]] int rank() const;
  /// The number of ranks.
  [[nodiscard]] int size() const;

  /// Returns `context` adapted to this rank: it uses its share of the host's CPUs unless `threads`
  /// is set, reports progress only on rank 0, and is cancelled when another rank fails. The cluster
  /// must outlive the result.
  [[nodiscard]] Context share(Context context) const;

  /// Ends a job that went well. It waits for all the ranks, and throws if one has failed.
  void leave();

  /// Ends a job that has failed. On rank 0 it returns the message of the first rank to fail: print
  /// it, and call `abort`. Other ranks are ended while they wait here, so that the user gets one
  /// message. They return their own message only if rank 0 does not answer within seconds.
  std::string fail(const std::string& message);
  /// Asks the launcher to end every rank, this one too, with the exit status `status`.
  [[noreturn]] void abort(int status);

 private:
  class Impl;
  explicit Cluster(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// Whether this process is rank 0 of the context's job. A process on its own counts as rank 0.
bool is_first_rank(const Context& context);
/// Whether the context belongs to a job of several ranks.
bool has_other_ranks(const Context& context);
/// Returns rank 0's `text` on every rank. All ranks must call it, and they wait for rank 0.
std::string from_first_rank(std::string text, const Context& context);

}  // namespace wordwarp

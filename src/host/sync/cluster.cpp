#include "wordwarp/cluster.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <set>
#include <thread>

#include "sync/communicator.hpp"
#include "sync/launcher.hpp"
#include "sync/pulses.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

using namespace std::chrono_literals;
using sync::Channel;

/// The first byte of a report to rank 0.
enum class Report : char { kNote, kWarning, kFailure, kLostRank, kDone };

/// How long a failed rank waits. By then rank 0 has ended the job, unless it is itself stuck.
constexpr auto kPatience = 5s;

}  // namespace

/// Its thread keeps transfers moving while the rank trains, listens for lost ranks, and on rank 0
/// reads the reports.
class Cluster::Impl {
 public:
  Impl(std::unique_ptr<sync::Transport> transport, Listener listener)
      : ranks(std::move(transport)),
        listener_(std::move(listener)),
        watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

  void report(Report kind, std::string_view text) {
    if (ranks.rank() == 0) return hear(kind, std::string(text));
    ranks.send(0, Channel::kReports, static_cast<char>(kind) + std::string(text));
  }

  std::optional<std::string> failure() {
    const std::scoped_lock lock(mutex_);
    return failure_;
  }

  void leave() {
    report(Report::kDone, "");
    if (ranks.rank() == 0) ranks.wait_until([&] { return done_ == ranks.size(); });
    ranks.broadcast({});
    watcher_ = {};
    ranks.finalize();
  }

  sync::Communicator ranks;
  std::atomic<bool> has_lost_a_rank = false;

 private:
  void watch(const std::stop_token& stop) {
    try {
      while (!stop.stop_requested()) {
        std::this_thread::sleep_for(ranks.pending() > 0 ? 1ms : 4ms);
        ranks.make_progress();
        while (const auto message = ranks.try_receive(sync::Transport::kAnyRank, Channel::kReports))
          hear(static_cast<Report>(message->bytes.at(0)), message->bytes.substr(1));
        if (const auto silence = pulses_.check()) hear(Report::kLostRank, *silence);
      }
    } catch (const std::exception& error) {
      hear(Report::kFailure, error.what());
    }
  }

  void hear(Report kind, const std::string& text) {
    const std::scoped_lock lock(mutex_);
    if (kind == Report::kDone) {
      ++done_;
    } else if (kind == Report::kFailure || kind == Report::kLostRank) {
      if (kind == Report::kLostRank) has_lost_a_rank = true;
      if (!failure_) failure_ = text;
      ranks.give_up();
    } else if (heard_.insert(text).second && listener_) {
      listener_(kind == Report::kNote ? Severity::kNote : Severity::kWarning, text);
    }
  }

  sync::Pulses pulses_{ranks};
  Listener listener_;
  std::mutex mutex_;
  std::set<std::string> heard_;
  std::optional<std::string> failure_;
  std::atomic<int> done_ = 0;
  std::jthread watcher_;
};

Cluster::Cluster(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Cluster::~Cluster() = default;

std::unique_ptr<Cluster> Cluster::join(Listener listener) {
  std::unique_ptr<sync::Transport> transport = sync::start_transport(listener);
  if (!transport) return nullptr;
  return std::unique_ptr<Cluster>(
      new Cluster(std::make_unique<Impl>(std::move(transport), std::move(listener))));
}

int Cluster::rank() const { return impl_->ranks.rank(); }
int Cluster::size() const { return impl_->ranks.size(); }

Context Cluster::share(Context context) const {
  Impl* impl = impl_.get();
  const sync::NodeShare& node = impl->ranks.node();
  if (rank() == 0 && node.bound_ranks > 0 && context.threads != 1) {
    impl->report(
        Report::kNote,
        fmt::format("the launcher bound {} to one core{}; to use more, give mpirun "
                    "--bind-to none, or srun --cpus-per-task",
                    count_of(node.bound_ranks, "rank"), node.bound_ranks > 1 ? " each" : ""));
  }
  if (node.threads_collide) {
    impl->report(Report::kWarning,
                 "OMP_PROC_BIND or OMP_PLACES pins the threads of several ranks to the same CPUs; "
                 "unset it, or have the launcher give each rank its own");
  }
  context.ranks = &impl->ranks;
  if (context.threads == 0) context.threads = node.threads;
  if (rank() != 0) context.on_progress = {};
  context.on_message = [impl, own = context.on_message](Severity level, std::string_view text) {
    if (level != Severity::kInfo) {
      impl->report(level == Severity::kNote ? Report::kNote : Report::kWarning, text);
    } else if (own && impl->ranks.rank() == 0) {
      own(level, text);
    }
  };
  context.is_cancelled = [impl, own = context.is_cancelled] {
    return impl->ranks.has_given_up() || (own && own());
  };
  return context;
}

void Cluster::leave() { impl_->leave(); }

std::string Cluster::fail(const std::string& message) {
  if (rank() == 0) return impl_->failure().value_or(message);
  std::string placed = fmt::format("rank {} on {}: {}", rank(), sync::host_name(),
                                   impl_->failure().value_or(message));
  try {
    // What fails on every rank is better told by rank 0, with no rank's name before it.
    std::this_thread::sleep_for(300ms);
    impl_->report(impl_->has_lost_a_rank ? Report::kLostRank : Report::kFailure, placed);
    // If rank 0 is lost, the lowest of the others speaks and ends the rest.
    std::this_thread::sleep_for(kPatience + (std::min(rank() - 1, 5) * 2s));
  } catch (const std::exception&) {
    return placed;
  }
  return placed;
}

void Cluster::abort(int status) {
  if (impl_->has_lost_a_rank) sync::end_mpirun();
  impl_->ranks.abort(status);
  std::_Exit(status);
}

bool is_first_rank(const Context& context) {
  return context.ranks == nullptr || context.ranks->rank() == 0;
}

bool has_other_ranks(const Context& context) { return sync::ranks_of(context) != nullptr; }

std::string from_first_rank(std::string text, const Context& context) {
  return has_other_ranks(context) ? context.ranks->broadcast(std::move(text)) : text;
}

}  // namespace wordwarp

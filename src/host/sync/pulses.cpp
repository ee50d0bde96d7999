#include "sync/pulses.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "sync/time_limit.hpp"

namespace wordwarp::sync {
namespace {

constexpr double kPulsesInPatience = 6;

}  // namespace

std::string host_name() {
  std::string name(256, '\0');
  gethostname(name.data(), name.size() - 1);
  return name.substr(0, name.find('\0'));
}

Pulses::Pulses(Communicator& ranks)
    : ranks_(&ranks),
      // A launcher may not pass the variable on to other hosts.
      patience_(std::stod(ranks.broadcast(std::to_string(time_limit("WORDWARP_MPI_SECONDS"))))),
      hosts_(ranks.all_gather(host_name())),
      last_heard_(ranks.size()) {}

std::optional<std::string> Pulses::check() {
  // Time for which the scheduler has suspended the whole job is nobody's silence.
  const double interval = patience_ / kPulsesInPatience;
  clock_ += std::min(since_check_.lap(), interval);
  while (const auto pulse = ranks_->try_receive(Transport::kAnyRank, Channel::kPulses))
    last_heard_[pulse->from] = clock_;
  last_heard_[ranks_->rank()] = clock_;
  if (clock_ - last_sent_ >= interval) {
    last_sent_ = clock_;
    for (int rank = 0; rank < ranks_->size(); ++rank) {
      if (rank != ranks_->rank()) ranks_->send(rank, Channel::kPulses, {});
    }
  }
  const auto rank = std::ranges::min_element(last_heard_) - last_heard_.begin();
  if (clock_ - last_heard_[rank] < patience_) return std::nullopt;
  return fmt::format(
      "rank {} on {} has not answered for {:g} s; check that host and the network, or raise "
      "WORDWARP_MPI_SECONDS",
      rank, hosts_[rank], patience_);
}

}  // namespace wordwarp::sync

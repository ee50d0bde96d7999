#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sync/transport.hpp"

namespace wordwarp::sync {

/// Messages between two ranks on one channel keep their order. One thread reads each channel.
enum class Channel : std::uint8_t {
  kReports,
  kCollective,
  kShards,
  kPushes,
  kPulls,
  kAddends,
  kSums,
  kPulses,
};

/// The sends and receives that are on their way. Each keeps its buffer alive, so that an exception
/// cannot free one that MPI is still using. One thread at a time may call it.
class Transfers {
 public:
  using Tickets = std::vector<Transport::Ticket>;
  using Owner = std::shared_ptr<const void>;

  explicit Transfers(Transport& transport) : transport_(&transport) {}

  /// Bytes go in parts of `Transport::kMostAtOnce`, and end with a shorter one.
  void send(std::span<const char> bytes, const Owner& owner, int to, Channel channel, Tickets& out);
  /// Takes what `send` has sent, if its size is known.
  void receive(std::span<char> bytes, const Owner& owner, int from, Channel channel, Tickets& out);
  Transport::Ticket receive_part(std::span<char> bytes, const Owner& owner, int from,
                                 Channel channel);

  /// Moves the transfers on, which MPI does only while it is being called.
  void poll();
  [[nodiscard]] bool are_done(const Tickets& tickets) const;
  [[nodiscard]] std::size_t size() const { return pending_.size(); }
  /// The bytes sent to other ranks since the start.
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  Transport* transport_;
  std::map<Transport::Ticket, Owner> pending_;
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace wordwarp::sync

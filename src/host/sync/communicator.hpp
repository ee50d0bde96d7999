#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/packing.hpp"
#include "sync/node.hpp"
#include "sync/transport.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::sync {

/// Messages between two ranks on one channel keep their order. One thread reads each channel.
enum class Channel : std::uint8_t { kReports, kCollective, kShards, kPushes, kPulls };

struct Message {
  int from;
  std::string bytes;
};

/// Messages of any length, and collective calls, over a transport. Any thread may call it.
///
/// Every wait sleeps, and throws `Cancelled` once `give_up` has been called. Buffers are shared
/// with it, so that an exception cannot free one that MPI is still using.
class Communicator {
 public:
  explicit Communicator(std::unique_ptr<Transport> transport);

  [[nodiscard]] int rank() const { return place_.rank; }
  [[nodiscard]] int size() const { return place_.size; }
  [[nodiscard]] const NodeShare& node() const { return node_; }

  /// Returns at once.
  void send(int to, Channel channel, std::string bytes);
  /// How many parts of messages or of sums are still on their way.
  [[nodiscard]] std::size_t pending() const;
  /// Waits only for a message that has begun to arrive.
  std::optional<Message> try_receive(int from, Channel channel);
  Message receive(int from, Channel channel);

  /// Collective. Rank 0 gives every rank's bytes to `take`, in the order of ranks.
  void gather(std::string bytes, const std::function<void(std::string)>& take);
  /// Collective. Returns rank 0's bytes.
  std::string broadcast(std::string bytes);
  std::vector<std::string> all_gather(std::string bytes);

  /// Collective, and in place. It goes on in the background until `wait`.
  using Tickets = std::vector<Transport::Ticket>;
  Tickets start_sum(const std::shared_ptr<std::vector<float>>& values);
  void wait(const Tickets& tickets);

  /// Moves transfers on, which MPI does only while it is being called.
  void make_progress();
  void wait_until(const std::function<bool()>& is_ready);
  void give_up() { gave_up_ = true; }
  [[nodiscard]] bool has_given_up() const { return gave_up_; }

  /// After which nothing else may be called.
  void finalize();
  void abort(int status);

 private:
  std::optional<Message> try_receive_part(int from, Channel channel);

  mutable std::mutex mutex_;
  std::unique_ptr<Transport> transport_;
  Transport::Place place_;
  /// Each with the buffer that it uses.
  std::map<Transport::Ticket, std::shared_ptr<const void>> pending_;
  std::atomic<bool> gave_up_ = false;
  NodeShare node_;
};

/// Null unless the context is that of a job of several ranks.
inline Communicator* ranks_of(const Context& context) {
  return context.ranks != nullptr && context.ranks->size() > 1 ? context.ranks : nullptr;
}

/// Every rank's values, one after another; the values themselves where there is one process.
template <typename Plain>
std::vector<Plain> gather_values(const Context& context, std::vector<Plain> values) {
  Communicator* ranks = ranks_of(context);
  if (ranks == nullptr) return values;
  std::vector<Plain> all;
  for (const std::string& bytes : ranks->all_gather(base::Packer().values(values).take())) {
    values = base::Unpacker(bytes).values<Plain>();
    all.insert(all.end(), values.begin(), values.end());
  }
  return all;
}

}  // namespace wordwarp::sync

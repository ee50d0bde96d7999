#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/packing.hpp"
#include "base/stretch.hpp"
#include "sync/node.hpp"
#include "sync/sum.hpp"
#include "sync/transfers.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::sync {

struct Message {
  int from;
  std::string bytes;
};

/// Messages of any length, and collective calls, over a transport. Any thread may call it.
///
/// Every wait sleeps, and throws `Cancelled` once `give_up` has been called.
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
  /// The bytes sent to other ranks since the start.
  [[nodiscard]] std::uint64_t bytes_sent() const;
  /// Waits only for a message that has begun to arrive.
  std::optional<Message> try_receive(int from, Channel channel);
  Message receive(int from, Channel channel);

  /// Collective. Rank 0 gives every rank's bytes to `take`, in the order of ranks.
  void gather(std::string bytes, const std::function<void(std::string)>& take);
  /// Collective. Returns rank 0's bytes.
  std::string broadcast(std::string bytes);
  std::vector<std::string> all_gather(std::string bytes);
  /// Collective. Sends each rank its own message, and returns what each has sent to this one.
  std::vector<std::string> all_to_all(std::vector<std::string> messages);

  /// Collective, and in place. It goes on in the background until `wait_for_sum`.
  void start_sum(std::shared_ptr<std::vector<float>> values);
  void wait_for_sum();

  /// Moves transfers on, which MPI does only while it is being called.
  void make_progress();
  void wait_until(const std::function<bool()>& is_ready);
  void give_up() { gave_up_ = true; }
  [[nodiscard]] bool has_given_up() const { return gave_up_; }

  /// Nothing else may be called after this.
  void finalize();
  void abort(int status);

 private:
  void start_send(int to, Channel channel, const std::shared_ptr<const std::string>& bytes,
                  Transfers::Tickets& tickets);
  void wait(const Transfers::Tickets& tickets);
  std::optional<Message> try_receive_part(int from, Channel channel);

  mutable std::mutex mutex_;
  std::unique_ptr<Transport> transport_;
  Transport::Place place_;
  Transfers transfers_{*transport_};
  Sum sum_{transfers_, place_};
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

/// Collective. Each count becomes the sum of all ranks' counts in its place.
void add_across_ranks(const Context& context, std::span<std::uint64_t> counts);
inline std::uint64_t sum_of_ranks(const Context& context, std::uint64_t count) {
  add_across_ranks(context, {&count, 1});
  return count;
}

/// This rank's part of something that the ranks divide evenly, in their order.
inline base::Stretch own_share(base::Stretch all, const Context& context) {
  const Communicator* ranks = ranks_of(context);
  return ranks == nullptr ? all : all.part(ranks->rank(), ranks->size());
}

}  // namespace wordwarp::sync

#include "sync/communicator.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::sync {
namespace {

/// A message is sent in parts of this size, and ends with a shorter one.
constexpr std::size_t kPartBytes = Transport::kMostAtOnce;

}  // namespace

Communicator::Communicator(std::unique_ptr<Transport> transport)
    : transport_(std::move(transport)), place_(transport_->place()) {
  std::vector<Seat> seats;
  for (const std::string& bytes : all_gather(base::Packer().value(own_seat(place_.node)).take()))
    seats.push_back(base::Unpacker(bytes).value<Seat>());
  node_ = share_node(seats, rank());
}

void Communicator::start_send(int to, Channel channel,
                              const std::shared_ptr<const std::string>& bytes,
                              Transfers::Tickets& tickets) {
  const std::scoped_lock lock(mutex_);
  transfers_.send(*bytes, bytes, to, channel, tickets);
}

void Communicator::send(int to, Channel channel, std::string bytes) {
  Transfers::Tickets unused;
  start_send(to, channel, std::make_shared<const std::string>(std::move(bytes)), unused);
}

std::size_t Communicator::pending() const {
  const std::scoped_lock lock(mutex_);
  return transfers_.size();
}

std::uint64_t Communicator::bytes_sent() const {
  const std::scoped_lock lock(mutex_);
  return transfers_.bytes_sent();
}

std::optional<Message> Communicator::try_receive_part(int from, Channel channel) {
  std::unique_lock lock(mutex_);
  const auto envelope = transport_->probe(from, static_cast<int>(channel));
  if (!envelope) return std::nullopt;
  const auto bytes = std::make_shared<std::string>(envelope->bytes, '\0');
  const auto ticket = transfers_.receive_part(*bytes, bytes, envelope->from, channel);
  lock.unlock();
  wait({ticket});
  return Message{envelope->from, std::move(*bytes)};
}

std::optional<Message> Communicator::try_receive(int from, Channel channel) {
  std::optional<Message> message = try_receive_part(from, channel);
  if (!message || message->bytes.size() < kPartBytes) return message;
  wait_until([&] {
    const std::optional<Message> part = try_receive_part(message->from, channel);
    if (part) message->bytes += part->bytes;
    return part && part->bytes.size() < kPartBytes;
  });
  return message;
}

Message Communicator::receive(int from, Channel channel) {
  Message message;
  wait_until([&] {
    std::optional<Message> arrived = try_receive(from, channel);
    if (arrived) message = std::move(*arrived);
    return arrived.has_value();
  });
  return message;
}

void Communicator::gather(std::string bytes, const std::function<void(std::string)>& take) {
  if (rank() != 0) return send(0, Channel::kCollective, std::move(bytes));
  take(std::move(bytes));
  for (int from = 1; from < size(); ++from) take(receive(from, Channel::kCollective).bytes);
}

/// The bytes go down a binary tree. A rank waits until its children have them, since they move only
/// while it calls MPI.
std::string Communicator::broadcast(std::string bytes) {
  if (rank() != 0) bytes = receive((rank() - 1) / 2, Channel::kCollective).bytes;
  const auto shared = std::make_shared<std::string>(std::move(bytes));
  Transfers::Tickets tickets;
  for (const int child : {(2 * rank()) + 1, (2 * rank()) + 2}) {
    if (child < size()) start_send(child, Channel::kCollective, shared, tickets);
  }
  wait(tickets);
  return std::move(*shared);
}

std::vector<std::string> Communicator::all_gather(std::string bytes) {
  base::Packer joined;
  gather(std::move(bytes), [&](const std::string& each) { joined.values(each); });
  bytes = broadcast(joined.take());
  std::vector<std::string> all;
  for (base::Unpacker parts(bytes); !parts.is_done();) all.emplace_back(parts.text());
  return all;
}

std::vector<std::string> Communicator::all_to_all(std::vector<std::string> messages) {
  Transfers::Tickets tickets;
  for (int step = 1; step < size(); ++step) {
    const int to = (rank() + step) % size();
    start_send(to, Channel::kCollective, std::make_shared<std::string>(std::move(messages[to])),
               tickets);
  }
  for (int step = 1; step < size(); ++step) {
    const int from = (rank() + size() - step) % size();
    messages[from] = receive(from, Channel::kCollective).bytes;
  }
  wait(tickets);
  return messages;
}

void Communicator::start_sum(std::shared_ptr<std::vector<float>> values) {
  const std::scoped_lock lock(mutex_);
  sum_.start(std::move(values));
}

void Communicator::wait_for_sum() {
  wait_until([&] {
    const std::scoped_lock lock(mutex_);
    return sum_.is_done();
  });
}

void Communicator::wait(const Transfers::Tickets& tickets) {
  wait_until([&] {
    const std::scoped_lock lock(mutex_);
    return transfers_.are_done(tickets);
  });
}

void Communicator::make_progress() {
  const std::scoped_lock lock(mutex_);
  transfers_.poll();
  sum_.advance();
}

/// MPI's own waits spin, which would starve ranks that share a core. This one yields at first, and
/// then sleeps for a small part of the time that it has waited.
void Communicator::wait_until(const std::function<bool()>& is_ready) {
  constexpr double kYieldSeconds = 2e-4;
  constexpr double kLongestSleep = 1e-3;
  const Stopwatch waited;
  for (make_progress(); !is_ready(); make_progress()) {
    if (gave_up_) throw Cancelled();
    if (const double seconds = waited.seconds(); seconds < kYieldSeconds) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(kLongestSleep, seconds / 32)));
    }
  }
}

void Communicator::finalize() {
  wait_until([&] { return pending() == 0; });
  const std::scoped_lock lock(mutex_);
  transport_->finalize();
}

void Communicator::abort(int status) {
  const std::scoped_lock lock(mutex_);
  transport_->abort(status);
}

void add_across_ranks(const Context& context, std::span<std::uint64_t> counts) {
  Communicator* ranks = ranks_of(context);
  if (ranks == nullptr) return;
  std::vector<std::uint64_t> sums(counts.size());
  ranks->gather(base::Packer().values(counts).take(), [&](const std::string& bytes) {
    std::ranges::transform(sums, base::Unpacker(bytes).values<std::uint64_t>(), sums.begin(),
                           std::plus());
  });
  const std::string bytes = ranks->broadcast(base::Packer().values(sums).take());
  std::ranges::copy(base::Unpacker(bytes).values<std::uint64_t>(), counts.begin());
}

}  // namespace wordwarp::sync

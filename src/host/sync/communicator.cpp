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

void Communicator::send(int to, Channel channel, std::string bytes) {
  const auto owned = std::make_shared<const std::string>(std::move(bytes));
  const std::scoped_lock lock(mutex_);
  for (std::size_t at = 0; at <= owned->size(); at += kPartBytes) {
    const std::string_view part = std::string_view(*owned).substr(at, kPartBytes);
    pending_[transport_->start_send(part, to, static_cast<int>(channel))] = owned;
  }
}

std::size_t Communicator::pending() const {
  const std::scoped_lock lock(mutex_);
  return pending_.size();
}

std::optional<Message> Communicator::try_receive_part(int from, Channel channel) {
  std::unique_lock lock(mutex_);
  const auto envelope = transport_->probe(from, static_cast<int>(channel));
  if (!envelope) return std::nullopt;
  const auto bytes = std::make_shared<std::string>(envelope->bytes, '\0');
  const auto ticket = transport_->start_receive(*bytes, envelope->from, static_cast<int>(channel));
  pending_[ticket] = bytes;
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

/// Down a binary tree.
std::string Communicator::broadcast(std::string bytes) {
  if (rank() != 0) bytes = receive((rank() - 1) / 2, Channel::kCollective).bytes;
  for (const int child : {(2 * rank()) + 1, (2 * rank()) + 2}) {
    if (child < size()) send(child, Channel::kCollective, bytes);
  }
  return bytes;
}

std::vector<std::string> Communicator::all_gather(std::string bytes) {
  base::Packer joined;
  gather(std::move(bytes), [&](const std::string& each) { joined.values(each); });
  bytes = broadcast(joined.take());
  std::vector<std::string> all;
  for (base::Unpacker parts(bytes); !parts.is_done();) all.emplace_back(parts.text());
  return all;
}

Communicator::Tickets Communicator::start_sum(const std::shared_ptr<std::vector<float>>& values) {
  const std::scoped_lock lock(mutex_);
  Tickets tickets;
  for (std::span rest(*values); !rest.empty();) {
    const std::size_t count = std::min(rest.size(), Transport::kMostAtOnce);
    tickets.push_back(transport_->start_sum(rest.first(count)));
    pending_[tickets.back()] = values;
    rest = rest.subspan(count);
  }
  return tickets;
}

void Communicator::wait(const Tickets& tickets) {
  wait_until([&] {
    const std::scoped_lock lock(mutex_);
    return std::ranges::none_of(tickets, [&](auto ticket) { return pending_.contains(ticket); });
  });
}

void Communicator::make_progress() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(pending_, [&](const auto& entry) { return transport_->is_done(entry.first); });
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

}  // namespace wordwarp::sync

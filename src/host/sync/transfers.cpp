#include "sync/transfers.hpp"

#include <algorithm>

namespace wordwarp::sync {
namespace {

template <typename Byte>
void for_each_part(std::span<Byte> bytes, const auto& visit) {
  for (std::size_t at = 0; at <= bytes.size(); at += Transport::kMostAtOnce)
    visit(bytes.subspan(at, std::min(bytes.size() - at, Transport::kMostAtOnce)));
}

}  // namespace

void Transfers::send(std::span<const char> bytes, const Owner& owner, int to, Channel channel,
                     Tickets& out) {
  for_each_part(bytes, [&](std::span<const char> part) {
    pending_[out.emplace_back(transport_->start_send(part, to, static_cast<int>(channel)))] = owner;
  });
  if (to != transport_->place().rank) bytes_sent_ += bytes.size();
}

void Transfers::receive(std::span<char> bytes, const Owner& owner, int from, Channel channel,
                        Tickets& out) {
  for_each_part(bytes, [&](std::span<char> part) {
    out.push_back(receive_part(part, owner, from, channel));
  });
}

Transport::Ticket Transfers::receive_part(std::span<char> bytes, const Owner& owner, int from,
                                          Channel channel) {
  const Transport::Ticket ticket =
      transport_->start_receive(bytes, from, static_cast<int>(channel));
  pending_[ticket] = owner;
  return ticket;
}

void Transfers::poll() {
  std::erase_if(pending_, [&](const auto& entry) { return transport_->is_done(entry.first); });
}

bool Transfers::are_done(const Tickets& tickets) const {
  return std::ranges::none_of(tickets, [&](auto ticket) { return pending_.contains(ticket); });
}

}  // namespace wordwarp::sync

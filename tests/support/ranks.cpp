#include "support/ranks.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>
#include <thread>

#include "sync/communicator.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::test {
namespace {

/// As the least helpful MPI: a message stays in its sender's buffer until it is received.
struct Network {
  struct Letter {
    int from;
    int to;
    int tag;
    std::span<const char> bytes;
    sync::Transport::Ticket ticket;
  };

  int ranks;
  std::mutex mutex;
  std::list<Letter> letters;
  sync::Transport::Ticket tickets = 0;
  std::atomic<bool> has_failed = false;
};

class LocalTransport final : public sync::Transport {
 public:
  LocalTransport(Network& network, int rank) : network_(&network), rank_(rank) {}

  [[nodiscard]] Place place() const override { return {rank_, network_->ranks, 0}; }

  Ticket start_send(std::span<const char> bytes, int to, int tag) override {
    const auto lock = enter();
    network_->letters.push_back({rank_, to, tag, bytes, ++network_->tickets});
    return network_->tickets;
  }

  std::optional<Envelope> probe(int from, int tag) override {
    const auto lock = enter();
    const auto letter = find(from, tag);
    if (letter == network_->letters.end()) return std::nullopt;
    return Envelope{letter->from, letter->bytes.size()};
  }

  Ticket start_receive(std::span<char> bytes, int from, int tag) override {
    const auto lock = enter();
    receives_.push_back({bytes, from, tag, ++network_->tickets});
    deliver();
    return network_->tickets;
  }

  bool is_done(Ticket ticket) override {
    const auto lock = enter();
    deliver();
    return std::ranges::count(receives_, ticket, &Receive::ticket) == 0 &&
           std::ranges::count(network_->letters, ticket, &Network::Letter::ticket) == 0;
  }

  void finalize() override {}
  void abort(int /*status*/) override {}

 private:
  struct Receive {
    std::span<char> bytes;
    int from;
    int tag;
    Ticket ticket;
  };

  void deliver() {
    receives_.remove_if([&](const Receive& receive) {
      const auto letter = find(receive.from, receive.tag);
      if (letter == network_->letters.end()) return false;
      std::ranges::copy(letter->bytes, receive.bytes.begin());
      network_->letters.erase(letter);
      return true;
    });
  }

  [[nodiscard]] std::unique_lock<std::mutex> enter() const {
    std::unique_lock lock(network_->mutex);
    if (network_->has_failed) throw Cancelled();
    return lock;
  }
  [[nodiscard]] std::list<Network::Letter>::iterator find(int from, int tag) const {
    return std::ranges::find_if(network_->letters, [&](const Network::Letter& letter) {
      return letter.to == rank_ && letter.tag == tag && (from == kAnyRank || letter.from == from);
    });
  }

  Network* network_;
  int rank_;
  std::list<Receive> receives_;
};

}  // namespace

void on_ranks(int count, const std::function<void(const Context&)>& work) {
  Network network{count};
  std::exception_ptr failure;
  std::vector<std::unique_ptr<sync::Communicator>> communicators(count);
  std::vector<std::jthread> threads(count);
  for (int rank = 0; rank < count; ++rank) {
    threads[rank] = std::jthread([&, rank] {
      try {
        communicators[rank] =
            std::make_unique<sync::Communicator>(std::make_unique<LocalTransport>(network, rank));
        work({.threads = 1, .ranks = communicators[rank].get()});
        communicators[rank]->finalize();
      } catch (...) {
        if (!network.has_failed.exchange(true)) failure = std::current_exception();
      }
    });
  }
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wordwarp::test

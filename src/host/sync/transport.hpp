#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace wordwarp::sync {

/// All that the MPI plug-in does. Nothing in it waits, and one thread at a time may call it.
/// A call that fails throws `std::runtime_error`.
class Transport {
 public:
  static constexpr int kAnyRank = -1;
  /// The most bytes in one send or receive, since MPI counts them in an `int`.
  static constexpr std::size_t kMostAtOnce = std::size_t{1} << 26;

  using Ticket = std::uint64_t;
  struct Envelope {
    int from;
    std::size_t bytes;
  };
  struct Place {
    int rank;
    int size;
    /// The lowest rank on the same host.
    int node;
  };

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  [[nodiscard]] virtual Place place() const = 0;

  virtual Ticket start_send(std::span<const char> bytes, int to, int tag) = 0;
  virtual std::optional<Envelope> probe(int from, int tag) = 0;
  virtual Ticket start_receive(std::span<char> bytes, int from, int tag) = 0;
  /// Moves the work on. After it has returned true the ticket is void.
  virtual bool is_done(Ticket ticket) = 0;

  virtual void finalize() = 0;
  virtual void abort(int status) = 0;
};

/// The plug-in's one symbol. Its number changes with this file.
inline constexpr const char* kTransportSymbol = "wordwarp_start_transport_2";
using StartTransport = Transport*();

}  // namespace wordwarp::sync

// The only code that links MPI. It is a library of its own, so that the programs need none.

#include <mpi.h>

#include <array>
#include <map>
#include <stdexcept>
#include <string>

#include "sync/transport.hpp"

namespace wordwarp::sync {
namespace {

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error("MPI failed: " + std::string(text.data(), length));
}

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = MPI_THREAD_SINGLE;
    int running = 0;
    check(MPI_Initialized(&running));
    owns_mpi_ = running == 0;
    check(owns_mpi_ ? MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided)
                    : MPI_Query_thread(&provided));
    if (provided < MPI_THREAD_SERIALIZED)
      throw std::runtime_error("this MPI does not allow calls from a second thread");
    check(MPI_Comm_dup(MPI_COMM_WORLD, &world_));
    check(MPI_Comm_set_errhandler(world_, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(world_, &place_.rank));
    check(MPI_Comm_size(world_, &place_.size));

    MPI_Comm node = MPI_COMM_NULL;
    check(MPI_Comm_split_type(world_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    check(MPI_Allreduce(&place_.rank, &place_.node, 1, MPI_INT, MPI_MIN, node));
    check(MPI_Comm_free(&node));
  }

  [[nodiscard]] Place place() const override { return place_; }

  Ticket start_send(std::span<const char> bytes, int to, int tag) override {
    check(MPI_Isend(bytes.data(), count_of(bytes), MPI_BYTE, to, tag, world_, new_request()));
    return tickets_;
  }

  std::optional<Envelope> probe(int from, int tag) override {
    int found = 0;
    MPI_Status status;
    check(MPI_Iprobe(from == kAnyRank ? MPI_ANY_SOURCE : from, tag, world_, &found, &status));
    if (found == 0) return std::nullopt;
    int bytes = 0;
    check(MPI_Get_count(&status, MPI_BYTE, &bytes));
    return Envelope{status.MPI_SOURCE, static_cast<std::size_t>(bytes)};
  }

  Ticket start_receive(std::span<char> bytes, int from, int tag) override {
    check(MPI_Irecv(bytes.data(), count_of(bytes), MPI_BYTE, from, tag, world_, new_request()));
    return tickets_;
  }

  bool is_done(Ticket ticket) override {
    int done = 0;
    check(MPI_Test(&requests_.at(ticket), &done, MPI_STATUS_IGNORE));
    if (done != 0) requests_.erase(ticket);
    return done != 0;
  }

  void finalize() override {
    check(MPI_Comm_free(&world_));
    if (owns_mpi_) check(MPI_Finalize());
  }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  static int count_of(std::span<const char> bytes) {
    if (bytes.size() > kMostAtOnce) throw std::runtime_error("a message is too long for MPI");
    return static_cast<int>(bytes.size());
  }
  MPI_Request* new_request() { return &requests_[++tickets_]; }

  bool owns_mpi_;
  MPI_Comm world_ = MPI_COMM_NULL;
  Place place_{};
  Ticket tickets_ = 0;
  std::map<Ticket, MPI_Request> requests_;
};

}  // namespace
}  // namespace wordwarp::sync

extern "C" [[gnu::visibility("default")]] wordwarp::sync::Transport* wordwarp_start_transport_2() {
  return new wordwarp::sync::MpiTransport;
}

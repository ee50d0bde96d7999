#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "concord/index/index_data.hpp"
#include "device/costs.hpp"
#include "sort/sort.hpp"

namespace wordwarp::concord {

class Cards;

/// What a user allows a job.
struct Hardware {
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;
};

/// A job that gives the same answer in either of two ways. Each may be started more than once, and
/// must then forget what it did before.
struct Job {
  device::JobSize size;
  std::function<void(const Cards&)> on_cards;
  std::function<void(const sort::Method&)> on_host;
  /// Why `on_cards` cannot do it; empty if it can.
  std::string obstacle;
  /// Whether `on_host` can use a GPU for its sorting, if its method names one.
  bool host_sorts = false;
};

/// An index's place on the GPUs. It decides where each job runs, and keeps the cards warm between
/// jobs. Threads may share it, and their jobs take turns on the cards.
class Residence {
 public:
  explicit Residence(const IndexData& index) : index_(&index) {}
  Residence(const Residence&) = delete;
  Residence& operator=(const Residence&) = delete;
  ~Residence();

  /// Under `auto` the CPU takes over from a GPU that fails.
  Execution run(const Job& job, const Hardware& hardware, const Context& context);

  void upload(const Hardware& hardware, const Context& context);
  void release();
  [[nodiscard]] std::uint64_t gpu_bytes();

 private:
  /// What `auto` needs to know, without waiting for the job that has the cards.
  struct Outlook {
    std::vector<Gpu> gpus;
    Hardware hardware;
    bool keeps_forms = false;
    std::uint64_t gpu_bytes = 0;
    /// If not empty, why `auto` should try no GPU.
    std::string obstacle;
    bool is_warming = false;
    double seconds_forgone = 0;
    double seconds_worked = 0;
  };
  using Estimate = device::Estimate;

  Outlook outlook();
  [[nodiscard]] Estimate estimate(const Job& job, const Hardware& hardware, const Outlook& seen,
                                  const Context& context) const;
  Execution run_unasked(const Job& job, const Hardware& hardware, const Context& context);
  void consider_warming(const Estimate& estimate, double seconds, const Hardware& hardware,
                        const Context& context);
  std::optional<Execution> try_cards(const Job& job, const Hardware& hardware,
                                     const Context& context, std::string& reason);
  bool run_on_cards(const Job& job, const Hardware& hardware, const Context& context,
                    std::string& reason);

  /// These need the lock that `take_turn` gives.
  std::unique_lock<std::timed_mutex> take_turn(const Context& context);
  std::vector<Gpu> choose(const Hardware& hardware, const Context& context);
  void occupy(const std::vector<Gpu>& gpus, const Hardware& hardware);
  void note_cards(std::string obstacle = {});

  const IndexData* index_;
  std::timed_mutex turn_;
  std::shared_ptr<Cards> cards_;
  std::mutex mutex_;
  Outlook outlook_;
  std::atomic<bool> is_closing_ = false;
  std::future<void> warming_;
};

}  // namespace wordwarp::concord

#include <algorithm>
#include <exception>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "base/packing.hpp"
#include "train/merge/exchange.hpp"
#include "train/merge/parameter_shard.hpp"

namespace wordwarp::training {
namespace {

using sync::Channel;

/// Answers pushes on a thread of its own, so that no worker waits for this rank's training.
///
/// An answer is held back until the other workers have pushed those rows too, since rows without
/// their changes would stay stale until their next turn. A worker that needs its answer sooner
/// sends an empty message, and gets the rows as they are.
class Server {
 public:
  Server(const Weights& first, sync::Communicator& ranks, unsigned shards)
      : ranks_(&ranks),
        shard_(first, ranks.rank(), shards, ranks.size()),
        workers_(ranks.size()),
        thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  void rethrow_failure() const {
    if (has_failed_) std::rethrow_exception(failure_);
  }

 private:
  struct Worker {
    std::uint64_t pushes = 0;
    std::optional<Selection> unanswered;
  };

  void serve(const std::stop_token& stop) {
    try {
      ranks_->wait_until([&] {
        const bool is_last_time = stop.stop_requested();
        while (const auto message =
                   ranks_->try_receive(sync::Transport::kAnyRank, Channel::kPushes))
          message->bytes.empty() ? answer(message->from) : take_push(*message);
        return is_last_time;
      });
    } catch (...) {
      failure_ = std::current_exception();
      has_failed_ = true;
    }
  }

  void take_push(const sync::Message& message) {
    base::Unpacker push(message.bytes);
    meeting_ = std::max(meeting_, push.value<std::uint64_t>());
    const auto rows = push.value<Selection>();
    const auto rule = push.value<MergeRule>();
    shard_.push(rows, rule, push.values<float>());
    workers_[message.from] = {workers_[message.from].pushes + 1, rows};
    const std::uint64_t fewest = std::ranges::min(workers_, {}, &Worker::pushes).pushes;
    for (int worker = 0; worker < ranks_->size(); ++worker) {
      if (workers_[worker].pushes == fewest) answer(worker);
    }
  }

  void answer(int worker) {
    if (const std::optional<Selection> rows = std::exchange(workers_[worker].unanswered, {}))
      ranks_->send(worker, Channel::kPulls,
                   base::Packer().value(meeting_).values(shard_.pull(*rows)).take());
  }

  sync::Communicator* ranks_;
  ParameterShard shard_;
  std::vector<Worker> workers_;
  /// The number of the latest meeting that any worker has asked for.
  std::uint64_t meeting_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> has_failed_ = false;
  std::jthread thread_;
};

class Downpour final : public Exchange {
 public:
  Downpour(const Job& job, sync::Communicator& ranks)
      : shape_(job.weights),
        ranks_(&ranks),
        shards_(job.options->parameter_ranks > 0
                    ? std::min(job.options->parameter_ranks, ranks.size())
                    : ranks.size()) {
    if (ranks.rank() < shards_) server_.emplace(*job.weights, ranks, shards_);
  }

  [[nodiscard]] Answer answers_with() const override { return Answer::kWeights; }

  void start(const Selection& rows, Replicas& replicas, const MergeRule& rule,
             std::uint64_t meeting) override {
    rows_ = rows;
    records_.resize(rows.floats(*shape_));
    replicas.fetch_sum(records_);
    std::vector<float> own;
    for (int shard = 0; shard < shards_; ++shard) {
      own.clear();
      for_each_record(shard, [&](std::span<float> record) {
        own.insert(own.end(), record.begin(), record.end());
      });
      ranks_->send(shard, Channel::kPushes,
                   base::Packer().value(meeting).value(rows).value(rule).values(own).take());
    }
  }

  Reply wait(std::uint64_t next_meeting) override {
    for (int shard = 0; shard < shards_; ++shard) ranks_->send(shard, Channel::kPushes, {});
    bool called = false;
    int answers = 0;
    ranks_->wait_until([&] {
      if (server_) server_->rethrow_failure();
      while (const auto pull = ranks_->try_receive(sync::Transport::kAnyRank, Channel::kPulls)) {
        base::Unpacker reply(pull->bytes);
        called = reply.value<std::uint64_t>() >= next_meeting || called;
        const std::vector<float> weights = reply.values<float>();
        const float* next = weights.data();
        for_each_record(pull->from, [&](std::span<float> record) {
          std::copy_n(next, record.size(), record.begin());
          next += record.size();
        });
        ++answers;
      }
      return answers == shards_;
    });
    return {records_, called};
  }

 private:
  template <typename Visit>
  void for_each_record(int shard, const Visit& visit) {
    for_each_row_of_shard(rows_, *shape_, shard, shards_,
                          [&](bool, std::size_t, std::size_t at, std::size_t columns) {
                            visit(std::span(records_).subspan(at, columns + kRecordTrailer));
                          });
  }

  const Weights* shape_;
  sync::Communicator* ranks_;
  int shards_;
  Selection rows_;
  std::vector<float> records_;
  std::optional<Server> server_;
};

}  // namespace

std::unique_ptr<Exchange> make_downpour(const Job& job, sync::Communicator& ranks) {
  return std::make_unique<Downpour>(job, ranks);
}

}  // namespace wordwarp::training

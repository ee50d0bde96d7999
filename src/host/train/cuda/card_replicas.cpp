#include "train/cuda/card_replicas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

#include "base/parallel.hpp"
#include "kernels/merge_rows.hpp"
#include "sync/communicator.hpp"
#include "sync/nccl.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

/// What one card needs for merging. Records are packed and applied on the card's own stream, and
/// travel on `link` while that one trains.
struct Port {
  Port(const Card& owner, const Weights& weights, std::size_t floats, bool is_fetched)
      : card(&owner),
        agreed_input(weights.input.padded().size()),
        agreed_output(weights.output.padded().size()),
        sent(floats),
        received(floats),
        fetched(is_fetched ? floats : 0) {
    owner.stream().upload(weights.input.padded(), agreed_input);
    owner.stream().upload(weights.output.padded(), agreed_output);
    owner.stream().synchronize();
  }

  const Card* card;
  device::Buffer<float> agreed_input;
  device::Buffer<float> agreed_output;
  device::Buffer<float> sent;
  device::Buffer<float> received;
  device::PinnedBuffer<float> fetched;
  device::Event packed;
  device::Event leaving;
  device::Event moved;
  device::Stream link{device::Priority::kUrgent};
  device::Finisher finisher{card->stream()};
};

std::optional<sync::DeviceGroup> start_nccl(std::span<const std::unique_ptr<Card>> cards,
                                            const Context& context) {
  if (cards.size() == 1) return std::nullopt;
  std::vector<int> devices(cards.size());
  std::ranges::transform(cards, devices.begin(), [](const auto& card) { return card->gpu().id; });
  try {
    return sync::DeviceGroup(devices);
  } catch (const DeviceError& error) {
    tell(context, Severity::kNote,
         fmt::format("merging the GPUs through the host, which is slower: {}", error.what()));
    return std::nullopt;
  }
}

class CardReplicas final : public Replicas {
 public:
  CardReplicas(const Job& job, std::span<const std::unique_ptr<Card>> cards,
               std::size_t most_floats)
      : job_(job), group_(start_nccl(cards, *job.context)) {
    const bool reaches_host = !group_ || sync::ranks_of(*job.context) != nullptr;
    for (const auto& card : cards) {
      device::use_device(card->gpu().id);
      card->require_memory(job.layout->weight_bytes() + (2 * most_floats * sizeof(float)));
      ports_.emplace_back(*card, *job.weights, most_floats,
                          group_ ? reaches_host && ports_.empty() : true);
    }
    if (reaches_host) incoming_ = device::PinnedBuffer<float>(most_floats);
  }
  CardReplicas(const CardReplicas&) = delete;
  CardReplicas& operator=(const CardReplicas&) = delete;
  /// After an error a sum may be under way, and if it hung, its stream would never finish.
  ~CardReplicas() override {
    if (group_ && is_summing_) group_->abort();
  }

  void pack(const Selection& rows) override {
    rows_ = rows;
    floats_ = rows.floats(*job_.weights);
    std::vector<sync::DeviceGroup::Member> members;
    for_each_port([&](const Port& port) {
      for (const kernels::MergedRows& part : parts_on(port))
        kernels::pack_changes(part, port.card->stream());
      port.card->stream().record(port.packed);
      port.link.wait_for(port.packed);
      // A training kernel takes every register until it ends, so NCCL's must be first in line.
      port.link.record(port.leaving);
      port.card->stream().wait_for(port.leaving);
      members.push_back({port.sent.data(), port.received.data(), &port.link});
    });
    is_summing_ = true;
    if (group_) group_->sum(members, floats_);
    for_each_port([&](const Port& port) {
      if (port.fetched.size() > 0)
        port.link.download(group_ ? port.received : port.sent, port.fetched.span().first(floats_));
      port.link.record(port.moved);
    });
  }

  [[nodiscard]] bool is_asynchronous() const override { return true; }

  /// The wait also tells that the last answer has left `incoming_`.
  void fetch_sum(std::span<float> sum) override {
    wait_for_sum();
    constexpr std::size_t kFloatsPerTask = std::size_t{1} << 16;
    base::parallel_ranges(floats_, kFloatsPerTask, thread_count(*job_.context),
                          [&](std::size_t begin, std::size_t end) {
                            std::copy(ports_[0].fetched.data() + begin,
                                      ports_[0].fetched.data() + end, &sum[begin]);
                            for (std::size_t i = 1; i < ports_.size() && !group_; ++i) {
                              const float* part = ports_[i].fetched.data();
                              for (std::size_t j = begin; j < end; ++j) sum[j] += part[j];
                            }
                          });
  }

  void apply(std::span<const float> answer, Answer kind, const MergeRule& rule) override {
    std::ranges::copy(answer, incoming_.data());
    upload_incoming();
    apply_received(kind, rule);
  }

  void apply_own_sum(const MergeRule& rule) override {
    if (group_) {
      wait_for_sum();
    } else {
      fetch_sum(incoming_.span());
      upload_incoming();
    }
    apply_received(Answer::kChanges, rule);
  }

 private:
  template <typename Visit>
  void for_each_port(const Visit& visit) const {
    for (const Port& port : ports_) {
      device::use_device(port.card->gpu().id);
      visit(port);
    }
  }

  /// Waits on the host, which unlike a stream can notice a sum that hangs. The cards meanwhile have
  /// later batches to train.
  void wait_for_sum() {
    for_each_port([](const Port& port) { port.packed.synchronize(); });
    for_each_port([&](const Port& port) {
      if (group_) group_->wait_for(port.moved);
      port.moved.synchronize();
    });
    is_summing_ = false;
  }

  [[nodiscard]] std::array<kernels::MergedRows, 2> parts_on(const Port& port) const {
    const auto& [input, output] = *job_.weights;
    const kernels::ModelView model = port.card->model().view();
    const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
    return {{{rows_.input, narrow(input.columns()), narrow(input.stride()), model.input,
              port.agreed_input.data(), port.sent.data()},
             {rows_.output, narrow(output.columns()), narrow(output.stride()), model.output,
              port.agreed_output.data(), port.sent.data() + rows_.input_floats(*job_.weights)}}};
  }

  void upload_incoming() const {
    for_each_port([&](const Port& port) {
      port.link.upload<float>(incoming_.span().first(floats_), port.received);
      port.link.record(port.moved);
    });
  }

  void apply_received(Answer kind, const MergeRule& rule) const {
    for_each_port([&](const Port& port) {
      port.card->stream().wait_for(port.moved);
      for (const kernels::MergedRows& part : parts_on(port)) {
        kernels::apply_merged(part, port.received.data() + (part.sent - port.sent.data()), rule,
                              kind == Answer::kWeights, port.card->stream());
      }
    });
  }

  Job job_;
  Selection rows_;
  std::size_t floats_ = 0;
  bool is_summing_ = false;
  std::optional<sync::DeviceGroup> group_;
  device::PinnedBuffer<float> incoming_{0};
  /// The ports are declared last, so that their streams finish before what they use is freed.
  std::deque<Port> ports_;
};

}  // namespace

std::unique_ptr<Replicas> make_card_replicas(const Job& job,
                                             std::span<const std::unique_ptr<Card>> cards,
                                             std::size_t most_floats) {
  return std::make_unique<CardReplicas>(job, cards, most_floats);
}

}  // namespace wordwarp::training

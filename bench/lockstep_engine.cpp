#include "lockstep_engine.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "lockstep_parts.hpp"
#include "train/examples/windows.hpp"
#include "train/run/staleness.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::bench {
namespace {

using training::Batch;
using training::Loss;
using training::Window;
using training::Windows;

class LockstepEngine final : public training::Engine {
 public:
  LockstepEngine(const training::Job& job, const training::StalenessPlan& plan)
      : job_(job),
        pieces_(job.layout->rows().pieces),
        ring_size_((2 * job.options->window) + 1),
        input_(job.weights->input, plan.input_ceilings),
        output_(job.weights->output, plan.output_ceilings),
        held_(job.layout->most_targets(), job.weights->output.columns()),
        scratch_(2, job.weights->output.columns()) {
    for (std::uint32_t i = 0; i < plan.steps_in_flight; ++i) {
      warps_.push_back(
          {.ring = base::Matrix(pieces_.exist() ? 2 * ring_size_ : 0, job.options->dim)});
    }
  }

  [[nodiscard]] std::string backend() const override { return "simulation"; }
  [[nodiscard]] std::string hardware() const override {
    return count_of(warps_.size(), "step") + " in flight";
  }
  [[nodiscard]] Batching batching() const override { return job_.options->batching; }
  [[nodiscard]] std::size_t batch_tokens() const override {
    return combines() ? 8 * job_.options->combine_tokens : std::size_t{1} << 22;
  }

  Loss train(const Batch& batch) override {
    taken_ = batch.begin;
    loss_ = {};
    for (bool busy = true; busy;) {
      busy = false;
      for (Warp& warp : warps_) {
        if (warp.next == warp.end && !take_run(batch, warp)) continue;
        train_step(warp, warp.windows->step(warp.next++));
        busy = true;
      }
      input_.publish();
      output_.publish();
    }
    return loss_;
  }

 private:
  struct Warp {
    std::shared_ptr<Windows> windows;
    std::size_t next = 0;
    std::size_t end = 0;
    float alpha = 0;
    /// With pieces: the means of the words from `oldest` up to `loaded`, each beside its first
    /// value.
    base::Matrix ring;
    std::size_t oldest = 0;
    std::size_t loaded = 0;
  };

  [[nodiscard]] bool combines() const { return job_.options->batching == Batching::kCombined; }

  /// A run of text, or some of the steps that were combined from a long one.
  bool take_run(const Batch& batch, Warp& warp) {
    move_ring(warp, warp.loaded, warp.loaded);
    warp.oldest = warp.loaded = 0;
    while (!latest_ || steps_taken_ == latest_->steps()) {
      if (taken_ == batch.end) return false;
      const std::size_t tokens = combines() ? job_.options->combine_tokens : kRunTokens;
      latest_begin_ = std::exchange(taken_, std::min(batch.end, taken_ + tokens));
      latest_ = warp.windows.use_count() == 1
                    ? warp.windows
                    : std::make_shared<Windows>(*job_.options, *job_.layout);
      latest_->form(job_.tables->sampler(batch.epoch_key), batch, latest_begin_, taken_);
      steps_taken_ = 0;
    }
    warp.windows = latest_;
    warp.alpha = batch.alpha_at(latest_begin_ +
                                ((taken_ - latest_begin_) * steps_taken_ / latest_->steps()));
    warp.next = steps_taken_;
    warp.end = steps_taken_ =
        combines() ? std::min(latest_->steps(), steps_taken_ + 8) : latest_->steps();
    return true;
  }

  [[nodiscard]] std::span<const std::uint32_t> pieces_at(const Warp& warp,
                                                         std::size_t place) const {
    const std::uint32_t word = warp.windows->words()[place];
    return {pieces_.of(word), pieces_.size_of(word)};
  }

  void move_ring(Warp& warp, std::size_t first, std::size_t end) {
    for (; pieces_.exist() && warp.oldest < std::min(first, warp.loaded); ++warp.oldest) {
      const std::size_t slot = 2 * (warp.oldest % ring_size_);
      add_scaled(warp.ring.row(slot), warp.ring.row(slot + 1).data(), -1);
      for (const std::uint32_t row : pieces_at(warp, warp.oldest))
        input_.update(row, warp.ring.row(slot).data(), warp.alpha);
    }
    warp.oldest = first;
    for (warp.loaded = std::max(warp.loaded, first); pieces_.exist() && warp.loaded < end;
         ++warp.loaded) {
      const std::size_t slot = 2 * (warp.loaded % ring_size_);
      const auto rows = pieces_at(warp, warp.loaded);
      std::ranges::fill(warp.ring.row(slot), 0.0F);
      for (const std::uint32_t row : rows)
        add_scaled(warp.ring.row(slot), input_.row(row).data(),
                   1 / static_cast<float>(rows.size()));
      std::ranges::copy(warp.ring.row(slot), warp.ring.row(slot + 1).begin());
    }
  }

  void train_step(Warp& warp, std::span<const Window> step) {
    const Window& leader = step.front();
    const std::size_t reach = job_.options->window;
    move_ring(warp, leader.centre - std::min<std::size_t>(leader.centre, reach),
              std::min(warp.windows->words().size(), leader.centre + reach + 1));
    const bool by_pair = training::has_targets_by_pair(*job_.options);
    for (std::uint32_t list = 0; list < (by_pair ? leader.context_size() : 1); ++list) {
      const auto targets = warp.windows->targets().subspan(
          leader.first_target + (list * leader.targets), leader.targets);
      for (std::size_t k = 0; k < targets.size(); ++k)
        std::ranges::copy(output_.row(training::row_of(targets[k])), held_.row(k).begin());
      for (const Window& window : step) {
        signs_.clear();
        for (const std::uint32_t target : targets) {
          const bool is_true = combines() ? target == warp.windows->words()[window.centre]
                                          : target >= training::kTrueTarget;
          signs_.push_back(is_true ? 1 : -1);
        }
        train_window(warp, window, list, by_pair ? list + 1 : window.context_size());
      }
      for (std::size_t k = 0; k < targets.size(); ++k) {
        add_scaled(held_.row(k), output_.row(training::row_of(targets[k])).data(), -1);
        output_.update(training::row_of(targets[k]), held_.row(k).data(), warp.alpha);
      }
    }
  }

  /// The context words from `first` up to `end` meet the rows that are held.
  void train_window(Warp& warp, const Window& window, std::uint32_t first, std::uint32_t end) {
    const TrainOptions& options = *job_.options;
    const bool side_by_side = training::join_of(options) == training::Join::kSideBySide;
    const std::span<float> joined = scratch_.row(0);
    float* change = scratch_.row(1).data();
    const auto column_of = [&](std::uint32_t c) {
      return side_by_side ? (options.window - (window.centre - window.first) + c) *
                                base::Matrix::stride_for(options.dim)
                          : 0;
    };
    const auto ring_row = [&](std::uint32_t c) {
      return warp.ring.row(2 * (window.context_at(c) % ring_size_));
    };
    const auto word = [&](std::uint32_t c) { return warp.windows->words()[window.context_at(c)]; };

    const std::uint32_t together = training::predicts_by_pairs(options) ? 1 : end - first;
    for (; first < end; first += together) {
      std::ranges::fill(joined, 0.0F);
      for (std::uint32_t c = first; c < first + together; ++c) {
        add_scaled(joined.subspan(column_of(c), options.dim),
                   pieces_.exist() ? ring_row(c).data() : input_.row(word(c)).data(),
                   side_by_side ? 1 : 1 / static_cast<float>(together));
      }
      loss_ +=
          {meet(joined.data(), held_.padded().data(), signs_, held_.stride(), warp.alpha, change),
           1};
      for (std::uint32_t c = first; c < first + together; ++c) {
        if (pieces_.exist()) {
          add_scaled(ring_row(c), change + column_of(c), 1);
        } else {
          input_.update(word(c), change + column_of(c), warp.alpha);
        }
      }
    }
  }

  training::Job job_;
  training::WordLists pieces_;
  std::size_t ring_size_;
  std::vector<Warp> warps_;
  StaleMatrix input_;
  StaleMatrix output_;
  base::Matrix held_;
  base::Matrix scratch_;
  std::vector<float> signs_;

  std::size_t taken_ = 0;
  std::shared_ptr<Windows> latest_;
  std::size_t latest_begin_ = 0;
  std::size_t steps_taken_ = 0;
  Loss loss_;
};

}  // namespace

std::unique_ptr<training::Engine> make_lockstep_engine(const training::Job& job,
                                                       std::uint32_t capacity, Damping damping) {
  const training::Job chosen = job.choosing(fastest_gpu_batching(*job.options));
  training::StalenessPlan plan = training::plan_staleness(chosen, capacity);
  if (damping == Damping::kNone) {
    plan.input_ceilings = plan.output_ceilings = {plan.input_ceilings.back()};
  }
  if (chosen.options->batching == Batching::kTile) return make_lockstep_tiles(chosen, plan);
  return std::make_unique<LockstepEngine>(chosen, plan);
}

}  // namespace wordwarp::bench

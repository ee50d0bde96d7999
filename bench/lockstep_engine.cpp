#include "lockstep_engine.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/format.hpp"
#include "train/staleness.hpp"
#include "train/windows.hpp"

namespace wordwarp::bench {
namespace {

using training::Batch;
using training::Loss;

constexpr std::size_t kRunTokens = 64;

/// One input meets the outputs, as in the CUDA kernel: they move, and `change` gets its move.
/// The first output is the true word. Returns the loss.
#ifdef __x86_64__
[[gnu::target_clones("arch=x86-64-v3", "default")]]
#endif
float meet(const float* input, float* outputs, std::size_t output_count, std::size_t stride,
           float alpha, float* change) {
  std::fill_n(change, stride, 0.0F);
  double unlikelihood = 1;
  for (std::size_t k = 0; k < output_count; ++k) {
    float* output = outputs + (k * stride);
    float score = 0;
#pragma omp simd reduction(+ : score)
    for (std::size_t j = 0; j < stride; ++j) score += input[j] * output[j];
    const float sign = k == 0 ? 1 : -1;
    const float e = std::exp(std::clamp(-sign * score, -20.0F, 20.0F));
    const float gradient = sign * alpha * e / (1 + e);
    unlikelihood *= 1 + e;
#pragma omp simd
    for (std::size_t j = 0; j < stride; ++j) {
      change[j] += gradient * output[j];
      output[j] += gradient * input[j];
    }
  }
  return static_cast<float>(std::log(unlikelihood));
}

void add_scaled(std::span<float> to, const float* from, float scale) {
  for (std::size_t j = 0; j < to.size(); ++j) to[j] += scale * from[j];
}

/// A matrix whose updates stay unseen until `publish`.
class StaleMatrix {
 public:
  StaleMatrix(base::Matrix& seen, std::vector<float> ceilings)
      : seen_(&seen),
        latest_(seen.rows(), seen.columns()),
        ceilings_(std::move(ceilings)),
        is_touched_(seen.rows()) {
    std::ranges::copy(seen.padded(), latest_.padded().begin());
  }

  [[nodiscard]] std::span<const float> row(std::uint32_t word) const { return seen_->row(word); }

  void update(std::uint32_t word, const float* change, float alpha) {
    const float ceiling = ceilings_[std::min<std::size_t>(word, ceilings_.size() - 1)];
    add_scaled(latest_.row(word), change, std::min(1.0F, ceiling / alpha));
    if (!is_touched_[word]) touched_.push_back(word);
    is_touched_[word] = true;
  }

  void publish() {
    for (const std::uint32_t word : touched_) {
      std::ranges::copy(latest_.row(word), seen_->row(word).begin());
      is_touched_[word] = false;
    }
    touched_.clear();
  }

 private:
  base::Matrix* seen_;
  base::Matrix latest_;
  std::vector<float> ceilings_;
  std::vector<bool> is_touched_;
  std::vector<std::uint32_t> touched_;
};

class LockstepEngine final : public training::Engine {
 public:
  LockstepEngine(const training::Job& job, const training::StalenessPlan& plan)
      : job_(job),
        warps_(plan.windows_in_flight),
        input_(job.weights->input, plan.input_ceilings),
        output_(job.weights->output, plan.output_ceilings),
        held_(job.options->negative + 1, job.options->dim),
        scratch_(2, job.options->dim) {}

  [[nodiscard]] std::string backend() const override { return "simulation"; }
  [[nodiscard]] std::string hardware() const override {
    return base::count_of(warps_.size(), "window") + " in flight";
  }
  [[nodiscard]] std::size_t batch_tokens() const override { return std::size_t{1} << 22; }

  Loss train(const Batch& batch) override {
    const base::WindowSampler sampler = job_.tables->sampler(batch.epoch_key);
    std::size_t taken = batch.begin;
    Loss loss;
    for (bool busy = true; busy;) {
      busy = false;
      for (Warp& warp : warps_) {
        while (warp.next == warp.windows.all().size() && taken < batch.end) {
          warp.alpha = batch.alpha_at(taken);
          warp.next = 0;
          const std::size_t begin = std::exchange(taken, std::min(batch.end, taken + kRunTokens));
          warp.windows.form(sampler, batch, begin, taken);
        }
        if (warp.next == warp.windows.all().size()) continue;
        loss += train_window(warp);
        ++warp.next;
        busy = true;
      }
      input_.publish();
      output_.publish();
    }
    return loss;
  }

 private:
  struct Warp {
    training::Windows windows;
    std::size_t next = 0;
    float alpha = 0;
  };

  Loss train_window(const Warp& warp) {
    const training::Window window = warp.windows.all()[warp.next];
    const auto outputs = warp.windows.outputs().subspan(warp.next * held_.rows(), held_.rows());
    context_.clear();
    for (std::uint32_t at = window.first; at <= window.last; ++at) {
      if (at != window.centre) context_.push_back(warp.windows.words()[at]);
    }
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      std::ranges::copy(output_.row(outputs[k]), held_.row(k).begin());
    }

    Loss loss;
    float* change = scratch_.row(0).data();
    const auto predict_from = [&](std::span<const float> input) {
      loss += {meet(input.data(), held_.padded().data(), held_.rows(), held_.stride(), warp.alpha,
                    change),
               1};
    };
    if (job_.options->model == Model::kCbow) predict_from(mean_of_context());
    for (const std::uint32_t word : context_) {
      if (job_.options->model == Model::kSkipGram) predict_from(input_.row(word));
      input_.update(word, change, warp.alpha);
    }
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      add_scaled(held_.row(k), output_.row(outputs[k]).data(), -1);
      output_.update(outputs[k], held_.row(k).data(), warp.alpha);
    }
    return loss;
  }

  std::span<const float> mean_of_context() {
    const std::span<float> mean = scratch_.row(1);
    std::ranges::fill(mean, 0.0F);
    for (const std::uint32_t word : context_) {
      add_scaled(mean, input_.row(word).data(), 1 / static_cast<float>(context_.size()));
    }
    return mean;
  }

  training::Job job_;
  std::vector<Warp> warps_;
  StaleMatrix input_;
  StaleMatrix output_;
  base::Matrix held_;
  base::Matrix scratch_;
  std::vector<std::uint32_t> context_;
};

}  // namespace

std::unique_ptr<training::Engine> make_lockstep_engine(const training::Job& job,
                                                       std::uint32_t capacity, Damping damping) {
  training::StalenessPlan plan = training::plan_staleness(job, capacity);
  if (damping == Damping::kNone) {
    plan.input_ceilings = plan.output_ceilings = {plan.input_ceilings.back()};
  }
  return std::make_unique<LockstepEngine>(job, plan);
}

}  // namespace wordwarp::bench

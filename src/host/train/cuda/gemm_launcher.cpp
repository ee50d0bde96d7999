#include <algorithm>
#include <optional>

#include "device/blas.hpp"
#include "kernels/train_gemm.hpp"
#include "train/cuda/launcher.hpp"
#include "train/cuda/step_planner.hpp"

namespace wordwarp::training {
namespace {

/// The floats that one step needs at most.
struct BlockSizes {
  explicit BlockSizes(const Job& job) {
    const TrainOptions& options = *job.options;
    const std::size_t input_rows =
        windows_per_step(options) * (predicts_by_pairs(options) ? 2 * options.window : 1);
    const std::size_t output_rows = std::max<std::size_t>(job.layout->most_targets(), 1);
    inputs = input_rows * job.weights->input.stride();
    outputs = output_rows * job.weights->input.stride();
    scores = input_rows * output_rows;
  }

  [[nodiscard]] std::size_t bytes() const {
    return ((2 * (inputs + outputs)) + scores) * sizeof(float);
  }

  std::size_t inputs;
  std::size_t outputs;
  std::size_t scores;
};

struct Blocks {
  Blocks(const BlockSizes& sizes, std::size_t steps)
      : inputs(steps * sizes.inputs),
        outputs(steps * sizes.outputs),
        scores(steps * sizes.scores),
        input_changes(inputs.size()),
        output_changes(outputs.size()) {}

  device::Buffer<float> inputs;
  device::Buffer<float> outputs;
  device::Buffer<float> scores;
  device::Buffer<float> input_changes;
  device::Buffer<float> output_changes;
};

/// Trains a batch in rounds of as many steps as may be in flight.
class GemmLauncher final : public Launcher {
 public:
  GemmLauncher(const Job& job, const device::Stream& stream)
      : planner_(job), sizes_(job), stream_(&stream), blas_(stream) {}

  /// Allows no more steps than the fused kernel can have, as the rule on stale updates is tuned for
  /// that.
  [[nodiscard]] std::uint32_t capacity(const Gpu& gpu) const override {
    constexpr std::size_t kStepsPerMultiprocessor = 32;
    return static_cast<std::uint32_t>(
        std::min(gpu.multiprocessors * kStepsPerMultiprocessor, kScratchBytes / sizes_.bytes()));
  }

  std::span<const std::uint32_t> prepare(const Batch& batch) override {
    return planner_.plan(batch);
  }

  /// A round's steps are spread evenly over the batch. Neighbours share their words, whose stale
  /// updates would pile up far beyond what their frequency in the corpus leads the rule to expect.
  void launch(const Launch& work) override {
    if (!blocks_) blocks_.emplace(sizes_, work.steps_in_flight);
    kernels::GemmRound round{.model = work.model->view(),
                             .steps = planner_.steps_at(work.payload, *work.batch),
                             .inputs = planner_.most_inputs(),
                             .outputs = planner_.most_targets(),
                             .totals = work.totals};
    round.spacing = (round.steps.count + work.steps_in_flight - 1) / work.steps_in_flight;
    for (; round.first_step < round.spacing; ++round.first_step) {
      round.blocks = (round.steps.count - round.first_step + round.spacing - 1) / round.spacing;
      // The rate follows the rounds, which are the order of training, and not the text.
      const std::uint64_t done =
          std::uint64_t{round.first_step} * round.steps.count / round.spacing;
      round.alpha = round.steps.alpha + (round.steps.alpha_step * static_cast<float>(done));
      train_round(round, *blocks_);
    }
  }

 private:
  /// To cuBLAS, which is column-major, a block of rows is a matrix with a column for each.
  void train_round(kernels::GemmRound round, const Blocks& blocks) const {
    const auto dim = static_cast<int>(round.model.dim);
    const auto inputs = static_cast<int>(round.inputs);
    const auto outputs = static_cast<int>(round.outputs);
    const auto count = static_cast<int>(round.blocks);
    const auto rows_in = [&](const device::Buffer<float>& buffer, std::int64_t rows) {
      return device::MatrixBatch{buffer.data(), static_cast<int>(round.model.stride),
                                 rows * round.model.stride};
    };
    const device::MatrixBatch x = rows_in(blocks.inputs, inputs);
    const device::MatrixBatch y = rows_in(blocks.outputs, outputs);
    const device::MatrixBatch scores{blocks.scores.data(), outputs, std::int64_t{inputs} * outputs};

    round.input_blocks = x.data;
    round.output_blocks = y.data;
    round.scores = scores.data;
    kernels::gather_rows(round, *stream_);
    blas_.multiply({outputs, inputs, dim, count}, y.transpose(), x, scores);
    kernels::scores_to_gradients(round, *stream_);
    blas_.multiply({dim, inputs, outputs, count}, y, scores, rows_in(blocks.input_changes, inputs));
    blas_.multiply({dim, outputs, inputs, count}, x, scores.transpose(),
                   rows_in(blocks.output_changes, outputs));
    round.input_blocks = blocks.input_changes.data();
    round.output_blocks = blocks.output_changes.data();
    kernels::scatter_changes(round, *stream_);
  }

  StepPlanner planner_;
  BlockSizes sizes_;
  const device::Stream* stream_;
  std::optional<Blocks> blocks_;
  device::Blas blas_;
};

}  // namespace

std::unique_ptr<Launcher> make_gemm_launcher(const Job& job, const device::Stream& stream) {
  return std::make_unique<GemmLauncher>(job, stream);
}

}  // namespace wordwarp::training

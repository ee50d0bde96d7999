// The kernels around cuBLAS's products. With a step's inputs as the rows of X, and its targets as
// the rows of Y:
//
//   gather:   X, Y = copies of the model's rows, or for an input the mean of several
//   cuBLAS:   S = X Y'
//   sigmoid:  G = alpha * (labels - sigmoid(S))
//   cuBLAS:   dX = G Y,   dY = G' X
//   scatter:  each of the model's rows gets its row of dX or dY, damped by its ceiling
//
// To gather and scatter, a warp takes one row of X or Y. For the sigmoid, a warp takes one step,
// and a lane one pair.

#include "kernels/train_gemm.hpp"

#include "kernels/input_rows.cuh"
#include "kernels/launch.cuh"

namespace wordwarp::kernels {
namespace {

/// The context words that make one input. There are none in a row that only fills up a block.
struct Input {
  training::Window window;
  unsigned first;
  unsigned count;
};

class Block {
 public:
  __device__ __forceinline__ Block(const GemmRound& round, std::uint32_t number)
      : steps_(&round.steps), step_(round.first_step + (number * round.spacing)) {}

  [[nodiscard]] __device__ __forceinline__ Input input(unsigned number) const {
    for (std::uint32_t at = steps_->starts[step_]; at < steps_->starts[step_ + 1]; ++at) {
      const training::Window window = steps_->windows[at];
      const unsigned inputs = steps_->cbow ? 1 : window.context_size();
      if (number < inputs) return {window, number, steps_->cbow ? window.context_size() : 1};
      number -= inputs;
    }
    return {};
  }
  [[nodiscard]] __device__ __forceinline__ std::uint32_t word(const Input& input,
                                                              unsigned number) const {
    return steps_->words[input.window.context_at(input.first + number)];
  }

  [[nodiscard]] __device__ __forceinline__ unsigned targets() const { return leader().targets; }
  [[nodiscard]] __device__ __forceinline__ std::uint32_t target(unsigned number) const {
    return steps_->targets[leader().first_target + number];
  }

  [[nodiscard]] __device__ __forceinline__ float sign(const Input& input, unsigned number) const {
    if (input.count == 0 || number >= targets()) return 0;
    if (!steps_->combined) return sign_of(target(number));
    return target(number) == steps_->words[input.window.centre] ? 1.0F : -1.0F;
  }

 private:
  [[nodiscard]] __device__ __forceinline__ const training::Window& leader() const {
    return steps_->windows[steps_->starts[step_]];
  }

  const PlannedSteps* steps_;
  std::uint32_t step_;
};

/// A warp takes one row of a block. For each strip of that row, this calls `visit_input` or
/// `visit_output` with the block, the row's number in it, the strip's first column, and this lane's
/// address in the strip.
template <typename VisitInput, typename VisitOutput>
__device__ __forceinline__ void for_each_strip(const GemmRound& round,
                                               const VisitInput& visit_input,
                                               const VisitOutput& visit_output) {
  const std::uint32_t warp = item_of_thread() / kWarpSize;
  const std::uint32_t block = warp / (round.inputs + round.outputs);
  const std::uint32_t row = warp % (round.inputs + round.outputs);
  if (block >= round.blocks) return;
  const std::uint32_t stride = round.model.stride;
  for (unsigned column = 0; column < round.model.dim; column += Strip::kColumns) {
    if (row < round.inputs) {
      visit_input(Block(round, block), row, column,
                  Strip::locate(round.input_blocks, stride, (block * round.inputs) + row) + column);
    } else {
      const std::uint32_t number = row - round.inputs;
      visit_output(
          Block(round, block), number, column,
          Strip::locate(round.output_blocks, stride, (block * round.outputs) + number) + column);
    }
  }
}

__global__ void gather_kernel(const GemmRound round) {
  const ModelView& model = round.model;
  const auto gather_input = [&](const Block& block, unsigned number, unsigned column, float* to) {
    const Input input = block.input(number);
    Strip mean{};
    for (unsigned c = 0; c < input.count; ++c) {
      const WordRows rows(model, block.word(input, c));
      const Strip word = mean_of_rows<Strip>(model, rows.count, rows, column);
#pragma unroll
      for (unsigned i = 0; i < Strip::kSlices; ++i)
        mean.values[i] += __fdividef(word.values[i], static_cast<float>(input.count));
    }
    mean.store(to, model.dim - column);
  };
  const auto gather_output = [&](const Block& block, unsigned number, unsigned column, float* to) {
    Strip strip{};
    if (number < block.targets()) {
      strip.load(Strip::locate(model.output, model.stride, training::row_of(block.target(number))) +
                     column,
                 model.dim - column);
    }
    strip.store(to, model.dim - column);
  };
  for_each_strip(round, gather_input, gather_output);
}

__global__ void sigmoid_kernel(const GemmRound round) {
  const std::uint32_t number = item_of_thread() / kWarpSize;
  if (number >= round.blocks) return;
  const Block block(round, number);
  const unsigned pairs = round.inputs * round.outputs;
  float* scores = round.scores + (static_cast<std::uint64_t>(number) * pairs);
  float loss = 0;
  unsigned predictions = 0;
  for (unsigned first = 0; first < pairs; first += kWarpSize) {
    const unsigned pair = first + lane_id();
    const Input input = pair < pairs ? block.input(pair / round.outputs) : Input{};
    predictions += __popc(__ballot_sync(kWholeWarp, input.count > 0 && pair % round.outputs == 0));
    if (pair >= pairs) continue;
    const Logistic result =
        logistic(scores[pair], block.sign(input, pair % round.outputs), round.alpha);
    scores[pair] = result.gradient;
    loss += result.loss;
  }
  add_to_totals(round.totals, loss, predictions);
}

__global__ void scatter_kernel(const GemmRound round) {
  const ModelView& model = round.model;
  const auto scatter_input = [&](const Block& block, unsigned number, unsigned column,
                                 const float* from) {
    const Input input = block.input(number);
    if (input.count == 0) return;
    Strip change;
    change.load(from, model.dim - column);
    for (unsigned c = 0; c < input.count; ++c) {
      const WordRows rows(model, block.word(input, c));
      add_to_rows(model, change, round.alpha, rows.count, rows, column);
    }
  };
  const auto scatter_output = [&](const Block& block, unsigned number, unsigned column,
                                  const float* from) {
    if (number >= block.targets()) return;
    const std::uint32_t row = training::row_of(block.target(number));
    Strip change;
    change.load(from, model.dim - column);
    change.add_to(Strip::locate(model.output, model.stride, row) + column, model.dim - column,
                  damping(model.output_ceilings, model, row, round.alpha));
  };
  for_each_strip(round, scatter_input, scatter_output);
}

LaunchShape warp_per_row(const GemmRound& round) {
  return thread_per_item(round.blocks * (round.inputs + round.outputs) * kWarpSize);
}

}  // namespace

void gather_rows(const GemmRound& round, const device::Stream& stream) {
  launch(gather_kernel, warp_per_row(round), stream, round);
}

void scores_to_gradients(const GemmRound& round, const device::Stream& stream) {
  launch(sigmoid_kernel, thread_per_item(round.blocks * kWarpSize), stream, round);
}

void scatter_changes(const GemmRound& round, const device::Stream& stream) {
  launch(scatter_kernel, warp_per_row(round), stream, round);
}

}  // namespace wordwarp::kernels

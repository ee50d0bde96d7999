#pragma once

// Stands in for a word's pieces p1 ... pn while its token is within reach of the centre:
//
//   on entering:  x = x0 = (p1 + ... + pn) / n
//   on leaving:   pi += min(1, ceiling(pi) / alpha) * (x - x0)
//
// In between, windows train x like any input row. Each warp has a ring of 2 * window + 1 such pairs
// of rows, and divides their columns among its lanes.

#include <cstdint>

#include "kernels/input_rows.cuh"
#include "kernels/kept_tokens.cuh"

namespace wordwarp::kernels {

/// The ring lets a piece be read and written once for a token, and not once for each of its
/// windows.
class SubwordRing {
 public:
  __device__ __forceinline__ SubwordRing(const TrainArguments& in, const KeptRun& run)
      : oldest_(run.first_centre - min(run.first_centre, in.sampler.window)), loaded_(oldest_) {}

  __device__ __forceinline__ void move_to(const TrainArguments& in, const KeptRun& run,
                                          unsigned centre, float alpha) {
    const unsigned size = ring_rows(in.sampler.window) / 2;
    write_back_until(in, run, centre - min(centre, in.sampler.window), alpha);
    __syncwarp();  // Some lanes may still be reading the tokens.
    for (; loaded_ < min(run.count, centre + in.sampler.window + 1); ++loaded_) {
      const std::uint32_t row = in.first_ring_row + (2 * ((blockIdx.x * size) + (loaded_ % size)));
      load(in.model, WordRows(in.model, run.tokens[loaded_].word), row);
      if (lane_id() == 0) run.tokens[loaded_].row = row;
    }
    __syncwarp();
  }

  __device__ __forceinline__ void write_all_back(const TrainArguments& in, const KeptRun& run,
                                                 float alpha) {
    write_back_until(in, run, loaded_, alpha);
  }

 private:
  /// Writes the mean to `row`, and a copy to `row + 1` from which its change is later worked out.
  static __device__ __forceinline__ void load(const ModelView& model, const WordRows& pieces,
                                              std::uint32_t row) {
    for (unsigned column = 0; column < model.dim; column += Strip::kColumns) {
      const Strip mean = mean_of_rows<Strip>(model, pieces.count, pieces, column);
      mean.store(Strip::locate(model.input, model.stride, row) + column, model.dim - column);
      mean.store(Strip::locate(model.input, model.stride, row + 1) + column, model.dim - column);
    }
  }

  __device__ __forceinline__ void write_back_until(const TrainArguments& in, const KeptRun& run,
                                                   unsigned end, float alpha) {
    const ModelView& model = in.model;
    for (; oldest_ < end; ++oldest_) {
      const KeptToken& token = run.tokens[oldest_];
      const WordRows pieces(model, token.word);
      for (unsigned column = 0; column < model.dim; column += Strip::kColumns) {
        Strip change;
        Strip before;
        change.load(Strip::locate(model.input, model.stride, token.row) + column,
                    model.dim - column);
        before.load(Strip::locate(model.input, model.stride, token.row + 1) + column,
                    model.dim - column);
#pragma unroll
        for (unsigned i = 0; i < Strip::kSlices; ++i) change.values[i] -= before.values[i];
        add_to_rows(model, change, alpha, pieces.count, pieces, column);
      }
    }
  }

  unsigned oldest_;
  unsigned loaded_;
};

}  // namespace wordwarp::kernels

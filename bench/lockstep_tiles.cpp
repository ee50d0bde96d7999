#include <array>
#include <utility>

#include "lockstep_parts.hpp"
#include "train/examples/tiles.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::bench {
namespace {

using training::Batch;
using training::kGpuTileInputs;
using training::Loss;
using training::Tile;
using training::Tiles;

/// Every warp trains one tile from the same old rows, and then all their changes are seen.
class LockstepTiles final : public training::Engine {
 public:
  LockstepTiles(const training::Job& job, const training::StalenessPlan& plan)
      : job_(job),
        pieces_(job.layout->rows().pieces),
        warps_(plan.steps_in_flight, {.tiles = Tiles(*job.options, kGpuTileInputs)}),
        tolerance_across_(plan.tolerance_across),
        input_(job.weights->input, plan.input_ceilings),
        output_(job.weights->output, plan.output_ceilings),
        held_(kGpuTileInputs, job.options->dim),
        before_(kGpuTileInputs, job.options->dim),
        change_(1, job.options->dim) {}

  [[nodiscard]] std::string backend() const override { return "simulation"; }
  [[nodiscard]] std::string hardware() const override {
    return count_of(warps_.size(), "tile") + " in flight";
  }
  [[nodiscard]] Batching batching() const override { return Batching::kTile; }
  [[nodiscard]] std::size_t batch_tokens() const override { return std::size_t{1} << 22; }

  Loss train(const Batch& batch) override {
    taken_ = 0;
    loss_ = {};
    for (Warp& warp : warps_) warp.input_axis.assign(job_.options->dim, 0);
    for (bool busy = true; std::exchange(busy, false);) {
      for (Warp& warp : warps_) {
        if (!find_work(batch, warp)) continue;
        train_tile(warp, warp.tiles.all()[warp.next++]);
        busy = true;
      }
      input_.publish();
      output_.publish();
    }
    return loss_;
  }

 private:
  struct Warp {
    Tiles tiles;
    std::size_t next = 0;
    float alpha = 0;
    std::vector<float> input_axis = {};
  };

  bool find_work(const Batch& batch, Warp& warp) {
    while (warp.next == warp.tiles.all().size()) {
      const std::size_t stripe_runs =
          ((batch.end - batch.begin - 1) / kRunTokens / warps_.size()) + 1;
      if (taken_ == stripe_runs * warps_.size()) return false;
      const std::size_t turn = taken_++;
      const std::size_t run = (turn % warps_.size() * stripe_runs) + (turn / warps_.size());
      const std::size_t begin = batch.begin + (run * kRunTokens);
      if (begin >= batch.end) continue;
      warp.tiles.form(job_.tables->sampler(batch.epoch_key), batch, begin,
                      std::min(batch.end, begin + kRunTokens));
      warp.next = 0;
      warp.alpha = batch.alpha_at(
          batch.begin + (turn / warps_.size() * ((batch.end - batch.begin) / stripe_runs)));
      loss_.predictions += warp.tiles.predictions();
    }
    return true;
  }

  [[nodiscard]] std::span<const std::uint32_t> rows_at(const Tiles& tiles, std::size_t at) const {
    if (!pieces_.exist()) return tiles.words().subspan(at, 1);
    return {pieces_.of(tiles.words()[at]), pieces_.size_of(tiles.words()[at])};
  }

  /// As in kernels/tile_step.cuh.
  void meet_target(const Warp& warp, std::uint32_t row, std::span<const float> weights) {
    float* const change = change_.padded().data();
    loss_.sum += meet(output_.row(row).data(), held_.padded().data(), weights, held_.stride(),
                      warp.alpha, change);
    const float across = output_.share(row, warp.alpha / tolerance_across_);
    const float excess = across - output_.share(row, warp.alpha);
    output_.add(row, change, across);
    if (excess == 0) return;
    const std::span<const float> axis = warp.input_axis;
    output_.add(row, axis.data(), -excess * dot(axis, change) / (dot(axis, axis.data()) + 1e-20F));
  }

  void load_inputs(const Tiles& tiles, const Tile& tile) {
    for (const std::uint32_t row : tiles.negatives_of(tile)) output_.fetch(row);
    for (std::size_t at = tile.first; at < tile.end; ++at) {
      for (const std::uint32_t row : rows_at(tiles, at)) input_.fetch(row);
    }
    std::ranges::fill(held_.padded(), 0.0F);
    for (std::size_t at = tile.first; at < tile.end; ++at) {
      const auto rows = rows_at(tiles, at);
      const float share = 1 / static_cast<float>(rows.size());
      for (const std::uint32_t row : rows)
        add_scaled(held_.row(at - tile.first), input_.row(row).data(), share);
    }
    std::ranges::copy(held_.padded(), before_.padded().begin());
  }

  void train_tile(Warp& warp, const Tile& tile) {
    const Tiles& tiles = warp.tiles;
    load_inputs(tiles, tile);
    for (float& value : warp.input_axis) value *= 0.9F;
    for (std::size_t k = 0; k < kGpuTileInputs; ++k)
      add_scaled(warp.input_axis, held_.row(k).data(), 1);

    const std::size_t window = job_.options->window;
    const auto negatives = tiles.negatives_of(tile);
    const float noise_share =
        static_cast<float>(job_.options->negative) / static_cast<float>(negatives.size());
    std::array<float, kGpuTileInputs> noise_weights{};
    for (std::size_t at = tile.first - std::min<std::size_t>(tile.first, window);
         at < std::min(tiles.words().size(), tile.end + window); ++at) {
      std::array<float, kGpuTileInputs> weights{};
      for (std::size_t own = tile.first; own < tile.end; ++own) {
        const std::size_t distance = std::max(own, at) - std::min(own, at);
        if (distance == 0 || distance > window || tiles.sentences()[own] != tiles.sentences()[at])
          continue;
        weights.at(own - tile.first) = job_.tables->places()[window - distance].weight;
        noise_weights.at(own - tile.first) -= noise_share * weights.at(own - tile.first);
      }
      meet_target(warp, tiles.words()[at], weights);
    }
    for (const std::uint32_t row : negatives) meet_target(warp, row, noise_weights);

    add_scaled(held_.padded(), before_.padded().data(), -1);
    for (std::size_t at = tile.first; at < tile.end; ++at) {
      for (const std::uint32_t row : rows_at(tiles, at))
        input_.update(row, held_.row(at - tile.first).data(), warp.alpha);
    }
  }

  training::Job job_;
  training::WordLists pieces_;
  std::vector<Warp> warps_;
  float tolerance_across_;
  StaleMatrix input_;
  StaleMatrix output_;
  base::Matrix held_;
  base::Matrix before_;
  base::Matrix change_;
  std::size_t taken_ = 0;
  Loss loss_;
};

}  // namespace

std::unique_ptr<training::Engine> make_lockstep_tiles(const training::Job& job,
                                                      const training::StalenessPlan& plan) {
  return std::make_unique<LockstepTiles>(job, plan);
}

}  // namespace wordwarp::bench

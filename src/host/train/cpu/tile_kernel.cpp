// Skip-gram in tiles. Each of up to 16 neighbouring tokens is an input x. Its targets y are the
// words of its window, with w = the weight of their place, and the tile's n negatives, with w =
// -(negative / n) * the sum of x's other weights:
//
//   g = alpha w / (1 + exp(sign(w) x . y)),   x += g y,   y += g x
//
// One thread trains a task's tiles in order. This file lists their rows and weights, with a SIMD
// lane to an input, and dense_step-inl.hpp does the arithmetic.

#include "train/cpu/tile_kernel.hpp"

#include <algorithm>
#include <array>

#include "base/stretch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/cpu/tile_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "train/cpu/dense_step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

/// Turns each tile into the examples of one or more dense steps.
class TileTrainer {
 public:
  TileTrainer(const Job& job, const Tiles& tiles, const Workplace& place, TileScratch& scratch)
      : tiles_(&tiles),
        words_(tiles.words()),
        pieces_(job.layout->rows().pieces),
        place_(place),
        scratch_(&scratch),
        stepper_(job.options->dim, place.alpha, scratch),
        window_(job.options->window),
        columns_(hwy::RoundUpTo(job.options->dim, kLanes)),
        negatives_per_pair_(static_cast<float>(job.options->negative)),
        most_repeats_(std::max(1.0F, kMostRateOfRepeats / place.alpha)) {
    if (!pieces_.exist()) place.input.find_all(words_, scratch.inputs);
    place.output.find_all(words_, scratch.outputs);
    place.output.find_all(tiles.negatives(), scratch.negatives);
  }

  [[nodiscard]] double loss() const { return stepper_.loss(); }

  void train(const Tile& tile, const Tile& next) {
    place_.phase->enter(Phase::kGathering);
    load_inputs(tile);
    const base::Stretch around{tile.first - std::min<std::size_t>(tile.first, window_),
                               std::min(words_.size(), tile.end + window_)};
    const std::span<const std::uint32_t> negatives = tiles_->negatives_of(tile);
    weigh_pairs(tile, around, negatives.size());
    std::span<const float* const> upcoming = list_upcoming(tile, next);

    place_.phase->enter(Phase::kArithmetic);
    // Several steps share both kinds of target evenly, and each share may be rounded up.
    const std::size_t targets = around.size() + negatives.size();
    const std::size_t steps = targets <= kTileTargets ? 1 : hwy::DivCeil(targets, kTileTargets - 2);
    for (std::size_t step = 0; step < steps; ++step) {
      const base::Stretch set{tile.first_negative, tile.first_negative + negatives.size()};
      choose_targets(tile, around, steps == 1 ? around : around.part(step, steps),
                     steps == 1 ? set : set.part(step, steps));
      stepper_.train(example_, std::exchange(upcoming, {}));
      if (place_.watch != nullptr) tell_watch();
    }
    place_.phase->enter(Phase::kWriteBack);
    pass_changes_to_pieces(tile);
    if (place_.watch != nullptr) place_.watch->end_step();
  }

 private:
  /// A row that occurs several times in a step gets the sum of changes that were all worked out
  /// from its old value. Their rates may add up to no more than this, or the sum would overshoot.
  static constexpr float kMostRateOfRepeats = 0.1F;

  [[nodiscard]] float* filler() const { return scratch_->filler.padded().data(); }
  [[nodiscard]] StandIn mean(std::size_t input) const {
    return {scratch_->means.row(input).data(), scratch_->means.row(kTileInputs + input).data(),
            columns_};
  }
  [[nodiscard]] Rows pieces_at(std::size_t place) const {
    return find_pieces(pieces_, words_[place], place_.input, scratch_->pieces.data());
  }

  void load_inputs(const Tile& tile) {
    const std::size_t count = tile.end - tile.first;
    example_.input_count = hwy::RoundUpTo(count, kGroupRows);
    example_.inputs.fill(filler());
    example_.input_rates.fill(1);
    rate_by_repeats(words_.subspan(tile.first, count), example_.input_rates.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (pieces_.exist()) mean(i).become_mean_of(pieces_at(tile.first + i));
      example_.inputs[i] = pieces_.exist() ? mean(i).now : scratch_->inputs[tile.first + i];
    }
  }

  void pass_changes_to_pieces(const Tile& tile) const {
    for (std::size_t at = tile.first; at < tile.end && pieces_.exist(); ++at) {
      const Rows rows = pieces_at(at);
      mean(at - tile.first).pass_change_to(rows);
      if (place_.watch == nullptr) continue;
      for (const float* row : rows) place_.watch->write(row);
    }
  }

  /// Lowers the rates of rows that repeat too often. Rows that share their low bits are counted
  /// together, which is rare and does no harm.
  void rate_by_repeats(std::span<const std::uint32_t> rows, float* rates) {
    // Each call counts on from a new floor, so nothing has to be cleared.
    const std::uint32_t floor = floor_ += kTileTargets;
    std::uint32_t most = floor;
    for (const std::uint32_t row : rows) {
      std::uint32_t& count = counts_[row % counts_.size()];
      count = std::max(count, floor) + 1;
      most = std::max(most, count);
    }
    if (static_cast<float>(most - floor) <= most_repeats_) return;
    for (const std::uint32_t row : rows) {
      const auto repeats = static_cast<float>(counts_[row % counts_.size()] - floor);
      *rates++ = std::min(1.0F, most_repeats_ / repeats);
    }
  }

  void weigh_pairs(const Tile& tile, base::Stretch around, std::size_t negatives) const {
    const Floats d;
    const std::span<const std::int32_t> sentences = tiles_->sentences();
    HWY_ALIGN std::array<std::int32_t, kTileInputs> own_sentences;
    own_sentences.fill(-1);
    std::copy(sentences.begin() + tile.first, sentences.begin() + tile.end, own_sentences.begin());
    const float* const at_no_offset = &scratch_->weight_by_offset[window_ + kTileInputs];
    for (std::size_t i = 0; i < kTileInputs; i += kLanes) {
      Vector total = hn::Zero(d);
      for (std::size_t at = around.begin; at < around.end; ++at) {
        const auto in_sentence =
            hn::Eq(hn::Load(Integers(), &own_sentences[i]), hn::Set(Integers(), sentences[at]));
        const auto offset = static_cast<std::ptrdiff_t>(tile.first + i - at);
        const Vector weights =
            hn::IfThenElseZero(hn::RebindMask(d, in_sentence), hn::LoadU(d, at_no_offset + offset));
        hn::Store(weights, d, &scratch_->weights.row(at - around.begin)[i]);
        total = hn::Add(total, weights);
      }
      const float share = negatives_per_pair_ / static_cast<float>(negatives);
      hn::Store(hn::Mul(total, hn::Set(d, -share)), d, &scratch_->weights.row(around.size())[i]);
    }
  }

  /// The negatives stand amid the true targets, so that those which any input meets are one run.
  void choose_targets(const Tile& tile, base::Stretch around, base::Stretch positives,
                      base::Stretch negatives) {
    std::array<std::uint32_t, kTileTargets> rows;
    std::size_t count = 0;
    const float* const weights = scratch_->weights.padded().data();
    const auto add = [&](base::Stretch some, const std::uint32_t* numbers, float* const* found,
                         const float* first_weights, std::size_t weights_step) {
      for (std::size_t i = 0; i < some.size(); ++i) {
        rows[count + i] = numbers[some.begin + i];
        example_.targets[count + i] = found[some.begin + i];
        example_.weights[count + i] = first_weights + (i * weights_step);
      }
      count += some.size();
    };
    const auto add_positives = [&](base::Stretch some) {
      add(some, words_.data(), scratch_->outputs.data(),
          weights + ((some.begin - around.begin) * kTileInputs), kTileInputs);
    };
    const std::size_t half = positives.size() / 2;
    add_positives({positives.begin, positives.begin + half});
    add(negatives, tiles_->negatives().data(), scratch_->negatives.data(),
        weights + (around.size() * kTileInputs), 0);
    add_positives({positives.begin + half, positives.end});
    example_.target_rates.fill(1);
    rate_by_repeats(std::span(rows).first(count), example_.target_rates.data());

    const std::size_t inputs = tile.end - tile.first;
    for (std::size_t first = 0; first < count; first += kGroupRows) {
      RowRange& reach = example_.reach[first / kGroupRows] = {0, inputs};
      const bool follows_negatives = first >= half + negatives.size();
      if (first + kGroupRows > half && !follows_negatives) continue;
      const std::size_t at = positives.begin + first - (follows_negatives ? negatives.size() : 0);
      reach = {at - std::min(at, tile.first + window_),
               std::min(inputs, at + kGroupRows + window_ - tile.first)};
    }
    for (; count % kGroupRows != 0; ++count)
      example_.weights[count] = example_.targets[count] = filler();
    example_.target_count = count;
  }

  /// The rows that the next tile needs and this one does not.
  [[nodiscard]] std::span<const float* const> list_upcoming(const Tile& tile,
                                                            const Tile& next) const {
    std::vector<const float*>& rows = scratch_->upcoming;
    rows.clear();
    const auto add = [&](Rows found, std::size_t first, std::size_t end) {
      found = found.first(std::min(end, found.size()));
      found = found.subspan(std::min(first, found.size()));
      rows.insert(rows.end(), found.begin(), found.end());
    };
    add(scratch_->inputs, tile.end, next.end);
    for (std::size_t at = tile.end; at < next.end && pieces_.exist(); ++at)
      add(pieces_at(at), 0, SIZE_MAX);
    add(scratch_->outputs, tile.end + window_, next.end + window_);
    if (next.first_negative != tile.first_negative) {
      add(scratch_->negatives, next.first_negative,
          next.first_negative + std::min(tiles_->negatives_of(next).size(), kTileTargets));
    }
    return rows;
  }

  void tell_watch() const {
    for (const float* row : example_.inputs) place_.watch->write(row);
    for (const float* row : std::span(example_.targets).first(example_.target_count))
      place_.watch->write(row);
  }

  const Tiles* tiles_;
  std::span<const std::uint32_t> words_;
  WordLists pieces_;
  Workplace place_;
  TileScratch* scratch_;
  DenseStepper stepper_;
  std::size_t window_;
  std::size_t columns_;
  float negatives_per_pair_;
  float most_repeats_;
  DenseExample example_{};
  std::array<std::uint32_t, 512> counts_{};
  std::uint32_t floor_ = 0;
};

Loss train_all(const Job& job, const Tiles& tiles, const Workplace& place, TileScratch& scratch) {
  TileTrainer trainer(job, tiles, place, scratch);
  const std::span<const Tile> all = tiles.all();
  for (std::size_t i = 0; i < all.size(); ++i)
    trainer.train(all[i], all[std::min(i + 1, all.size() - 1)]);
  return {trainer.loss(), tiles.predictions()};
}

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::training {

HWY_EXPORT(train_all);

TileScratch::TileScratch(const Job& job, [[maybe_unused]] bool uses_bf16)
    : weights(kTileInputs + job.tables->places().size() + 1, kTileInputs),
      means(2 * kTileInputs, job.options->dim),
      pieces(job.layout->most_pieces()),
      packed(kTileInputs, job.options->dim),
      input_changes(kTileInputs, job.options->dim),
      filler(1, job.options->dim) {
  const std::span<const Place> places = job.tables->places();
  weight_by_offset.resize(kTileInputs);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (i == places.size() / 2) weight_by_offset.push_back(0);
    weight_by_offset.push_back(places[i].weight);
  }
  weight_by_offset.resize(weight_by_offset.size() + kTileInputs);
#ifdef __x86_64__
  if (uses_bf16) bf16.emplace(job.options->dim);
#endif
}

Loss train_tiles(const Job& job, const Tiles& tiles, const Workplace& place, TileScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(train_all)(job, tiles, place, scratch);
}

}  // namespace wordwarp::training
#endif

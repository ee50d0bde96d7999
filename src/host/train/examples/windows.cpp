#include "train/examples/windows.hpp"

#include <algorithm>

namespace wordwarp::training {

Windows::Windows(const TrainOptions& options, const Layout& layout)
    : rows_(layout.rows()),
      targets_by_pair_(has_targets_by_pair(options)),
      fresh_negatives_(targets_by_pair_ && options.batching == Batching::kPair),
      shared_noise_bits_(shared_noise_bits(options)),
      windows_per_step_(windows_per_step(options)) {}

void Windows::form(const WindowSampler& sampler, const Batch& batch, std::size_t begin,
                   std::size_t end) {
  text_.keep(sampler, batch, begin, end);
  text_.form_windows(sampler, steps_.windows);
  if (windows_per_step_ > 1) {
    combiner_.combine(sampler, text_, windows_per_step_, steps_);
    steps_.targets.resize(steps_.targets.size() + kTargetsAhead);
  } else {
    place_targets(sampler);
    draw_targets(sampler);
  }
}

std::span<const std::uint32_t> Windows::targets_of(std::size_t first_step,
                                                   std::size_t end_step) const {
  const auto start_of = [&](std::size_t step) -> std::size_t {
    return step < steps() ? all()[first_window_of(step)].first_target
                          : targets().size() - kTargetsAhead;
  };
  return targets().first(start_of(end_step)).subspan(start_of(first_step));
}

void Windows::place_targets(const WindowSampler& sampler) {
  std::uint32_t total = 0;
  for (Window& window : steps_.windows) {
    window.first_target = total;
    window.targets = rows_.target_count(sampler, words()[window.centre]);
    total += window.targets * (targets_by_pair_ ? window.context_size() : 1);
  }
  steps_.targets.resize(total + kTargetsAhead);
}

/// Makes two passes over a few windows at a time, because training has pushed the tables out of the
/// cache: the first pass prefetches what the second reads.
void Windows::draw_targets(const WindowSampler& shared_sampler) {
  const WindowSampler sampler = shared_sampler;
  const std::size_t most_draws = sampler.negatives * (fresh_negatives_ ? 2 * sampler.window : 1);
  const std::size_t at_once = (256 / (most_draws + 1)) + 1;
  noise_bits_.resize(at_once * most_draws);
  for (std::size_t first = 0; first < all().size(); first += at_once) {
    const auto some = all().subspan(first, std::min(at_once, all().size() - first));
    std::uint64_t* bits = noise_bits_.data();
    for (const Window& window : some) {
      const std::uint64_t draws =
          sampler.draws_at(text_.position_of(window.centre) & ~shared_noise_bits_);
      for (std::uint32_t i = 0, count = draws_of(sampler, window); i < count; ++i, ++bits) {
        *bits = base::random_bits(draws, i);
        __builtin_prefetch(sampler.noise + base::below(*bits, sampler.vocabulary));
      }
      if (rows_.paths.exist()) __builtin_prefetch(rows_.paths.of(words()[window.centre]));
    }
    bits = noise_bits_.data();
    for (const Window& window : some) {
      write_targets(sampler, window, bits);
      bits += draws_of(sampler, window);
    }
  }
}

inline void Windows::write_targets(const WindowSampler& sampler, const Window& window,
                                   const std::uint64_t* bits) {
  const ModelRows rows = rows_;
  const std::uint32_t centre = words()[window.centre];
  const Place* places = sampler.places + (sampler.window - (window.centre - window.first));
  const std::uint32_t path_size = window.targets - sampler.noise_targets();
  const std::uint32_t avoided = shared_noise_bits_ == 0 ? centre : WindowSampler::kNoCentre;
  std::uint32_t* target = steps_.targets.data() + window.first_target;
  for (std::uint32_t c = 0, lists = targets_by_pair_ ? window.context_size() : 1; c < lists; ++c) {
    const std::uint32_t block = targets_by_pair_ ? places[c].block : 0;
    if (sampler.negatives > 0) *target++ = ((centre * rows.word_spacing) + block) | kTrueTarget;
    for (std::uint32_t i = 0; i < sampler.negatives; ++i)
      *target++ = (sampler.negative_from(bits[i], avoided) * rows.word_spacing) + block;
    for (std::uint32_t i = 0; i < path_size; ++i) *target++ = rows.paths.of(centre)[i] + block;
    if (fresh_negatives_) bits += sampler.negatives;
  }
}

}  // namespace wordwarp::training

#include "train/examples/pooled_windows.hpp"

#include <array>

namespace wordwarp::training {

void PooledWindows::form(const WindowSampler& shared_sampler, const Batch& batch, std::size_t begin,
                         std::size_t end) {
  const WindowSampler sampler = shared_sampler;
  text_.keep(sampler, batch, begin, end);
  text_.form_windows(sampler, windows_);

  // Set 0 stands for none. The loop has no branch, since a new set cannot be predicted.
  set_positions_.resize(windows_.size() + 2);
  set_positions_[0] = ~std::uint64_t{0};
  std::array<std::uint32_t, kPoolSets> latest{};
  std::uint32_t sets = 0;
  for (Window& window : windows_) {
    const std::uint64_t position = text_.position_of(window.centre) & ~std::uint64_t{kPoolBits};
    std::uint32_t& set = latest[position % kPoolSets];
    const std::uint32_t is_new = set_positions_[set] != position ? 1 : 0;
    set_positions_[sets + 1] = position;
    sets += is_new;
    set += (sets - set) & -is_new;
    window.first_target = (set - 1) * sampler.negatives;
  }

  negatives_.resize(std::size_t{sets} * sampler.negatives);
  std::uint32_t* next = negatives_.data();
  for (const std::uint64_t position : std::span(set_positions_).subspan(1, sets)) {
    const std::uint64_t draws = sampler.draws_at(position);
    for (std::uint32_t i = 0; i < sampler.negatives; ++i)
      *next++ = sampler.negative(draws, i, WindowSampler::kNoCentre);
  }
}

}  // namespace wordwarp::training

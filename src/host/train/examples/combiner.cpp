#include "train/examples/combiner.hpp"

#include <utility>

namespace wordwarp::training {

void Combiner::combine(const WindowSampler& sampler, const KeptText& text,
                       std::size_t windows_per_step, Steps& steps) {
  const std::span<const std::uint32_t> words = text.words();
  constexpr std::uint32_t kNone = ~std::uint32_t{0};
  in_text_order_.swap(steps.windows);
  steps.windows.clear();
  steps.targets.clear();
  steps.starts.assign(1, 0);
  first_.resize(sampler.vocabulary, kNone);  // Every list was used up the last time.
  next_.resize(in_text_order_.size());
  for (auto at = static_cast<std::uint32_t>(next_.size()); at-- > 0;) {
    next_[at] = std::exchange(first_[words[in_text_order_[at].centre]], at);
  }

  for (std::uint32_t at = 0; at < next_.size(); ++at) {
    const std::uint32_t place = in_text_order_[at].centre;
    const std::uint32_t centre = words[place];
    if (first_[centre] != at) continue;
    const auto first_target = static_cast<std::uint32_t>(steps.targets.size());
    steps.targets.push_back(centre);
    const std::uint64_t draws = sampler.draws_at(text.position_of(place));
    for (std::uint32_t i = 0; i < sampler.negatives; ++i)
      steps.targets.push_back(sampler.negative(draws, i, centre));

    const std::size_t full = steps.windows.size() + windows_per_step;
    const auto take_window_of = [&](std::uint32_t word) {
      if (first_[word] == kNone || steps.windows.size() == full) return;
      Window& window = steps.windows.emplace_back(in_text_order_[first_[word]]);
      window.first_target = first_target;
      window.targets = sampler.negatives + 1;
      first_[word] = next_[first_[word]];
    };
    take_window_of(centre);
    // The negatives take turns, so that no one row gets all the true pairs.
    for (std::size_t before = 0;
         std::exchange(before, steps.windows.size()) != steps.windows.size();) {
      for (const std::uint32_t word : std::span(steps.targets).last(sampler.negatives))
        take_window_of(word);
    }
    steps.starts.push_back(static_cast<std::uint32_t>(steps.windows.size()));
  }
}

}  // namespace wordwarp::training

#include "train/examples/tiles.hpp"

#include <algorithm>

namespace wordwarp::training {

void Tiles::form(const WindowSampler& sampler, const Batch& batch, std::size_t begin,
                 std::size_t end) {
  text_.keep(sampler, batch, begin, end);
  sentences_.resize(words().size());
  predictions_ = 0;
  const std::span<const std::uint32_t> bounds = text_.sentence_bounds();
  for (std::size_t i = 1; i < bounds.size(); ++i) add_sentence(sampler, bounds[i - 1], bounds[i]);

  tiles_.clear();
  negatives_.clear();
  for (std::uint32_t first = text_.first_own(), last = first; first < text_.end_own();
       first = last) {
    const std::uint64_t set_start = text_.position_of(first) / set_tokens_ * set_tokens_;
    while (last < text_.end_own() && text_.position_of(last) < set_start + set_tokens_) ++last;
    const auto first_negative = static_cast<std::uint32_t>(negatives_.size());
    const std::uint64_t draws = sampler.draws_at(set_start);
    for (std::uint32_t i = 0; i < set_size_; ++i)
      negatives_.push_back(sampler.negative(draws, i, WindowSampler::kNoCentre));
    for (std::uint32_t at = first; at < last; at += most_tokens_)
      tiles_.push_back({at, std::min(last, at + most_tokens_), first_negative});
  }
}

void Tiles::add_sentence(const WindowSampler& sampler, std::uint32_t first, std::uint32_t end) {
  std::fill(sentences_.begin() + first, sentences_.begin() + end, first);
  const std::uint32_t end_own = std::min(end, text_.end_own());
  std::uint64_t predictions = 0;
  for (std::uint32_t at = std::max(first, text_.first_own()); at < end_own; ++at) {
    const std::uint32_t radius = sampler.radius(sampler.draws_at(text_.position_of(at)));
    predictions += std::min(radius, at - first) + std::min(radius, end - 1 - at);
  }
  predictions_ += predictions;
}

}  // namespace wordwarp::training

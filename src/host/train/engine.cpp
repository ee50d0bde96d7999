#include "train/engine.hpp"

#include <algorithm>

namespace wordwarp::training {

Batch cut_batch(std::span<const std::uint32_t> ids, std::uint64_t first, std::size_t tokens) {
  const std::uint64_t from = first - std::min<std::uint64_t>(first, base::kContextReach);
  const std::uint64_t end = std::min<std::uint64_t>(ids.size(), first + tokens);
  const std::uint64_t to = std::min<std::uint64_t>(ids.size(), end + base::kContextReach);
  return {.ids = ids.subspan(from, to - from),
          .begin = first - from,
          .end = end - from,
          .position = from};
}

Batch Batch::part(std::size_t first, std::size_t tokens) const {
  Batch part = cut_batch(ids, begin + first, tokens);
  part.epoch_key = epoch_key;
  part.alpha = alpha + (alpha_step * static_cast<double>(part.position));
  part.alpha_step = alpha_step;
  part.position += position;
  return part;
}

Job Job::choosing(Batching batching) const {
  if (options->batching != Batching::kAuto) return *this;
  const auto chosen = std::make_shared<TrainOptions>(*options);
  chosen->batching = batching;
  Job job = *this;
  job.options = chosen.get();
  job.chosen_options = chosen;
  return job;
}

}  // namespace wordwarp::training

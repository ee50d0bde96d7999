#pragma once

#include <cstdint>

#include "device/resources.hpp"
#include "tagger/portable/scoring.hpp"

namespace wordwarp::kernels {

/// Every pointer is to device memory.
struct TagArguments {
  tagger::Network network;
  const tagger::WordRow* words;
  const std::uint32_t* tokens;
  const tagger::Stretch* stretches;
  /// Scratch, with `kLanes` for each token.
  std::uint8_t* ways;
  tagger::Tags* tags;
};

/// There is a stretch at least.
void tag(const TagArguments& arguments, std::uint32_t stretches, const device::Stream& stream);

}  // namespace wordwarp::kernels

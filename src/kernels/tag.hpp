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
  /// Scratch for Viterbi's back pointers, with `kLanes` bytes for each token.
  std::uint8_t* ways;
  tagger::Tags* tags;
};

/// `stretches` must be at least 1.
void tag(const TagArguments& arguments, std::uint32_t stretches, const device::Stream& stream);

}  // namespace wordwarp::kernels

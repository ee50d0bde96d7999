#pragma once

#include <cstdint>

#include "base/portable.hpp"

namespace wordwarp::base {

/// An element of a corpus's id stream is a word's id, with this bit set on a sentence's first.
inline constexpr std::uint32_t kSentenceStart = 0x80000000U;

WORDWARP_PORTABLE std::uint32_t word_of(std::uint32_t token) { return token & ~kSentenceStart; }
WORDWARP_PORTABLE bool starts_sentence(std::uint32_t token) { return token >= kSentenceStart; }

/// How far past its own tokens a reader of the stream may look for their context. Only subsampling
/// that drops nearly everything can put a neighbour further away.
inline constexpr std::uint32_t kContextReach = 2048;

}  // namespace wordwarp::base

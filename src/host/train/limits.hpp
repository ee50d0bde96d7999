#pragma once

namespace wordwarp::training {

inline constexpr int kMaxDim = 2048;
inline constexpr int kMaxWindow = 100;
inline constexpr int kMaxNegative = 1000;
inline constexpr int kMaxEpochs = 100'000;
inline constexpr int kMaxNgram = 32;
inline constexpr int kMaxBuckets = 100'000'000;
/// Even with the most negatives, the targets of so many tokens can be numbered in 32 bits.
inline constexpr int kMaxCombineTokens = 2'000'000;
inline constexpr int kMaxCombineWindows = 64;
inline constexpr int kMaxRanks = 1'000'000;
inline constexpr int kMaxMerges = 1'000'000;

}  // namespace wordwarp::training

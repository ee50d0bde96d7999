#pragma once

namespace wordwarp::training {

inline constexpr int kMaxDim = 2048;
inline constexpr int kMaxWindow = 100;
inline constexpr int kMaxNegative = 1000;
inline constexpr int kMaxEpochs = 100'000;

}  // namespace wordwarp::training

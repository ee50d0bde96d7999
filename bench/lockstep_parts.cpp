#include "lockstep_parts.hpp"

#include <cmath>

#ifdef __x86_64__
#define WORDWARP_ALSO_FOR_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define WORDWARP_ALSO_FOR_AVX2
#endif

namespace wordwarp::bench {

WORDWARP_ALSO_FOR_AVX2 float meet(const float* row, float* held, std::span<const float> weights,
                                  std::size_t stride, float alpha, float* change) {
  std::fill_n(change, stride, 0.0F);
  float loss = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] == 0) continue;
    float* other = held + (k * stride);
    float score = 0;
#pragma omp simd reduction(+ : score)
    for (std::size_t j = 0; j < stride; ++j) score += row[j] * other[j];
    const float e = std::exp(std::clamp(weights[k] < 0 ? score : -score, -20.0F, 20.0F));
    const float gradient = weights[k] * alpha * e / (1 + e);
    loss += std::abs(weights[k]) * std::log(1 + e);
#pragma omp simd
    for (std::size_t j = 0; j < stride; ++j) {
      change[j] += gradient * other[j];
      other[j] += gradient * row[j];
    }
  }
  return loss;
}

WORDWARP_ALSO_FOR_AVX2 void add_scaled(std::span<float> to, const float* from, float scale) {
#pragma omp simd
  for (std::size_t j = 0; j < to.size(); ++j) to[j] += scale * from[j];
}

WORDWARP_ALSO_FOR_AVX2 float dot(std::span<const float> one, const float* other) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t j = 0; j < one.size(); ++j) sum += one[j] * other[j];
  return sum;
}

void StaleMatrix::add(std::uint32_t number, const float* change, float scale) {
  add_scaled(latest_.row(number), change, scale);
  if (!is_touched_[number]) touched_.push_back(number);
  is_touched_[number] = true;
}

}  // namespace wordwarp::bench

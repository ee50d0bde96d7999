#pragma once

// Subsamples a run of text and draws its windows. Both choices follow from a token's position p:
//
//   bits = random_bits(epoch_key, p)
//   the token is kept if the low 32 bits are at most its word's threshold
//   its window reaches radius(bits) kept tokens to each side, within its sentence
//
// A lane takes one token, and a ballot packs the kept ones into the warp's shared memory.

#include <cstdint>

#include "base/token_id.hpp"
#include "kernels/train_fused.hpp"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {

struct KeptToken {
  std::uint32_t word;
  std::uint32_t row;       ///< Of the input matrix: the word's, or one in a `SubwordRing`.
  std::uint32_t index;     ///< In `TrainArguments::ids`.
  std::uint16_t sentence;  ///< Equal for tokens of one sentence.
  /// For a centre, the size of its context on each side.
  std::uint8_t before;
  std::uint8_t after;
};
static_assert(2 * base::kContextReach + kMaxRunTokens <= UINT16_MAX);

/// A run of text after subsampling, between margins that hold a window's worth of context.
struct KeptRun {
  KeptToken* tokens;  ///< In shared memory.
  std::uint32_t first_centre;
  std::uint32_t end_centre;
  std::uint32_t count;
};

/// A margin is found 32 tokens at a time, and so may overshoot.
constexpr unsigned max_kept_tokens(unsigned window) {
  return kMaxRunTokens + (2 * (window + kWarpSize));
}

__device__ __forceinline__ float alpha_at(const TrainArguments& in, std::uint32_t index) {
  return in.alpha + (in.alpha_step * static_cast<float>(index));
}

/// Tokens with the same noise position share their negatives.
__device__ __forceinline__ std::uint64_t noise_position(const TrainArguments& in,
                                                        const KeptToken& token) {
  return (in.position + token.index) & ~std::uint64_t{in.shared_noise_bits};
}

/// The 32 tokens from `first` on, as far as `end`: this lane's word, and a bit for each lane that
/// says whether its token is kept, and whether it starts a sentence.
struct TokenGroup {
  std::uint32_t word;
  unsigned kept;
  unsigned starts;
};

__device__ __forceinline__ TokenGroup sample_group(const TrainArguments& in, std::uint32_t first,
                                                   std::uint32_t end) {
  const std::uint32_t at = first + lane_id();
  const std::uint32_t token = at < end ? in.ids[at] : 0;
  const std::uint32_t word = base::word_of(token);
  const bool kept = at < end && in.sampler.keeps(word, in.sampler.draws_at(in.position + at));
  return {word, __ballot_sync(kWholeWarp, kept),
          __ballot_sync(kWholeWarp, base::starts_sentence(token))};
}

__device__ __forceinline__ std::uint32_t find_margin_before(const TrainArguments& in,
                                                            std::uint32_t begin) {
  const std::uint32_t limit = begin - min(begin, base::kContextReach);
  for (unsigned found = 0; begin > limit && found < in.sampler.window;) {
    const std::uint32_t end = begin;
    begin -= min(begin - limit, kWarpSize);
    const TokenGroup group = sample_group(in, begin, end);
    found += __popc(group.kept);
    if (group.starts != 0) break;
  }
  return begin;
}

/// The whole warp subsamples the centres from `begin` up to `end`, and their margins.
__device__ __forceinline__ KeptRun subsample_run(const TrainArguments& in, std::uint32_t begin,
                                                 std::uint32_t end, KeptToken* tokens) {
  KeptRun run{tokens, 0, 0, 0};
  unsigned sentences = 0;
  const auto append = [&](std::uint32_t first, std::uint32_t stop) {
    const TokenGroup group = sample_group(in, first, stop);
    if (((group.kept >> lane_id()) & 1U) != 0) {
      const unsigned starts = count_below(group.starts) + ((group.starts >> lane_id()) & 1U);
      tokens[run.count + count_below(group.kept)] = {
          group.word, group.word, first + lane_id(), static_cast<std::uint16_t>(sentences + starts),
          0,          0};
    }
    run.count += __popc(group.kept);
    sentences += __popc(group.starts);
    return group.starts != 0;
  };

  __syncwarp();  // Some lanes may still be reading the last run.
  for (std::uint32_t at = find_margin_before(in, begin); at < begin; at += kWarpSize)
    append(at, begin);
  run.first_centre = run.count;
  for (std::uint32_t at = begin; at < end; at += kWarpSize) append(at, end);
  run.end_centre = run.count;
  const std::uint32_t limit = min(in.id_count, end + base::kContextReach);
  for (std::uint32_t at = end; at < limit && run.count - run.end_centre < in.sampler.window;
       at += kWarpSize) {
    if (append(at, limit)) break;
  }
  __syncwarp();
  return run;
}

/// Draws each centre's radius, and cuts it at the sentence's ends. A lane takes one centre.
__device__ __forceinline__ void size_windows(const TrainArguments& in, const KeptRun& run) {
  for (unsigned centre = run.first_centre + lane_id(); centre < run.end_centre;
       centre += kWarpSize) {
    KeptToken& token = run.tokens[centre];
    const unsigned radius = in.sampler.radius(in.sampler.draws_at(in.position + token.index));
    unsigned before = min(radius, centre);
    unsigned after = min(radius, run.count - 1 - centre);
    while (run.tokens[centre - before].sentence != token.sentence) --before;
    while (run.tokens[centre + after].sentence != token.sentence) --after;
    token.before = static_cast<std::uint8_t>(before);
    token.after = static_cast<std::uint8_t>(after);
  }
  __syncwarp();
}

}  // namespace wordwarp::kernels

#include "corpus/pair_counts.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/token_id.hpp"
#include "base/vector_sort.hpp"

namespace wordwarp::corpus {
namespace {

/// Pairs go by their hash to a sweep over the stream, and to a bin in it that is sorted on its own.
constexpr std::uint32_t kBins = 64;
constexpr std::size_t kIdsPerTask = std::size_t{1} << 18;

using Bins = std::vector<std::vector<std::uint64_t>>;

void collect(std::span<const std::uint32_t> ids, std::span<const char> eligible,
             std::uint32_t sweep, std::uint32_t sweeps, Bins& bins) {
  for (std::size_t at = 1; at < ids.size(); ++at) {
    const std::uint32_t first = base::word_of(ids[at - 1]);
    if (base::starts_sentence(ids[at]) || (eligible[first] & eligible[ids[at]]) == 0) continue;
    const std::uint64_t pair = (std::uint64_t{first} << 32) | ids[at];
    const std::uint64_t hash = base::random_bits(0, pair);
    if (base::below(hash, sweeps) == sweep) bins[hash % kBins].push_back(pair);
  }
}

void count_runs(std::vector<std::uint64_t>& pairs,
                const std::function<bool(const PairCount&)>& keep, std::vector<PairCount>& kept) {
  base::sort_ascending(pairs);
  for (std::size_t begin = 0, end = 0; begin < pairs.size(); begin = end) {
    while (end < pairs.size() && pairs[end] == pairs[begin]) ++end;
    const PairCount pair{static_cast<std::uint32_t>(pairs[begin] >> 32),
                         static_cast<std::uint32_t>(pairs[begin]), end - begin};
    if (keep(pair)) kept.push_back(pair);
  }
}

}  // namespace

std::vector<PairCount> count_pairs(std::span<const std::uint32_t> ids,
                                   std::span<const char> eligible,
                                   const std::function<bool(const PairCount&)>& keep,
                                   std::uint64_t memory_bytes, const Context& context) {
  constexpr std::uint64_t kLeastBytes = 4096;
  constexpr std::uint64_t kMostSweeps = 256;
  const unsigned threads = thread_count(context);
  const auto sweeps = static_cast<std::uint32_t>(std::min(
      kMostSweeps, (ids.size() * sizeof(std::uint64_t) / std::max(memory_bytes, kLeastBytes)) + 1));
  std::vector<std::vector<PairCount>> kept(threads);
  for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) {
    base::report_progress(context, {"counting", "words", sweep * ids.size(), sweeps * ids.size()});
    std::vector<Bins> bins(threads, Bins(kBins));
    base::parallel_for((ids.size() + kIdsPerTask - 1) / kIdsPerTask, threads,
                       [&](std::size_t task, unsigned worker) {
                         base::throw_if_cancelled(context);
                         const auto rest = ids.subspan(task * kIdsPerTask);
                         collect(rest.first(std::min(rest.size(), kIdsPerTask + 1)), eligible,
                                 sweep, sweeps, bins[worker]);
                       });
    base::parallel_for(kBins, threads, [&](std::size_t bin, unsigned worker) {
      base::throw_if_cancelled(context);
      std::vector<std::uint64_t> pairs;
      for (Bins& own : bins) {
        const std::vector<std::uint64_t> part = std::move(own[bin]);
        pairs.insert(pairs.end(), part.begin(), part.end());
      }
      count_runs(pairs, keep, kept[worker]);
    });
  }
  base::report_progress(context, {"counting", "words", sweeps * ids.size(), sweeps * ids.size()});
  std::vector<PairCount> all;
  for (const std::vector<PairCount>& own : kept) all.insert(all.end(), own.begin(), own.end());
  std::ranges::sort(all, {},
                    [](const PairCount& pair) { return std::pair(pair.first, pair.second); });
  return all;
}

}  // namespace wordwarp::corpus

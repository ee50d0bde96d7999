#include "reference/examples.hpp"

#include <algorithm>
#include <list>
#include <map>

namespace wordwarp::reference {
namespace {

constexpr std::uint32_t kNoWord = 0xFFFFFFFFU;

std::uint32_t word_in(std::uint32_t token) { return token & 0x7FFFFFFFU; }

/// Sentence by sentence.
std::vector<std::vector<std::size_t>> kept_places(const training::WindowSampler& sampler,
                                                  std::span<const std::uint32_t> ids,
                                                  std::uint64_t origin) {
  std::vector<std::vector<std::size_t>> sentences(1);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (ids[at] != word_in(ids[at])) sentences.emplace_back();
    if (sampler.keeps(word_in(ids[at]), sampler.draws_at(origin + at)))
      sentences.back().push_back(at);
  }
  return sentences;
}

Example example_at(const training::WindowSampler& sampler, std::span<const std::uint32_t> ids,
                   const std::vector<std::size_t>& kept, std::size_t centre,
                   const TrainOptions& options, std::uint64_t origin) {
  const bool by_place = options.model == Model::kCwindow || options.model == Model::kStructured;
  const bool by_pair = options.model == Model::kSkipGram || options.model == Model::kStructured;
  const std::uint64_t draws = sampler.draws_at(origin + kept[centre]);
  const std::size_t radius =
      by_place || options.fixed_window ? options.window : sampler.radius(draws);
  Example example{.centre = word_in(ids[kept[centre]])};
  for (std::size_t other = 0; other < kept.size(); ++other) {
    const std::size_t distance = std::max(other, centre) - std::min(other, centre);
    if (distance == 0 || distance > radius) continue;
    example.context.push_back(word_in(ids[kept[other]]));
    example.places.push_back(other < centre ? options.window - distance
                                            : options.window + distance - 1);
  }
  example.candidates.resize(by_pair && options.batching == Batching::kPair ? example.context.size()
                                                                           : 1);
  example.is_pooled = options.batching == Batching::kPool;
  const std::uint64_t position = origin + kept[centre];
  const std::uint64_t noise =
      example.is_pooled ? sampler.draws_at((position / 2048 * 2048) + (position % 64)) : draws;
  std::uint32_t drawn = 0;
  for (Words& words : example.candidates) {
    if (options.negative > 0) words.push_back(example.centre);
    for (int i = 0; i < options.negative; ++i)
      words.push_back(
          sampler.negative(noise, drawn++, example.is_pooled ? kNoWord : example.centre));
  }
  return example;
}

/// The first window that is left lends its candidates to others whose centre is among them.
void combine(std::list<Example> left, int most_joining, std::vector<Example>& to) {
  while (!left.empty()) {
    const Words candidates = to.emplace_back(left.front()).candidates[0];
    left.pop_front();
    int joined = 0;
    for (int round = 0; round < most_joining; ++round) {
      for (const std::uint32_t word : std::span(candidates).subspan(1)) {
        const auto found = std::ranges::find(left, word, &Example::centre);
        if (found == left.end() || joined == most_joining) continue;
        to.emplace_back(*found).candidates = {candidates};
        left.erase(found);
        ++joined;
      }
    }
  }
}

}  // namespace

std::vector<Example> form_examples(const training::WindowSampler& sampler,
                                   std::span<const std::uint32_t> ids, const TrainOptions& options,
                                   std::uint64_t origin) {
  std::map<std::size_t, std::list<Example>> stretches;
  for (const std::vector<std::size_t>& kept : kept_places(sampler, ids, origin)) {
    for (std::size_t centre = 0; centre < kept.size() && kept.size() > 1; ++centre) {
      stretches[kept[centre] / options.combine_tokens].push_back(
          example_at(sampler, ids, kept, centre, options, origin));
    }
  }
  std::vector<Example> examples;
  for (const auto& [number, stretch] : stretches) {
    combine(stretch, options.batching == Batching::kCombined ? options.combine_windows : 0,
            examples);
  }
  return examples;
}

std::vector<WeightedPair> form_tile_pairs(const training::WindowSampler& sampler,
                                          std::span<const std::uint32_t> ids,
                                          const TrainOptions& options, std::uint32_t set_size,
                                          std::uint64_t origin) {
  std::vector<WeightedPair> pairs;
  for (const std::vector<std::size_t>& kept : kept_places(sampler, ids, origin)) {
    for (std::size_t own = 0; own < kept.size(); ++own) {
      const std::uint32_t input = word_in(ids[kept[own]]);
      double total = 0;
      for (std::size_t other = 0; other < kept.size(); ++other) {
        const auto distance = static_cast<double>(std::max(other, own) - std::min(other, own));
        if (distance == 0 || distance > options.window) continue;
        const double weight = options.fixed_window ? 1 : 1 - ((distance - 1) / options.window);
        pairs.push_back({input, word_in(ids[kept[other]]), weight});
        total += weight;
      }
      const std::uint64_t sharing = options.subwords ? 16 : 256;
      const std::uint64_t draws = sampler.draws_at((origin + kept[own]) / sharing * sharing);
      for (std::uint32_t i = 0; i < set_size; ++i)
        pairs.push_back(
            {input, sampler.negative(draws, i, kNoWord), -total * options.negative / set_size});
    }
  }
  return pairs;
}

}  // namespace wordwarp::reference

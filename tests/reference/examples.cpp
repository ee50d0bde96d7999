#include "reference/examples.hpp"

#include <algorithm>
#include <list>
#include <map>

namespace wordwarp::reference {
namespace {

std::uint32_t word_in(std::uint32_t token) { return token & 0x7FFFFFFFU; }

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
  std::uint32_t drawn = 0;
  for (Words& words : example.candidates) {
    if (options.negative > 0) words.push_back(example.centre);
    for (int i = 0; i < options.negative; ++i)
      words.push_back(sampler.negative(draws, drawn++, example.centre));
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
  std::vector<std::vector<std::size_t>> sentences(1);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (ids[at] != word_in(ids[at])) sentences.emplace_back();
    if (sampler.keeps(word_in(ids[at]), sampler.draws_at(origin + at)))
      sentences.back().push_back(at);
  }
  std::map<std::size_t, std::list<Example>> stretches;
  for (const std::vector<std::size_t>& kept : sentences) {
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

}  // namespace wordwarp::reference

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/vectors.hpp"

/// Searches among vectors. All are exact, and a tie goes to the earlier word.
namespace wordwarp {

enum class AnalogyRule : std::uint8_t {
  /// 3CosAdd: the cosine with the sum of the positive terms less the negative ones, each scaled to
  /// length one.
  kAdd,
  /// 3CosMul (Levy and Goldberg 2014): the product of the cosines with the positive terms over that
  /// with the negative, each shifted to between 0 and 1.
  kMultiply,
};

/// The terms of a search. For "man is to king as woman is to ...", king and woman are positive and
/// man is negative.
struct VectorQuery {
  std::vector<std::vector<float>> positive;
  std::vector<std::vector<float>> negative;
  /// The ids of words that may not be answers.
  std::vector<std::size_t> excluded;
  AnalogyRule rule = AnalogyRule::kAdd;
};

/// Returns the `count` best words, best first, each with the rule's score as its `cosine`.
std::vector<Neighbour> search(const Vectors& vectors, const VectorQuery& query, std::size_t count,
                              const Context& context = {});

struct NeighbourOptions {
  std::size_t count = 10;
  Placement placement;
};

/// Does what `Vectors::nearest` does for many words at once, which is far faster. It calls `visit`
/// for each of `ids` in order.
void list_neighbours(const Vectors& vectors, std::span<const std::size_t> ids,
                     const NeighbourOptions& options,
                     const std::function<void(std::size_t id, std::span<const Neighbour>)>& visit,
                     const Context& context = {});

/// Returns the ids of up to `count` words that are a few edits from `word`, without regard to case
/// or accents. The closest come first, and of those the most frequent.
std::vector<std::size_t> suggest_spellings(const Vectors& vectors, std::string_view word,
                                           std::size_t count = 3);

struct ClusterOptions {
  std::size_t clusters = 100;
  /// The most iterations of k-means. It stops sooner if no word changes its cluster.
  int rounds = 10;
  std::uint64_t seed = 1;
  Placement placement;
};

/// Clusters the words by k-means on cosines, and returns each word's cluster. Clusters are numbered
/// in the order of their first words.
std::vector<std::uint32_t> cluster_words(const Vectors& vectors, const ClusterOptions& options = {},
                                         const Context& context = {});

/// Scales each vector to length one, and returns its coordinates on the first two principal
/// components.
std::vector<std::array<double, 2>> project(std::span<const std::vector<float>> vectors);

}  // namespace wordwarp

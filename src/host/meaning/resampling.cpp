#include "meaning/resampling.hpp"

#include <algorithm>

#include "base/random.hpp"

namespace wordwarp::meaning {

Period::Period(const IndexWords& source, const concord::Subcorpus& subcorpus)
    : tokens(subcorpus.tokens()) {
  constexpr std::size_t kEnoughDocuments = 10;
  constexpr std::uint64_t kParts = 50;
  const std::vector<concord::Subcorpus::Share> shares = subcorpus.documents();
  documents = shares.size();
  for (const auto& [document, places] : shares) {
    const std::uint64_t parts =
        documents >= kEnoughDocuments
            ? 1
            : std::clamp<std::uint64_t>(kParts * places.size() / tokens, 1, places.size());
    for (std::uint64_t part = 0; part < parts; ++part) {
      Unit& unit = units.emplace_back();
      subcorpus.for_each(places.part(part, parts),
                         [&](std::uint64_t /*document*/, base::Stretch positions) {
                           unit.push_back({&source, positions});
                         });
    }
  }
}

std::vector<Passage> Period::passages() const {
  std::vector<Passage> all;
  for (const Unit& unit : units) all.insert(all.end(), unit.begin(), unit.end());
  return all;
}

std::vector<Passage> resample(std::span<const Unit> units, std::uint64_t tokens,
                              std::uint64_t seed) {
  std::vector<Passage> drawn;
  for (std::uint64_t draw = 0, taken = 0; taken < tokens; ++draw) {
    for (Passage passage : units[base::random_bits(seed, draw) % units.size()]) {
      passage.positions.end =
          passage.positions.begin + std::min(passage.positions.size(), tokens - taken);
      taken += passage.positions.size();
      drawn.push_back(passage);
    }
  }
  return drawn;
}

}  // namespace wordwarp::meaning

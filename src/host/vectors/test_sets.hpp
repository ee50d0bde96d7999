#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"

/// Parsers for evaluation files. They take any usual separator, comments, and titles or a header
/// above the data. `name` is for messages.
namespace wordwarp::vectors {

struct AnalogySection {
  std::string name;
  /// The first is to the second as the third is to the fourth.
  std::vector<std::array<std::string, 4>> questions;
};
std::vector<AnalogySection> parse_analogies(std::string_view text, const std::string& name,
                                            const Context& context = {});

struct RatedPair {
  std::string first;
  std::string second;
  double rating = 0;
  bool operator==(const RatedPair&) const = default;
};
std::vector<RatedPair> parse_rated_pairs(std::string_view text, const std::string& name,
                                         const Context& context = {});

}  // namespace wordwarp::vectors

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vectors/test_sets.hpp"

namespace wordwarp::vectors {

/// ASSIN's XML, already in UTF-8: `<pair similarity="3.25"><t>...</t><h>...</h></pair>`.
std::vector<RatedPair> parse_sentence_pairs(std::string_view xml, const std::string& name);

}  // namespace wordwarp::vectors

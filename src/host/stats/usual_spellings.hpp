#pragma once

#include <map>
#include <string>

#include "stats/lexicon.hpp"

namespace wordwarp::stats {

/// Folding turns some words into spellings that no text has, as "daß" into "dass". For each of
/// those, this is its commonest spelling in lower case.
std::map<std::uint32_t, std::string> usual_spellings(const Lexicon& folded,
                                                     const concord::LayerView& layer,
                                                     const Context& context);

}  // namespace wordwarp::stats

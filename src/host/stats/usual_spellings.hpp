#pragma once

#include <map>
#include <span>
#include <string>

#include "concord/index/layer_view.hpp"

namespace wordwarp::stats {

/// Folding turns some words into spellings that no text has, as "daß" into "dass". For each of
/// those, this is its commonest spelling in lower case. `ids` are as `Lexicon::ids`.
std::map<std::uint32_t, std::string> usual_spellings(const concord::IndexData& index,
                                                     const concord::LayerView& layer,
                                                     std::span<const std::uint32_t> ids,
                                                     const std::string& locale,
                                                     const Context& context);

}  // namespace wordwarp::stats

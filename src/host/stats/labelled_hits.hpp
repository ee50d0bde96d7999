#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "concord/query/plan.hpp"

namespace wordwarp::stats {

/// Looks up labels by name. With no names, it gives the query's target, if there is one.
std::vector<concord::Label> labels_named(std::vector<std::string> names, const concord::Plan& plan);

/// `hit` has the hit's own tokens, and its document's number.
using PositionSink =
    std::function<void(std::span<const std::uint64_t> positions, const concord::Document& hit)>;

/// Gives `sink` the positions of each hit's labels, or of all its tokens if `labels` is empty.
/// Returns how many hits were skipped because a label had no token.
std::uint64_t for_each_labelled(const concord::Hits& hits, const concord::Plan& plan,
                                std::span<const concord::Label> labels, const Context& context,
                                const PositionSink& sink);

}  // namespace wordwarp::stats

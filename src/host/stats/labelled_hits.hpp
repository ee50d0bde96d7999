#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "concord/query/plan.hpp"

namespace wordwarp::stats {

/// With no names, the query's target, if it has one.
std::vector<concord::Label> labels_named(std::vector<std::string> names, const concord::Plan& plan);

/// `hit` has the hit's own tokens, and its document's number.
using PositionSink =
    std::function<void(std::span<const std::uint64_t> positions, const concord::Document& hit)>;

/// Gives the positions of each hit's labels, or with none of all its tokens. Returns how many hits
/// have no token for one of the labels.
std::uint64_t for_each_labelled(const concord::Hits& hits, const concord::Plan& plan,
                                std::span<const concord::Label> labels, const Context& context,
                                const PositionSink& sink);

}  // namespace wordwarp::stats

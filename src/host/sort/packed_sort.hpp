#pragma once

#include <cstdint>

#include "sort/keys.hpp"

namespace wordwarp::sort {

/// The first `limit` rows in order. It packs as many keys as fit into 128 bits with a row's number,
/// sorts those, and fetches further keys only for the rows that tie.
Order packed_sort(const KeySource& keys, std::uint64_t limit, const Context& context);

}  // namespace wordwarp::sort

#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/stretch.hpp"
#include "sort/tally.hpp"

/// Tallies of more keys than fit in memory at once.
namespace wordwarp::sort {

/// Keys that can be made on demand for any stretch of their numbers. A later key never has a lower
/// group.
struct KeyStream {
  std::uint64_t size = 0;
  KeyShape shape;
  std::function<base::PageArray<std::uint64_t>(base::Stretch)> keys_of;
  std::function<TallyJob(base::Stretch)> job_for;
  /// What progress reports call the keys.
  std::string_view unit;
};

/// It takes three quarters of `memory_bytes`, and temporary files beyond that.
void tally_all(const KeyStream& keys, const Method& method, std::uint64_t memory_bytes,
               const Context& context, const TallySink& sink);

}  // namespace wordwarp::sort

#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/pages.hpp"
#include "base/tally_record.hpp"
#include "sort/sort.hpp"

/// Counting by sort and reduce; base/tally_record.hpp says what goes in and what comes out.
namespace wordwarp::sort {

using base::KeyShape;
using base::TallyJob;
/// Takes records in order, some at a time.
using TallySink = std::function<void(std::span<const std::uint64_t>)>;

inline std::uint64_t groups_in(std::uint64_t last_word_of_record) {
  return last_word_of_record & ~(base::kInFirstGroup | base::kInLastGroup);
}

/// How many keys one tally may have, within that much of the host's memory.
std::uint64_t most_keys(const KeyShape& shape, const Method& method, std::uint64_t memory_bytes);

void tally(base::PageArray<std::uint64_t> keys, const TallyJob& job, const Method& method,
           const Context& context, const TallySink& sink);

/// Tallies on the calling thread alone, and sorts the keys where they are.
void tally_in_place(std::span<std::uint64_t> keys, const TallyJob& job, const TallySink& sink);

std::uint64_t most_keys_on_gpu(const KeyShape& shape, const Method& method);
void tally_on_gpu(std::span<const std::uint64_t> keys, const TallyJob& job, const Method& method,
                  const TallySink& sink);

}  // namespace wordwarp::sort

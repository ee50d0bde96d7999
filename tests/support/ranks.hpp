#pragma once

#include <functional>

#include "wordwarp/context.hpp"

namespace wordwarp::test {

/// Runs `work` on so many threads, as the ranks of one job whose messages stay in this process.
/// Throws the first failure.
void on_ranks(int count, const std::function<void(const Context&)>& work);

}  // namespace wordwarp::test

// Built twice: against the emulator, and against the real runtime, where it needs a GPU.

#include "vectors/nearest.hpp"

#include <gtest/gtest.h>

#include "support/gpu.hpp"
#include "support/nearest.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::vectors {
namespace {

using NearestOnGpu = test::OnGpu<testing::Test>;

TEST_F(NearestOnGpu, EqualsAPlainSearchInOnePieceOrMany) {
  try {
    require_cuda_finder();
  } catch (const DeviceError& error) {
    GTEST_SKIP() << error.what();
  }
  const Context context;
  for (const std::uint64_t memory : {std::uint64_t{20'000}, UINT64_MAX}) {
    const auto make = [&](const base::Matrix& rows) {
      return make_cuda_finder(rows, gpu, context, memory);
    };
    for (const test::SearchShape& shape :
         {test::SearchShape{1, 1, 1, 1}, {600, 19, 7, 1}, {300, 40, 5, 33}, {70, 3, 2, 70}})
      test::expect_exact_search(shape, make);
  }
}

}  // namespace
}  // namespace wordwarp::vectors

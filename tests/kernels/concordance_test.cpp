// Built twice: against the emulator, and against the real runtime, where it needs a GPU.

#include "support/concordance.hpp"

#include <gtest/gtest.h>

#include "device/choose.hpp"
#include "support/lists.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp {
namespace {

TEST(ConcordanceKernels, PrintWhatANaiveSearchAndSortDoWholeOrInPieces) {
  if (const auto obstacle = why_no_gpu({})) GTEST_SKIP() << "needs a GPU: " << *obstacle;
  for (unsigned seed = 0; seed < 60 && !HasFailure(); ++seed) {
    const std::uint64_t memory = seed % 2 == 0 ? 1 << 30 : 6000;
    test::expect_reference_concordance(seed, 70,
                                       {.placement = {Backend::kCuda}, .gpu_memory_bytes = memory});
  }
}

TEST(TallyKernels, CountWhatANaiveMapDoesWholeOrInPieces) {
  if (const auto obstacle = why_no_gpu({})) GTEST_SKIP() << "needs a GPU: " << *obstacle;
  for (unsigned seed = 0; seed < 40 && !HasFailure(); ++seed) {
    const std::uint64_t memory = seed % 2 == 0 ? 1 << 30 : 4000;
    test::expect_reference_lists(seed, 60,
                                 {.placement = {Backend::kCuda}, .gpu_memory_bytes = memory});
  }
}

}  // namespace
}  // namespace wordwarp

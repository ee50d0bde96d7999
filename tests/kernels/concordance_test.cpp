// Built twice: against the emulator, and against the real runtime, where it needs a GPU.

#include "support/concordance.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <thread>

#include "concord/resident/residence.hpp"
#include "support/annotated.hpp"
#include "support/gpu.hpp"
#include "support/lists.hpp"
#include "support/queries.hpp"

namespace wordwarp {
namespace {

class Cards : public test::OnGpu<testing::Test> {
 protected:
  Cards() { setenv("WORDWARP_EMULATED_GPUS", "3", 1); }
  ~Cards() override { unsetenv("WORDWARP_EMULATED_GPUS"); }

  /// One, two or three cards in turn, as far as there are so many.
  static Placement placement_for(unsigned seed) {
    Placement placement{Backend::kCuda};
    for (const Gpu& each : survey_gpus().gpus) {
      if (each.obstacle.empty() && placement.devices.size() <= seed % 3)
        placement.devices.push_back(each.id);
    }
    return placement;
  }

  /// The smaller caps make a job go in slabs and rounds, stream its text, or only sort on the card.
  static std::uint64_t memory_for(unsigned seed) {
    return std::array<std::uint64_t, 4>{1 << 30, 5000, 12'000, 20'000}.at(seed % 4);
  }
};

TEST_F(Cards, PrintWhatANaiveSearchAndSortDo) {
  for (unsigned seed = 0; seed < 72 && !HasFailure(); ++seed) {
    test::expect_reference_concordance(
        seed, seed % 5 == 0 ? 300 : 70,
        {.placement = placement_for(seed), .gpu_memory_bytes = memory_for(seed)});
  }
}

TEST_F(Cards, FindWhatBruteForceDoes) {
  std::size_t with_hits = 0;
  for (unsigned seed = 0; seed < 36 && !HasFailure(); ++seed) {
    with_hits += test::expect_reference_matches(
        seed, 200, {.placement = placement_for(seed), .gpu_memory_bytes = memory_for(seed)});
  }
  EXPECT_GT(with_hits, 150);
}

TEST_F(Cards, CountWhatANaiveMapDoes) {
  for (unsigned seed = 0; seed < 60 && !HasFailure(); ++seed) {
    test::expect_reference_lists(
        seed, seed % 5 == 0 ? 300 : 60,
        {.placement = placement_for(seed), .gpu_memory_bytes = memory_for(seed)});
  }
}

TEST_F(Cards, ThreadsShareOneUploadUntilItIsReleased) {
  test::Dice dice(1);
  const test::Folder folder;
  const Index index = test::index_of(test::random_corpus(dice, 300), folder, dice);
  const Query query{.words = "the"};
  const auto expected = test::matches_of(index, query, {.keys = "R1-R3", .limit = 9});
  EXPECT_EQ(index.gpu_bytes(), 0);
  index.upload(placement_for(1));
  const std::uint64_t bytes = index.gpu_bytes();
  EXPECT_GT(bytes, 4 * index.tokens());
  const std::uint64_t allocations = emulator_counts().value_or(EmulatorCounts()).allocations;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&, copy = index] {
        const Ordering on_gpu{.keys = "R1-R3", .limit = 9, .placement = {Backend::kCuda}};
        for (int i = 0; i < 5; ++i) EXPECT_EQ(test::matches_of(copy, query, on_gpu), expected);
      });
    }
  }
  EXPECT_EQ(emulator_counts().value_or(EmulatorCounts()).allocations, allocations);
  EXPECT_EQ(index.gpu_bytes(), bytes);
  index.release_gpus();
  EXPECT_EQ(index.gpu_bytes(), 0);
}

TEST_F(Cards, AreSoundAfterAJobIsCancelledAtAnyPoint) {
  test::Dice dice(2);
  const test::Folder folder;
  const Index index = test::index_of(test::random_corpus(dice, 900), folder, dice);
  const ListOptions on_gpu{.placement = placement_for(1), .gpu_memory_bytes = 8000};
  const ListRows expected = List::collocates(index, {.words = "go"}).fetch(0, 99);
  for (int polls = 1; polls < 30; polls += 3) {
    index.release_gpus();
    std::atomic<int> left = polls;
    test::error_of([&] {
      List::collocates(index, {.words = "go"}, {}, on_gpu,
                       {.is_cancelled = [&] { return --left < 0; }});
    });
    EXPECT_EQ(List::collocates(index, {.words = "go"}, {}, on_gpu).fetch(0, 99).values,
              expected.values);
  }
}

/// Its jobs do no work, but claim to be large.
TEST_F(Cards, AutoWeighsTheStartAndThenUsesAWarmCard) {
  test::Dice dice(3);
  const test::Folder folder;
  const Index index = test::index_of(test::random_corpus(dice, 50), folder, dice);
  const auto place = [&](double tests) {
    const concord::Job job{{.tests_on_cpu = tests}, [](const auto&) {}, [](const auto&) {}};
    return index.data().residence().run(job, {}, {.threads = 1});
  };
  EXPECT_CONTAINS(place(1e8).reason, "to warm it");
  EXPECT_EQ(index.gpu_bytes(), 0);
  EXPECT_EQ(place(1e10).backend, gpu_backend_name());
  EXPECT_EQ(place(1e8).backend, gpu_backend_name());
  EXPECT_EQ(place(1e4).backend, "cpu");
}

}  // namespace
}  // namespace wordwarp

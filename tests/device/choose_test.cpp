#include "device/choose.hpp"

#include <gtest/gtest.h>

#include "device/architectures.hpp"
#include "support/helpers.hpp"

namespace wordwarp::device {
namespace {

TEST(Architectures, FollowCudasRulesOfCompatibility) {
  EXPECT_TRUE(has_code_for("75-real,80-real", 8, 6));
  EXPECT_FALSE(has_code_for("75-real,86-real", 8, 0));
  EXPECT_FALSE(has_code_for("80-real", 9, 0));
  EXPECT_TRUE(has_code_for("80-real,90", 12, 1));
  EXPECT_FALSE(has_code_for("90", 8, 9));
}

class ChooseGpus : public testing::Test {
 protected:
  std::vector<int> choose(const Placement& placement, bool large = false) {
    std::vector<int> ids;
    const auto survey = [&] {
      surveyed = true;
      return machine;
    };
    for (const Gpu& gpu : choose_gpus(placement, large, test::listening(said), survey))
      ids.push_back(gpu.id);
    return ids;
  }

  GpuSurvey machine{{{.id = 0, .name = "old", .obstacle = "too old"}, {1, "new"}, {2, "newer"}}};
  std::string said;
  bool surveyed = false;
};

TEST_F(ChooseGpus, LeavesTheDriverAloneForASmallJob) {
  EXPECT_TRUE(choose({}).empty());
  EXPECT_FALSE(surveyed);
  EXPECT_EQ(choose({}, true), std::vector{1});
  EXPECT_EQ(said, "");
}

TEST_F(ChooseGpus, KeepsTheOrderNamed) {
  EXPECT_EQ(choose({.devices = {2, 1}}), (std::vector{2, 1}));
  EXPECT_EQ(choose({.all_devices = true}), (std::vector{1, 2}));
  EXPECT_EQ(said, "left out device 0, old: too old\n");
}

TEST_F(ChooseGpus, ListsTheDevicesForAWrongId) {
  EXPECT_CONTAINS(test::error_of([&] { choose({.devices = {3}}); }),
                  "device 0, old; device 1, new; device 2, newer");
}

TEST_F(ChooseGpus, SaysWhyADriverThatIsThereCannotBeUsed) {
  machine = {.obstacle = "the driver is old", .software = "driver for CUDA 11.4"};
  EXPECT_TRUE(choose({}, true).empty());
  EXPECT_EQ(said, "running on the CPU, as no GPU is usable: the driver is old\n");
}

TEST_F(ChooseGpus, FallsBackOnlyUnderAuto) {
  machine = {.obstacle = "no driver"};
  EXPECT_TRUE(choose({}, true).empty());
  EXPECT_EQ(said, "");
  EXPECT_TRUE(choose({.devices = {0, 1}}).empty());
  EXPECT_EQ(said, "running on the CPU, as no GPU is usable: no driver\n");
  EXPECT_CONTAINS(test::error_of([&] { choose({Backend::kCuda}); }), "no driver");
}

}  // namespace
}  // namespace wordwarp::device

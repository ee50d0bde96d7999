#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/stripes.hpp"
#include "base/word_table.hpp"
#include "support/helpers.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::base {
namespace {

TEST(Random, IsSplitMix64) {
  // The published first outputs for the seed 1234567.
  EXPECT_EQ(random_bits(1234567, 0), 6457827717110365317ULL);
  EXPECT_EQ(random_bits(1234567, 1), 3203168211198807973ULL);
}

TEST(Format, WritesNumbersForPeople) {
  EXPECT_EQ(format_count(999), "999");
  EXPECT_EQ(format_count(1'189'691), "1,189,691");
  EXPECT_EQ(format_bytes(1), "1 byte");
  EXPECT_EQ(format_bytes(98'528'644), "98.5 MB");
  EXPECT_EQ(format_bytes(999'999), "1.0 MB");
}

TEST(Stripes, KeepAWorkerToItsOwnUntilThatIsDone) {
  Stripes stripes(6, 3);
  std::vector<std::size_t> taken(6);
  std::ranges::transform(std::vector{1, 0, 1, 1, 1, 1}, taken.begin(),
                         [&](int worker) { return stripes.take(worker); });
  EXPECT_EQ(taken, (std::vector<std::size_t>{2, 0, 3, 4, 5, 1}));
}

RC_GTEST_PROP(Stripes, HandOutEachNumberOnce, ()) {
  const std::size_t count = *rc::gen::inRange(0, 200);
  const unsigned workers = *rc::gen::inRange(1, 6);
  Stripes stripes(count, workers);
  std::vector<std::atomic<int>> times(count);
  parallel_for(count, workers, [&](std::size_t, unsigned i) { ++times.at(stripes.take(i)); });
  RC_ASSERT(std::ranges::all_of(times, [](const auto& each) { return each == 1; }));
}

RC_GTEST_PROP(WordTable, NumbersWordsAsAMapDoes, ()) {
  const auto word = rc::gen::container<std::string>(rc::gen::element('a', '\0', '\xFF'));
  const auto words = *rc::gen::container<std::vector<std::string>>(1500, rc::gen::scale(0.2, word));
  WordTable table;
  std::map<std::string, std::size_t> expected;
  for (const std::string& each : words) {
    RC_ASSERT(table.find(each).has_value() == expected.contains(each));
    const std::size_t id = expected.emplace(each, expected.size()).first->second;
    RC_ASSERT(table.intern(each) == id);
    RC_ASSERT(table.words()[id] == each);
  }
}

TEST(Pipeline, ConsumesInTheOrderOfProduction) {
  std::vector<int> held(5);
  std::vector<int> consumed;
  int produced = 0;
  run_pipeline(5, {[&](unsigned i) { return (held[i] = produced++) < 300; },
                   [&](unsigned i) {
                     std::this_thread::sleep_for(std::chrono::microseconds(held[i] * 37 % 200));
                   },
                   [&](unsigned i) { consumed.push_back(held[i]); }});
  std::vector<int> expected(300);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(consumed, expected);
}

TEST(Pipeline, CarriesAnExceptionOutOfAnyStage) {
  for (int failing = 0; failing < 3; ++failing) {
    std::atomic<int> calls = 0;
    const auto stage = [&](int number) {
      return [&, number](unsigned) {
        if (number == failing && ++calls == 50) throw std::out_of_range("stage");
        return true;
      };
    };
    EXPECT_THROW(run_pipeline(4, {stage(0), stage(1), stage(2)}), std::out_of_range);
  }
}

TEST(GroupLimits, TakesTheTightestOnThePathInVersion2) {
  const test::Folder root;
  root.write("proc/self/cgroup", "0::/jobs/42\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "max\n");
  root.write("sys/fs/cgroup/jobs/42/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/jobs/42/memory.max", "1000000\n");
  EXPECT_EQ(read_group_limits(root.path()).cpus, 3);
  EXPECT_EQ(read_group_limits(root.path()).memory_bytes, 1'000'000);
}

TEST(GroupLimits, ReadsVersion1) {
  const test::Folder root;
  root.write("proc/self/cgroup", "4:cpu,cpuacct:/docker/abc\n3:memory:/\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(read_group_limits(root.path()).cpus, 2);
  EXPECT_FALSE(read_group_limits(root.path()).memory_bytes);
}

}  // namespace
}  // namespace wordwarp::base

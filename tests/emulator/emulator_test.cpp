// The emulator is only worth something if it fails where a GPU might.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "emulator/faulty_kernels.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::kernels {
namespace {

class Emulator : public testing::Test {
 protected:
  Emulator() { std::iota(source.data(), source.data() + kMirrorSize, 100.0F); }

  void upload(const device::Stream& on) const { on.upload<float>(source.span(), in); }
  void run(Bug bug) const {
    upload(stream);
    launch_mirror(in.data(), out.data(), bug, stream);
    stream.download(out, result.span());
    stream.synchronize();
  }

  device::PinnedBuffer<float> source{kMirrorSize};
  device::PinnedBuffer<float> result{kMirrorSize};
  device::Buffer<float> in{kMirrorSize};
  device::Buffer<float> out{kMirrorSize};
  device::Stream stream;
  device::Stream other_stream;
};

TEST_F(Emulator, RunsASoundKernelAndCountsIt) {
  const auto launches = [] { return emulator_counts().value_or(EmulatorCounts{}).launches; };
  const std::uint64_t before = launches();
  run(Bug::kNone);
  for (unsigned i = 0; i < kMirrorSize; ++i) EXPECT_EQ(result.span()[i], 300 + (63 - i) + (i ^ 1U));
  EXPECT_EQ(launches(), before + 1);
}

TEST_F(Emulator, CatchesAMissingBarrier) {
  EXPECT_DEATH(run(Bug::kNoBarrierBeforeRead), "missing barrier");
  EXPECT_DEATH(run(Bug::kNoBarrierBeforeReuse), "missing barrier");
  EXPECT_DEATH(run(Bug::kWarpBarrierForBlock), "thread 32: missing barrier");
}

TEST_F(Emulator, CatchesThreadsThatSkipAMeeting) {
  EXPECT_DEATH(run(Bug::kDivergentBarrier), "never reach|missing barrier");
  EXPECT_DEATH(run(Bug::kDivergentShuffle), "never reach");
}

TEST_F(Emulator, CatchesAnOverrunOfOneElement) {
  EXPECT_DEATH(run(Bug::kReadPastEnd), "thread 63: overrun: byte 256 of a buffer of 256");
  EXPECT_DEATH(run(Bug::kWritePastEnd), "thread 63: overrun");
  EXPECT_DEATH(run(Bug::kSharedOverrun), "overrun of shared memory");
  EXPECT_DEATH(stream.upload<float>(std::vector<float>(kMirrorSize + 1), in), "overrun");
}

TEST_F(Emulator, CatchesAMisalignedVector) {
  EXPECT_DEATH(run(Bug::kMisalignedVector), "misaligned");
}

TEST_F(Emulator, CatchesAHostPointerPassedAsADevicePointer) {
  const std::vector<float> on_host(kMirrorSize);
  const auto run_on_host_memory = [&] {
    launch_mirror(on_host.data(), out.data(), Bug::kNone, stream);
    stream.synchronize();
  };
  EXPECT_DEATH(run_on_host_memory(), "host pointer");
}

TEST_F(Emulator, CatchesADevicePointerUsedByTheHost) {
  EXPECT_DEATH(*static_cast<volatile float*>(in.data()) = 1, "");
  EXPECT_DEATH(stream.upload<float>({out.data(), kMirrorSize}, in), "device pointer as a host");
}

TEST_F(Emulator, CatchesAMissingStreamWait) {
  const auto run_across_streams = [&](bool wait) {
    const device::Event uploaded;
    upload(other_stream);
    other_stream.record(uploaded);
    if (wait) stream.wait_for(uploaded);
    launch_mirror(in.data(), out.data(), Bug::kNone, stream);
    other_stream.synchronize();  // Here the upload happens to come first, and yet it is a bug.
    stream.synchronize();
  };
  run_across_streams(true);
  EXPECT_DEATH(run_across_streams(false), "missing stream wait");
}

TEST_F(Emulator, CatchesAStagingBufferReusedTooSoon) {
  const auto overwrite_in_flight = [&] {
    upload(stream);
    source.span()[7] = 0;
    stream.synchronize();
  };
  EXPECT_DEATH(overwrite_in_flight(), "host changed a buffer");
}

TEST_F(Emulator, ShowsNoDownloadBeforeItIsWaitedFor) {
  upload(stream);
  stream.download(in, result.span());
  other_stream.synchronize();
  EXPECT_TRUE(std::isnan(result.span()[0]));
  stream.synchronize();
  EXPECT_EQ(result.span()[0], 100);
}

TEST_F(Emulator, CatchesMemoryFreedUnderAKernel) {
  const auto free_too_soon = [&] {
    launch_mirror(device::Buffer<float>(kMirrorSize).data(), out.data(), Bug::kNone, stream);
    stream.synchronize();
  };
  EXPECT_DEATH(free_too_soon(), "freed|overrun");
}

TEST_F(Emulator, EnforcesLaunchLimits) {
  EXPECT_THROW(launch_mirror(in.data(), out.data(), Bug::kNone, stream, 1025), DeviceError);
  EXPECT_THROW(launch_mirror(in.data(), out.data(), Bug::kNone, stream, 64, 12289), DeviceError);
}

TEST_F(Emulator, KeepsDevicesApart) {
  setenv("WORDWARP_EMULATED_GPUS", "2", 1);
  device::use_device(1);
  EXPECT_THROW(launch_mirror(in.data(), out.data(), Bug::kNone, stream), DeviceError);
  const auto run_on_foreign_memory = [&] {
    const device::Stream on_second;
    launch_mirror(in.data(), out.data(), Bug::kNone, on_second);
  };
  EXPECT_DEATH(run_on_foreign_memory(), "another device's memory");
  EXPECT_THROW(device::use_device(2), DeviceError);
  device::use_device(0);
}

}  // namespace
}  // namespace wordwarp::kernels

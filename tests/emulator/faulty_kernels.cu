#include "emulator/faulty_kernels.hpp"

#include "kernels/launch.cuh"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {
namespace {

struct MirrorArguments {
  const float* in;
  float* out;
  Bug bug;
};

__global__ void mirror(const MirrorArguments arguments) {
  const auto [in, out, bug] = arguments;
  auto* shared = reinterpret_cast<float*>(shared_memory());
  const unsigned i = threadIdx.x;
  const float own = in[bug == Bug::kReadPastEnd ? i + 1 : i];

  shared[bug == Bug::kSharedOverrun ? i + 1 : i] = own;
  if (bug != Bug::kDivergentBarrier || i > 0) __syncthreads();
  float sum = shared[kMirrorSize - 1 - i];
  if (bug != Bug::kNoBarrierBeforeReuse) __syncthreads();

  // Thread 0 runs first, so without the barrier the result would still be right.
  if (i == 0) shared[0] = own;
  if (bug == Bug::kWarpBarrierForBlock) {
    __syncwarp();
  } else if (bug != Bug::kNoBarrierBeforeRead) {
    __syncthreads();
  }
  sum += shared[0];

  if (bug != Bug::kDivergentShuffle || i != 5) sum += __shfl_xor_sync(kWholeWarp, own, 1);
  if (bug == Bug::kMisalignedVector)
    *reinterpret_cast<float4*>(out + 1) = *reinterpret_cast<const float4*>(in);
  out[bug == Bug::kWritePastEnd ? i + 1 : i] = sum;
}

}  // namespace

void launch_mirror(const float* in, float* out, Bug bug, const device::Stream& stream,
                   unsigned threads, unsigned shared_floats) {
  launch(mirror, {1, threads, shared_floats * sizeof(float)}, stream,
         MirrorArguments{in, out, bug});
}

}  // namespace wordwarp::kernels

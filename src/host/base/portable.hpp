#pragma once

/// Marks a function that host code and kernels share.
#ifdef __CUDACC__
#define WORDWARP_PORTABLE __host__ __device__ __forceinline__
#else
#define WORDWARP_PORTABLE inline
#endif

// Turns each n-gram w1 ... wn, in document d, into a sort key and a bucket:
//
//   key = the bits of w1, ..., wn and d, from the highest down
//   bucket = rules[w1].bucket_of(w2)
//
// A thread takes the n-gram that starts at one place. The first kernel counts the n-grams of each
// bucket, in a block's shared memory. The second writes each key at its bucket's next free slot.

#include "kernels/corpus/grams.hpp"

#include "kernels/corpus/slab.cuh"

namespace wordwarp::kernels {
namespace {

/// The slab must have the token after this one. N-grams here have two words or more.
__device__ __forceinline__ std::uint32_t bucket_at(const Grams& grams, std::uint32_t start) {
  const stats::BucketRule rule = grams.rules[word_at(grams.slab, grams.words, start)];
  return rule.bucket_of(word_at(grams.slab, grams.words, start + 1));
}

/// Returns the part of the subcorpus that holds the n-gram, or an empty scope if none starts there.
__device__ __forceinline__ Scope part_of_gram(const Grams& grams, std::uint32_t start) {
  const Scope part = scope_at(grams.slab, grams.parts, start);
  if (start + grams.shape.n > part.end) return {};
  for (std::uint32_t i = 0; grams.unlisted != nullptr && i < grams.shape.n; ++i) {
    if (has_bit(grams.unlisted, word_at(grams.slab, grams.words, start + i))) return {};
  }
  return part;
}

struct CountArguments {
  Grams grams;
  std::uint32_t buckets;
  std::uint64_t* sizes;
};

__global__ void count_grams_kernel(const CountArguments in) {
  auto* sizes = reinterpret_cast<std::uint32_t*>(shared_memory());
  for (std::uint32_t i = threadIdx.x; i < in.buckets; i += blockDim.x) sizes[i] = 0;
  __syncthreads();
  const Slab& slab = in.grams.slab;
  for (const std::uint32_t i : items_of_thread(slab.end - slab.begin)) {
    if (part_of_gram(in.grams, slab.begin + i).end > 0)
      atomicAdd(sizes + bucket_at(in.grams, slab.begin + i), 1U);
  }
  __syncthreads();
  for (std::uint32_t i = threadIdx.x; i < in.buckets; i += blockDim.x) {
    if (sizes[i] > 0) add_to(in.sizes + i, sizes[i]);
  }
}

/// From the lowest bits up: the document, the last word, and so on to the first word.
__device__ __forceinline__ void write_key(const Grams& grams, std::uint32_t start,
                                          std::uint32_t document, std::uint64_t* key) {
  std::uint64_t pending = document;
  std::uint32_t used = grams.shape.document_bits;
  for (std::uint32_t i = grams.shape.n; i > 0; --i) {
    const std::uint64_t word = word_at(grams.slab, grams.words, start + i - 1);
    pending |= word << used;
    used += grams.shape.word_bits;
    if (used < 64) continue;
    *key++ = pending;
    used -= 64;
    pending = word >> (grams.shape.word_bits - used);
  }
  if (used > 0) *key = pending;
}

struct WriteArguments {
  Grams grams;
  GramOutbox outbox;
};

__global__ void write_grams_kernel(const WriteArguments in) {
  const Slab& slab = in.grams.slab;
  const GramOutbox& out = in.outbox;
  for (const std::uint32_t i : items_of_thread(min(slab.end, slab.size - 1) - slab.begin)) {
    const std::uint32_t start = slab.begin + i;
    const std::uint32_t bucket = bucket_at(in.grams, start) - out.first_bucket;
    if (bucket >= out.buckets) continue;
    const Scope part = part_of_gram(in.grams, start);
    if (part.end == 0) continue;
    const std::uint64_t number =
        out.starts[bucket] + atomicAdd(out.filled + (std::uint64_t{bucket} * out.stride), 1U);
    write_key(in.grams, start, part.document, out.keys + (number * in.grams.shape.key().words));
  }
}

}  // namespace

void count_grams(const Grams& grams, std::uint32_t buckets, std::uint64_t* sizes,
                 device::Workspace& space) {
  launch_over(grams.slab.size, count_grams_kernel, space, CountArguments{grams, buckets, sizes},
              buckets * sizeof(std::uint32_t));
}

void write_grams(const Grams& grams, const GramOutbox& outbox, device::Workspace& space) {
  launch_over(grams.slab.size, write_grams_kernel, space, WriteArguments{grams, outbox});
}

}  // namespace wordwarp::kernels

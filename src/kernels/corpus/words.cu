// For each word w, over the marked places of a slab (a subcorpus, or the windows around hits):
//
//   count(w) = the number of marked places that hold w
//   documents(w) = the number of documents with such a place
//
// A thread takes one place, or one hit when it marks windows, and adds to the tallies atomically. A
// hash set of (document, word) pairs finds a word's first use in each document. To rank the words,
// choose.cuh gives each word a thread, which works out its `stats::sort_value`.

#include "kernels/corpus/words.hpp"

#include "kernels/choose.cuh"
#include "kernels/corpus/slab.cuh"

namespace wordwarp::kernels {
namespace {

struct PartArguments {
  MarkedWords marked;
  Stretches parts;
};

__global__ void mark_parts_kernel(const PartArguments in) {
  const Slab& slab = in.marked.slab;
  for (const std::uint32_t i : items_of_thread(slab.end - slab.begin))
    in.marked.marks[slab.begin + i] = scope_at(slab, in.parts, slab.begin + i).end > 0 ? 1 : 0;
}

struct WindowArguments {
  MarkedWords marked;
  Hits hits;
  Span span;
  Stretches parts;
};

__global__ void mark_windows_kernel(const WindowArguments in) {
  const Slab& slab = in.marked.slab;
  const auto mark = [&](const Scope& window) {
    for (std::uint32_t place = window.begin; place < window.end; ++place)
      in.marked.marks[place] = 1;  // All who write it write the same.
  };
  std::uint32_t own = 0;
  for (const std::uint32_t hit : items_of_thread(*in.hits.count)) {
    const std::uint32_t start = in.hits.places[hit];
    const Scope room = scope_at(slab, in.parts, start);
    mark(span_before(in.span, start, room));
    mark(span_after(in.span, start + in.hits.lengths[start], room));
    own += start >= slab.begin && start < slab.end ? 1 : 0;
  }
  if (own > 0) add_to(&in.marked.tallies[in.marked.words.count + 1].count, own);
}

constexpr std::uint32_t kSharedCounters = 1024;

/// All blocks would queue for the counts of a few frequent words. So each block has some counters
/// of its own, which go to the first words that ask for them, and those are mostly frequent.
__global__ void count_words_kernel(const MarkedWords in) {
  auto* owners = reinterpret_cast<std::uint32_t*>(shared_memory());
  std::uint32_t* counts = owners + kSharedCounters;
  for (std::uint32_t i = threadIdx.x; i < 2 * kSharedCounters; i += blockDim.x) owners[i] = 0;
  __syncthreads();

  std::uint32_t tokens = 0;
  for (const std::uint32_t i : items_of_thread(in.slab.end - in.slab.begin)) {
    if (in.marks[in.slab.begin + i] == 0) continue;
    ++tokens;
    const std::uint32_t word = word_at(in.slab, in.words, in.slab.begin + i);
    const std::uint32_t slot = word % kSharedCounters;
    const std::uint32_t owner = atomicCAS(owners + slot, 0U, word + 1);
    if (owner == 0 || owner == word + 1) {
      atomicAdd(counts + slot, 1U);
    } else {
      add_to(&in.tallies[word].count, 1);
    }
  }
  if (tokens > 0) add_to(&in.tallies[in.words.count].count, tokens);
  __syncthreads();

  for (std::uint32_t slot = threadIdx.x; slot < kSharedCounters; slot += blockDim.x) {
    if (owners[slot] != 0) add_to(&in.tallies[owners[slot] - 1].count, counts[slot]);
  }
}

struct DocumentArguments {
  MarkedWords marked;
  std::uint32_t begin;
  std::uint32_t end;
  /// The number of the launch's first document, counting from 1.
  std::uint32_t first_document;
  Stretches documents;
  SeenPairs seen;
};

__global__ void count_one_document_kernel(const DocumentArguments in) {
  for (const std::uint32_t i : items_of_thread(in.end - in.begin)) {
    if (in.marked.marks[in.begin + i] == 0) continue;
    WordTally& tally = in.marked.tallies[word_at(in.marked.slab, in.marked.words, in.begin + i)];
    if (tally.last_document == in.first_document) continue;
    const std::uint32_t before = atomicMax(&tally.last_document, in.first_document);
    if (before == 0) tally.first_document = in.first_document;
    if (before != in.first_document) atomicAdd(&tally.documents, 1U);
  }
}

/// A slot that holds a document of an earlier launch counts as free, so none needs clearing.
__device__ __forceinline__ bool is_new_pair(const DocumentArguments& in, std::uint64_t pair) {
  std::uint32_t slot = base::below(base::random_bits(0, pair), in.seen.size);
  for (std::uint64_t held = in.seen.slots[slot]; held != pair;) {
    if ((held >> 32) >= in.first_document) {
      slot = slot + 1 < in.seen.size ? slot + 1 : 0;
      held = in.seen.slots[slot];
      continue;
    }
    const std::uint64_t found = swap_if_equal(in.seen.slots + slot, held, pair);
    if (found == held) return true;
    held = found;
  }
  return false;
}

__global__ void count_documents_kernel(const DocumentArguments in) {
  const Slab& slab = in.marked.slab;
  for (const std::uint32_t i : items_of_thread(in.end - in.begin)) {
    if (in.marked.marks[in.begin + i] == 0) continue;
    const std::uint32_t word = word_at(slab, in.marked.words, in.begin + i);
    const std::uint64_t document = scope_at(slab, in.documents, in.begin + i).document + 1;
    if (is_new_pair(in, (document << 32) | word)) atomicAdd(&in.marked.tallies[word].documents, 1U);
  }
}

struct SumArguments {
  const WordTally* later;
  std::uint32_t count;
  WordTally* sums;
};

__global__ void add_tallies_kernel(const SumArguments in) {
  for (const std::uint32_t word : items_of_thread(in.count)) {
    const WordTally& later = in.later[word];
    WordTally& sum = in.sums[word];
    const bool shares_document =
        sum.last_document != 0 && sum.last_document == later.first_document;
    sum.count += later.count;
    sum.documents += later.documents - (shares_document ? 1 : 0);
    sum.last_document = max(sum.last_document, later.last_document);
  }
}

struct RankedWords {
  struct Word {
    bool is_listed;
    std::uint64_t key;
  };

  WordRows rows;

  [[nodiscard]] __device__ __forceinline__ std::uint32_t size() const { return rows.count; }
  [[nodiscard]] __device__ __forceinline__ Word at(std::uint32_t word) const {
    const WordTally& own = rows.tallies[word];
    if (own.count < rows.min_count || own.documents < rows.min_documents ||
        (rows.unlisted != nullptr && has_bit(rows.unlisted, word)))
      return {false, 0};
    const auto count_at = [](const WordTally* tally) { return static_cast<double>(tally->count); };
    const WordTally* after = rows.tallies + rows.count;
    const stats::Cooccurrence pair{count_at(&own), count_at(after + (rows.counts_hits ? 1 : 0)),
                                   count_at(after + 1), count_at(rows.totals + word),
                                   count_at(rows.totals + rows.count)};
    return {true, stats::descending_key(stats::sort_value(rows.order, pair, own.documents))};
  }
  [[nodiscard]] __device__ __forceinline__ bool is_eligible(const Word& word) const {
    return word.is_listed;
  }
  [[nodiscard]] __device__ __forceinline__ int compare(const Word& a, const Word& b) const {
    return order_of(a.key, b.key);
  }
};

struct WriteArguments {
  WordRows rows;
  Choice choice;
  RecordBatch batch;
};

__global__ void write_words_kernel(const WriteArguments in) {
  for (const std::uint32_t i : items_of_thread(in.batch.size)) {
    if (in.batch.first + i >= *in.choice.count) return;
    const std::uint32_t word = in.choice.items[in.batch.first + i];
    std::uint64_t* record = in.batch.out + (std::uint64_t{i} * kWordRecordWords);
    record[0] = word;
    record[1] = in.rows.tallies[word].count;
    record[2] = in.rows.tallies[word].documents;
    record[3] = in.rows.totals[word].count;
  }
}

}  // namespace

void mark_parts(const MarkedWords& marked, const Stretches& parts, device::Workspace& space) {
  launch_over(marked.slab.size, mark_parts_kernel, space, PartArguments{marked, parts});
}

void mark_windows(const MarkedWords& marked, const Hits& hits, const Span& span,
                  const Stretches& parts, device::Workspace& space) {
  space.stream().zero_bytes(marked.marks, marked.slab.size);
  launch_over(hits.most, mark_windows_kernel, space, WindowArguments{marked, hits, span, parts});
}

void count_words(const MarkedWords& marked, device::Workspace& space) {
  launch_over(marked.slab.size, count_words_kernel, space, marked,
              2 * kSharedCounters * sizeof(std::uint32_t));
}

void count_documents(const MarkedWords& marked, std::uint32_t begin, std::uint32_t end,
                     std::uint32_t document, const Stretches& documents, const SeenPairs& seen,
                     device::Workspace& space) {
  launch_over(end - begin,
              seen.slots == nullptr ? count_one_document_kernel : count_documents_kernel, space,
              DocumentArguments{marked, begin, end, document + 1, documents, seen});
}

void add_tallies(const WordTally* later, std::uint32_t count, WordTally* sums,
                 device::Workspace& space) {
  launch_over(count, add_tallies_kernel, space, SumArguments{later, count, sums});
}

Choice choose_words(const WordRows& rows, std::uint64_t limit, device::Workspace& space) {
  return choose(RankedWords{rows}, rows.count, limit, space);
}

void write_words(const WordRows& rows, const Choice& choice, const RecordBatch& batch,
                 device::Workspace& space) {
  launch_over(batch.size, write_words_kernel, space, WriteArguments{rows, choice, batch});
}

}  // namespace wordwarp::kernels

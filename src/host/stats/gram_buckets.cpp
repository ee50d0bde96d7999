#include "stats/gram_buckets.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <numeric>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"

namespace wordwarp::stats {
namespace {

constexpr std::uint64_t kKeysPerTask = 1 << 16;

/// Adds the buckets' rows in order, as they come, without making any thread wait for another.
class RowQueue {
 public:
  RowQueue(GramRows& rows, std::size_t buckets) : rows_(&rows), waiting_(buckets) {}

  void put(std::size_t bucket, GramRows::Sifted sifted) {
    std::unique_lock lock(mutex_);
    waiting_[bucket] = std::make_unique<GramRows::Sifted>(std::move(sifted));
    // Whoever is adding a bucket has taken it out, so nobody else finds the next one ready.
    while (next_ < waiting_.size() && waiting_[next_]) {
      const std::unique_ptr<GramRows::Sifted> ready = std::move(waiting_[next_]);
      lock.unlock();
      rows_->add(*ready);
      lock.lock();
      ++next_;
    }
  }

 private:
  GramRows* rows_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<GramRows::Sifted>> waiting_;
  std::size_t next_ = 0;
};

/// One pass over the text, for a range of buckets.
class Pass {
 public:
  Pass(const Grams& grams, std::span<const BucketRule> rules, base::Stretch buckets,
       std::uint64_t keys, std::span<std::uint64_t> memory)
      : grams_(&grams),
        rules_(rules),
        buckets_(buckets),
        words_(grams.code().key().words),
        memory_(memory),
        tasks_((keys / kKeysPerTask) + 1),
        starts_((buckets.size() + 1) * tasks_) {}

  void deal(const Context& context) {
    std::vector<Hand> hands(thread_count(context));
    base::parallel_for(tasks_, thread_count(context), [&](std::size_t task, unsigned worker) {
      base::throw_if_cancelled(context);
      Hand& hand = hands[worker];
      hand.size = 0;
      grams_->visit(base::Stretch{0, grams_->size()}.part(task, tasks_),
                    [&](auto ids, std::uint64_t document) { take(ids, document, hand); });
      put_down(hand, task);
    });
  }

  void tally(const Context& context, GramRows& rows) const {
    RowQueue queue(rows, buckets_.size());
    std::vector<std::vector<std::uint64_t>> gathered(thread_count(context));
    base::parallel_for(buckets_.size(), thread_count(context), [&](std::size_t bucket, unsigned i) {
      base::throw_if_cancelled(context);
      GramRows::Sifted sifted;
      sort::tally_in_place(gather(bucket, gathered[i]), {grams_->code().key()},
                           [&](auto records) { rows.sift(records, sifted); });
      queue.put(bucket, std::move(sifted));
    });
  }

 private:
  /// A task's keys, in the text's order, each with its bucket.
  struct alignas(128) Hand {
    std::vector<std::uint64_t> keys;
    std::vector<std::uint16_t> buckets;
    std::vector<std::uint32_t> places;
    std::size_t size = 0;
  };

  void take(std::span<const std::uint32_t> ids, std::uint64_t document, Hand& hand) const {
    const GramCode code = grams_->code();
    const std::size_t count = ids.size() + 1 - code.n;
    if (hand.buckets.size() < hand.size + count) {
      hand.buckets.resize(2 * (hand.size + count));
      hand.keys.resize(hand.buckets.size() * words_);
    }
    hand.places.resize(std::max(hand.places.size(), count));
    std::uint16_t* buckets = &hand.buckets[hand.size];
    std::uint32_t* places = hand.places.data();
    const BucketRule* rules = rules_.data();
    const auto [first, end] = buckets_;
    std::size_t kept = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint64_t bucket = rules[ids[i]].bucket_of(ids[i + 1]) - first;
      buckets[kept] = static_cast<std::uint16_t>(bucket);
      places[kept] = i;
      kept += bucket < end - first ? 1 : 0;
    }
    std::uint64_t* keys = &hand.keys[hand.size * words_];
    if (words_ == 1) {
      for (std::size_t i = 0; i < kept; ++i)
        keys[i] = code.encode<std::uint64_t>(&ids[places[i]], document);
    } else if (words_ == 2) {
      for (std::size_t i = 0; i < kept; ++i) {
        const auto key = code.encode<base::Wide>(&ids[places[i]], document);
        std::memcpy(keys + (2 * i), &key, sizeof key);
      }
    } else {
      std::fill_n(keys, kept * words_, 0);
      for (std::size_t i = 0; i < kept; ++i)
        code.encode(&ids[places[i]], document, keys + (i * words_));
    }
    hand.size += kept;
  }

  /// A counting sort by bucket, into the task's own stretch of the memory.
  void put_down(const Hand& hand, std::size_t task) {
    const std::size_t words = words_;
    std::vector<std::uint64_t> next(buckets_.size() + 1);
    for (const std::uint16_t bucket : std::span(hand.buckets).first(hand.size))
      next[bucket] += words;
    std::exclusive_scan(next.begin(), next.end(), next.begin(), used_.fetch_add(hand.size * words));
    std::ranges::copy(next, &starts_[task * next.size()]);
    std::uint64_t* memory = memory_.data();
    const std::uint64_t* keys = hand.keys.data();
    const std::span buckets = std::span(hand.buckets).first(hand.size);
    if (words == 1) {
      for (const std::uint16_t bucket : buckets) memory[next[bucket]++] = *keys++;
      return;
    }
    for (const std::uint16_t bucket : buckets) {
      std::uint64_t* to = memory + std::exchange(next[bucket], next[bucket] + words);
      for (std::size_t word = 0; word < words; ++word) to[word] = *keys++;
    }
  }

  std::span<std::uint64_t> gather(std::size_t bucket, std::vector<std::uint64_t>& buffer) const {
    constexpr std::size_t kTasksAhead = 4;
    const auto piece = [&](std::size_t task) {
      const std::uint64_t* start = &starts_[(task * (buckets_.size() + 1)) + bucket];
      return memory_.subspan(start[0], start[1] - start[0]);
    };
    std::size_t size = 0;
    for (std::size_t task = 0; task < tasks_; ++task) size += piece(task).size();
    buffer.resize(std::max(buffer.size(), size));
    std::uint64_t* to = buffer.data();
    for (std::size_t task = 0; task < tasks_; ++task) {
      const std::span<const std::uint64_t> later = piece(std::min(task + kTasksAhead, tasks_ - 1));
      for (std::size_t word = 0; word < std::min<std::size_t>(later.size(), 128); word += 8)
        __builtin_prefetch(&later[word]);
      to = std::ranges::copy(piece(task), to).out;
    }
    return {buffer.data(), size};
  }

  const Grams* grams_;
  std::span<const BucketRule> rules_;
  base::Stretch buckets_;
  std::size_t words_;
  std::span<std::uint64_t> memory_;
  std::atomic<std::uint64_t> used_ = 0;
  std::size_t tasks_;
  /// For each task: where in the memory each of its buckets starts, and where the last ends.
  base::PageArray<std::uint64_t> starts_;
};

std::vector<std::uint64_t> bucket_sizes(const Grams& grams, std::span<const BucketRule> rules,
                                        std::uint32_t buckets, const Context& context) {
  std::vector<std::uint64_t> sums(buckets);
  std::mutex mutex;
  base::parallel_ranges(grams.size(), 16 * kKeysPerTask, thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(context);
                          std::vector<std::uint32_t> own(buckets);
                          grams.visit({begin, end}, [&](auto ids, std::uint64_t /*document*/) {
                            for (std::size_t i = 0; i + grams.code().n <= ids.size(); ++i)
                              ++own[rules[ids[i]].bucket_of(ids[i + 1])];
                          });
                          const std::scoped_lock lock(mutex);
                          std::ranges::transform(sums, own, sums.begin(), std::plus());
                        });
  return sums;
}

/// Each word's count in runs of tokens from all over the corpus.
std::vector<std::uint32_t> sample_counts(const Lexicon& lexicon, std::uint64_t runs) {
  constexpr std::uint64_t kRunTokens = 128;
  std::vector<std::uint32_t> counts(lexicon.size());
  for (std::uint64_t run = 0; run < runs; ++run) {
    const base::Stretch own = base::Stretch{0, lexicon.index().tokens()}.part(run, runs);
    for (std::uint64_t at = own.begin; at < std::min(own.end, own.begin + kRunTokens); ++at)
      ++counts[lexicon.id_at(at)];
  }
  return counts;
}

}  // namespace

std::vector<BucketRule> bucket_rules(const Lexicon& lexicon, std::uint32_t buckets) {
  const std::vector<std::uint32_t> counts = sample_counts(lexicon, buckets / 2);
  // Full buckets take half the numbers, which leaves enough for those that a frequent word cuts
  // short.
  const std::uint32_t full = (std::reduce(counts.begin(), counts.end()) / (buckets / 2)) + 1;
  const std::uint32_t last_id = lexicon.size() - 1;
  std::vector<BucketRule> rules(counts.size());
  std::uint32_t bucket = 0;
  std::uint32_t filled = 0;
  for (std::uint32_t id = 0; id < counts.size(); ++id) {
    if (counts[id] < 2 * full) {
      rules[id] = {static_cast<std::uint16_t>(bucket), 32};
      if ((filled += counts[id]) < full) continue;
      ++bucket;
    } else {
      const int bits = static_cast<int>(std::bit_width(counts[id] / full)) - 1;
      const int shift = std::max(0, static_cast<int>(std::bit_width(last_id)) - bits);
      rules[id] = {static_cast<std::uint16_t>(bucket + 1), static_cast<std::uint16_t>(shift)};
      bucket = rules[id].bucket_of(last_id) + 1;
    }
    filled = 0;
  }
  return rules;
}

bool tally_by_buckets(const Grams& grams, std::uint64_t memory_bytes, const Context& context,
                      GramRows& rows) {
  // A pass that skips a gram costs a small part of spilling it, and is shared among more threads.
  const std::uint64_t most_passes = 24 + (std::uint64_t{4} * thread_count(context));
  const std::uint64_t words = grams.code().key().words;
  const std::uint64_t capacity = std::min(grams.size(), memory_bytes / 2 / (8 * words));
  if (grams.size() > capacity * most_passes) return false;
  const auto buckets = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(grams.size() / 8192, grams.size() > capacity ? 1024 : 64, 16'384));
  const std::vector<BucketRule> rules = bucket_rules(grams.lexicon(), buckets);

  std::vector<std::pair<base::Stretch, std::uint64_t>> passes{{{0, buckets}, grams.size()}};
  if (grams.size() > capacity) {
    passes = {{}};
    for (const std::uint64_t size : bucket_sizes(grams, rules, buckets, context)) {
      if (size > capacity) return false;
      const std::uint64_t bucket = passes.back().first.end;
      if (passes.back().second + size > capacity) passes.push_back({{bucket, bucket}, 0});
      ++passes.back().first.end;
      passes.back().second += size;
    }
  }
  base::PageArray<std::uint64_t> memory(capacity * words);
  std::uint64_t done = 0;
  for (const auto& [range, keys] : passes) {
    Pass pass(grams, rules, range, keys, memory.span());
    pass.deal(context);
    pass.tally(context, rows);
    base::report_progress(context, {"sorting", "words", done += keys, grams.size()});
  }
  return true;
}

}  // namespace wordwarp::stats

#include "stats/gram_buckets.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <numeric>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "sort/rare_keys.hpp"

namespace wordwarp::stats {
namespace {

constexpr std::uint64_t kKeysPerTask = 1 << 15;

/// Reads a run of tokens as words and buckets. One table gives both, for one cache miss.
class RunReader {
 public:
  using Ids = std::array<std::uint32_t, Grams::kMostRunTokens>;

  RunReader(const Lexicon& lexicon, base::Stretch tokens, std::uint32_t buckets,
            const Context& context)
      : lexicon_(&lexicon), entries_(lexicon.ids().size()) {
    const std::vector<BucketRule> rules = bucket_rules(lexicon, tokens, buckets);
    base::parallel_ranges(entries_.size(), 1 << 18, thread_count(context),
                          [&](std::size_t begin, std::size_t end) {
                            for (std::size_t i = begin; i < end; ++i)
                              entries_[i] = {lexicon.ids()[i], rules[lexicon.ids()[i]]};
                          });
  }

  /// Fills `ids` with each token's word, and `buckets` with each gram's bucket, counted from
  /// `first`.
  void read(base::Stretch tokens, std::uint64_t first, Ids& ids,
            std::span<std::uint16_t> buckets) const {
    std::array<Entry, Grams::kMostRunTokens> run;
    lexicon_->look_up(tokens.begin, entries_.data(), std::span(run).first(tokens.size()));
    for (std::size_t i = 0; i < tokens.size(); ++i) ids[i] = run[i].id;
    for (std::size_t i = 0; i < buckets.size(); ++i)
      buckets[i] = static_cast<std::uint16_t>(run[i].rule.bucket_of(ids[i + 1]) - first);
  }

 private:
  struct Entry {
    std::uint32_t id;
    BucketRule rule;
  };

  const Lexicon* lexicon_;
  base::PageArray<Entry> entries_;
};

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
  Pass(const Grams& grams, const RunReader& reader, base::Stretch buckets, std::uint64_t keys,
       std::span<std::uint64_t> memory)
      : grams_(&grams),
        reader_(&reader),
        buckets_(buckets),
        words_(grams.code().key().words),
        takes_all_(keys == grams.size() && grams.lexicon().lists_all()),
        memory_(memory),
        tasks_((keys / kKeysPerTask) + 1),
        starts_((buckets.size() + 1) * tasks_) {}

  void deal(const Context& context) {
    std::vector<Hand> hands(thread_count(context));
    base::parallel_for(tasks_, thread_count(context), [&](std::size_t task, unsigned worker) {
      base::throw_if_cancelled(context);
      Hand& hand = hands[worker];
      hand.size = 0;
      grams_->visit(
          base::Stretch{0, grams_->size()}.part(task, tasks_),
          [&](base::Stretch tokens, std::uint64_t document) { take(tokens, document, hand); });
      put_down(hand, task);
    });
  }

  void tally(const Context& context, GramRows& rows) const {
    RowQueue queue(rows, buckets_.size());
    struct alignas(128) Worker {
      std::vector<std::uint64_t> gathered;
      sort::RareKeyFilter filter;
    };
    std::vector<Worker> workers(thread_count(context));
    base::parallel_for(buckets_.size(), thread_count(context), [&](std::size_t bucket, unsigned i) {
      base::throw_if_cancelled(context);
      const base::KeyShape shape = grams_->code().key();
      std::span<std::uint64_t> keys = gather(bucket, workers[i].gathered);
      std::optional<std::uint64_t> listed;
      if (const std::uint64_t least = rows.least_useful_count(); least > 1) {
        const auto [kept, counted] = workers[i].filter.apply(keys, shape, least, rows.min_count());
        keys = kept;
        if (rows.is_decided_by_count()) listed = counted;
      }
      GramRows::Sifted sifted;
      sort::tally_in_place(keys, {shape}, [&](auto records) { rows.sift(records, sifted); });
      sifted.listed = listed.value_or(sifted.listed);
      queue.put(bucket, std::move(sifted));
    });
  }

  /// The sink may wait for other ranks, so threads stay only a few buckets ahead of it.
  void tally(const Context& context, const sort::TallySink& sink) const {
    struct alignas(128) Worker {
      std::size_t bucket = 0;
      std::vector<std::uint64_t> gathered;
      std::vector<std::uint64_t> records;
    };
    std::vector<Worker> workers(thread_count(context));
    std::size_t taken = 0;
    const auto count = [&, job = grams_->tally_job({0, grams_->size()})](unsigned i) {
      base::throw_if_cancelled(context);
      std::vector<std::uint64_t>& all = workers[i].records;
      all.clear();
      sort::tally_in_place(gather(workers[i].bucket, workers[i].gathered), job,
                           [&](auto some) { all.insert(all.end(), some.begin(), some.end()); });
    };
    base::run_pipeline(thread_count(context),
                       {[&](unsigned i) { return (workers[i].bucket = taken++) < buckets_.size(); },
                        count, [&](unsigned i) { sink(workers[i].records); }});
  }

 private:
  /// A task's keys, in the text's order, each with its bucket.
  struct alignas(128) Hand {
    std::vector<std::uint64_t> keys;
    std::vector<std::uint16_t> buckets;
    std::vector<std::uint32_t> places;
    std::size_t size = 0;
  };

  void take(base::Stretch tokens, std::uint64_t document, Hand& hand) const {
    const GramCode code = grams_->code();
    const std::size_t count = tokens.size() + 1 - code.n;
    if (hand.buckets.size() < hand.size + count) {
      hand.buckets.resize(2 * (hand.size + count));
      hand.keys.resize(hand.buckets.size() * words_);
    }
    std::uint16_t* buckets = &hand.buckets[hand.size];
    RunReader::Ids all;
    reader_->read(tokens, buckets_.begin, all, {buckets, count});
    const auto ids = std::span(all).first(tokens.size());
    std::uint64_t* keys = &hand.keys[hand.size * words_];
    std::size_t kept = count;
    if (takes_all_ && words_ == 1) {
      code.encode_run(ids, document, keys);
    } else {
      kept = keep_own(ids, {buckets, count}, hand.places);
      encode(ids, std::span(hand.places).first(kept), document, keys);
    }
    hand.size += kept;
  }

  /// Moves to the front the grams that are in this pass and hold no stop word, and notes their
  /// places. Returns how many they are.
  std::size_t keep_own(std::span<const std::uint32_t> ids, std::span<std::uint16_t> buckets,
                       std::vector<std::uint32_t>& places) const {
    const Lexicon& lexicon = grams_->lexicon();
    const std::size_t n = grams_->code().n;
    for (std::size_t i = 0, run = 0; !lexicon.lists_all() && i < ids.size(); ++i) {
      run = lexicon.is_listed(ids[i]) ? run + 1 : 0;
      if (i + 1 >= n) buckets[i + 1 - n] |= run < n ? UINT16_MAX : 0;
    }
    places.resize(std::max(places.size(), buckets.size()));
    std::size_t kept = 0;
    const std::uint64_t own = buckets_.size();
    for (std::uint32_t i = 0, *out = places.data(); i < buckets.size(); ++i) {
      out[kept] = i;
      kept += buckets[i] < own ? 1 : 0;
    }
    for (std::size_t i = 0; i < kept; ++i) buckets[i] = buckets[places[i]];
    return kept;
  }

  void encode(std::span<const std::uint32_t> ids, std::span<const std::uint32_t> places,
              std::uint64_t document, std::uint64_t* keys) const {
    const GramCode code = grams_->code();
    if (words_ == 1) {
      for (const std::uint32_t place : places)
        *keys++ = code.encode<std::uint64_t>(&ids[place], document);
    } else if (words_ == 2) {
      for (const std::uint32_t place : places) {
        const auto key = code.encode<base::Wide>(&ids[place], document);
        std::memcpy(std::exchange(keys, keys + 2), &key, sizeof key);
      }
    } else {
      std::fill_n(keys, places.size() * words_, 0);
      for (const std::uint32_t place : places)
        code.encode(&ids[place], document, std::exchange(keys, keys + words_));
    }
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
    // Touching the cache lines in order first is much faster than letting the keys fetch them at
    // random.
    for (std::uint64_t at = next.front(); at < next.back(); at += 8) memory[at] = 0;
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
    const auto keys_from = [&](std::size_t task) {
      const std::uint64_t* start = &starts_[(task * (buckets_.size() + 1)) + bucket];
      return memory_.subspan(start[0], start[1] - start[0]);
    };
    std::size_t size = 0;
    for (std::size_t task = 0; task < tasks_; ++task) size += keys_from(task).size();
    buffer.resize(std::max(buffer.size(), size));
    std::uint64_t* to = buffer.data();
    for (std::size_t task = 0; task < tasks_; ++task) {
      const std::span<const std::uint64_t> later =
          keys_from(std::min(task + kTasksAhead, tasks_ - 1));
      for (std::size_t word = 0; word < std::min<std::size_t>(later.size(), 128); word += 8)
        __builtin_prefetch(&later[word]);
      to = std::ranges::copy(keys_from(task), to).out;
    }
    return {buffer.data(), size};
  }

  const Grams* grams_;
  const RunReader* reader_;
  base::Stretch buckets_;
  std::size_t words_;
  bool takes_all_;
  std::span<std::uint64_t> memory_;
  std::atomic<std::uint64_t> used_ = 0;
  std::size_t tasks_;
  /// For each task: where in the memory each of its buckets starts, and where the last ends.
  base::PageArray<std::uint64_t> starts_;
};

std::vector<std::uint64_t> bucket_sizes(const Grams& grams, const RunReader& reader,
                                        std::uint32_t buckets, const Context& context) {
  std::vector<std::uint64_t> sums(buckets);
  std::mutex mutex;
  base::parallel_ranges(
      grams.size(), 32 * kKeysPerTask, thread_count(context),
      [&](std::size_t begin, std::size_t end) {
        base::throw_if_cancelled(context);
        std::vector<std::uint32_t> own(buckets);
        RunReader::Ids ids;
        std::array<std::uint16_t, Grams::kMostRunTokens> buffer;
        grams.visit({begin, end}, [&](base::Stretch tokens, std::uint64_t /*document*/) {
          const auto run = std::span(buffer).first(tokens.size() + 1 - grams.code().n);
          reader.read(tokens, 0, ids, run);
          for (const std::uint16_t bucket : run) ++own[bucket];
        });
        const std::scoped_lock lock(mutex);
        std::ranges::transform(sums, own, sums.begin(), std::plus());
      });
  return sums;
}

/// Each word's count in runs of tokens from all over a stretch.
std::vector<std::uint32_t> sample_counts(const Lexicon& lexicon, base::Stretch tokens,
                                         std::uint64_t runs) {
  constexpr std::uint64_t kRunTokens = 128;
  std::vector<std::uint32_t> counts(lexicon.size());
  for (std::uint64_t run = 0; run < runs; ++run) {
    const base::Stretch own = tokens.part(run, runs);
    for (std::uint64_t at = own.begin; at < std::min(own.end, own.begin + kRunTokens); ++at)
      ++counts[lexicon.id_at(at)];
    lexicon.note_scanned(own.size());
  }
  return counts;
}

bool tally_in_passes(const Grams& grams, std::uint64_t memory_bytes, const Context& context,
                     auto& rows_or_sink) {
  // Another pass over a gram costs far less than spilling it to disk, and uses more threads.
  const std::uint64_t most_passes = 24 + (std::uint64_t{4} * thread_count(context));
  const std::uint64_t words = grams.code().key().words;
  const std::uint64_t capacity =
      std::min<std::uint64_t>({grams.size(), memory_bytes / 2 / (8 * words), INT32_MAX});
  if (grams.size() > capacity * most_passes) return false;
  const auto buckets = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      grams.size() / 16'384, grams.size() > capacity ? 1024 : 64, 16'384));
  const RunReader reader(grams.lexicon(), grams.extent(), buckets, context);

  std::vector<std::pair<base::Stretch, std::uint64_t>> passes{{{0, buckets}, grams.size()}};
  if (grams.size() > capacity) {
    passes = {{}};
    for (const std::uint64_t size : bucket_sizes(grams, reader, buckets, context)) {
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
    Pass pass(grams, reader, range, keys, memory.span());
    pass.deal(context);
    pass.tally(context, rows_or_sink);
    base::report_progress(context, {"sorting", "words", done += keys, grams.size()});
  }
  return true;
}

}  // namespace

std::vector<BucketRule> bucket_rules(const Lexicon& lexicon, base::Stretch tokens,
                                     std::uint32_t buckets) {
  const std::vector<std::uint32_t> counts = sample_counts(lexicon, tokens, buckets / 2);
  // Full buckets use half of the bucket numbers. The rest are for those that a frequent word cuts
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
  return tally_in_passes(grams, memory_bytes, context, rows);
}

bool tally_by_buckets(const Grams& grams, std::uint64_t memory_bytes, const Context& context,
                      const sort::TallySink& sink) {
  return tally_in_passes(grams, memory_bytes, context, sink);
}

}  // namespace wordwarp::stats

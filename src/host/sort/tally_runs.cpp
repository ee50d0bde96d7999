#include "sort/tally_runs.hpp"

#include <algorithm>
#include <bit>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/varint.hpp"
#include "sort/tally_slice.hpp"

// A stored record is a varint for each word: the key's words less those of the key before, the
// count, and the groups with their two flags turned to the low end.
namespace wordwarp::sort {
namespace {

constexpr int kFlagBits = 2;

/// Reads a run back, a block at a time.
class RunReader {
 public:
  explicit RunReader(const TallyRuns::Run& run)
      : words_(run.job.shape.words), unread_(run.bytes), key_(words_) {}

  /// Reads a block if the last is used up. False at the end.
  bool fill(const io::Spool& spool, std::size_t block_bytes, std::vector<char>& bytes) {
    if (!rest_.empty()) return true;
    if (unread_.size() == 0) return false;
    const std::size_t starts = std::min<std::uint64_t>(block_bytes, unread_.size());
    const std::size_t with_last = starts + (stride() * base::kLongestVarint);
    bytes.resize(with_last);
    spool.read(unread_.begin, {bytes.data(), std::min<std::uint64_t>(with_last, unread_.size())});

    block_.resize(starts + stride());
    std::uint64_t* out = block_.data();
    const char* in = bytes.data();
    for (const std::uint64_t* before = key_.data(); in < &bytes[starts]; out += stride()) {
      for (std::size_t word = 0; word < stride(); ++word) in = base::get_varint(in, out[word]);
      for (std::size_t word = 0; word < words_; ++word) out[word] += before[word];
      out[words_ + 1] = std::rotr(out[words_ + 1], kFlagBits);
      before = out;
    }
    std::copy_n(out - stride(), words_, key_.begin());
    unread_.begin += in - bytes.data();
    rest_ = {block_.data(), out};
    return true;
  }

  /// Every record that is still unread comes after this key.
  [[nodiscard]] const std::uint64_t* last_key() const { return key_.data(); }

  std::span<const std::uint64_t> take_through(const std::uint64_t* key) {
    std::size_t end = 0;
    while (end < rest_.size() && !is_before(key, &rest_[end], words_)) end += stride();
    return std::exchange(rest_, rest_.subspan(end)).first(end);
  }

 private:
  [[nodiscard]] std::size_t stride() const { return words_ + base::kTallyWords; }

  std::size_t words_;
  base::Stretch unread_;
  std::vector<std::uint64_t> key_;
  std::vector<std::uint64_t> block_;
  std::span<const std::uint64_t> rest_;
};

}  // namespace

TallyRuns::TallyRuns(std::uint64_t memory_bytes, const Context& context)
    : context_(&context), spool_(memory_bytes, context.temp_directory) {}

void TallyRuns::start_run(const TallyJob& job) {
  runs_.push_back({job, {spool_.size(), spool_.size()}});
  last_key_.assign(job.shape.words, 0);
}

void TallyRuns::append(std::span<const std::uint64_t> records) {
  const std::size_t words = last_key_.size();
  const std::size_t stride = words + base::kTallyWords;
  while (!records.empty()) {
    const auto some = records.first(std::min(records.size(), 4096 * stride));
    packed_.resize(std::max(packed_.size(), some.size() * base::kLongestVarint));
    char* out = packed_.data();
    const std::uint64_t* before = last_key_.data();
    for (std::size_t at = 0; at < some.size(); at += stride) {
      const std::uint64_t* record = &some[at];
      for (std::size_t word = 0; word < words; ++word)
        out = base::put_varint(record[word] - before[word], out);
      out = base::put_varint(record[words], out);
      out = base::put_varint(std::rotl(record[words + 1], kFlagBits), out);
      before = record;
    }
    std::copy_n(before, words, last_key_.begin());
    spool_.append({packed_.data(), out});
    records = records.subspan(some.size());
  }
  runs_.back().bytes.end = spool_.size();
}

void TallyRuns::merge(std::uint64_t memory_bytes, const TallySink& sink) const {
  constexpr std::size_t kRecordsPerSlice = 8192;
  // Only one thread reads at a time, and it cannot keep more than four busy.
  const unsigned threads = std::min(thread_count(*context_), 4U);
  const KeyShape shape = runs_[0].job.shape;
  // A byte may unpack to a word, and a slice may take three times a block of every run.
  const std::size_t block_bytes =
      std::clamp<std::uint64_t>(memory_bytes / runs_.size() / 8 / (1 + (3 * threads)), 64, 16'384);
  std::vector<RunReader> readers(runs_.begin(), runs_.end());
  const TallyJob whole{shape, runs_.front().job.first_group, runs_.back().job.last_group};
  std::vector<TallySlice> slices(threads, TallySlice(whole));
  std::vector<char> bytes;

  const auto take = [&](unsigned worker) {
    base::throw_if_cancelled(*context_);
    TallySlice& slice = slices[worker];
    for (slice.clear(); slice.size() < kRecordsPerSlice;) {
      const std::uint64_t* bound = nullptr;
      for (RunReader& reader : readers) {
        if (reader.fill(spool_, block_bytes, bytes) &&
            (bound == nullptr || is_before(reader.last_key(), bound, shape.words)))
          bound = reader.last_key();
      }
      if (bound == nullptr) break;
      for (std::size_t i = 0; i < runs_.size(); ++i)
        slice.add(readers[i].take_through(bound), runs_[i].job);
    }
    return slice.size() > 0;
  };
  base::run_pipeline(threads, {take, [&](unsigned worker) { slices[worker].add_up(); },
                               [&](unsigned worker) { sink(slices[worker].sums()); }});
}

}  // namespace wordwarp::sort

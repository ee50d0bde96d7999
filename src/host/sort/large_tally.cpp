#include "sort/large_tally.hpp"

#include <algorithm>
#include <queue>
#include <vector>

#include "base/bytes.hpp"
#include "base/context.hpp"

namespace wordwarp::sort {
namespace {

/// The records of one piece, read back a block at a time.
struct Run {
  TallyJob job;
  base::Stretch unread;
  std::vector<std::uint64_t> block;
  std::size_t at = 0;

  [[nodiscard]] const std::uint64_t* record() const { return &block[at]; }

  /// False at the end.
  bool advance(const io::Spool& spool, std::size_t records_at_once) {
    const std::size_t stride = job.shape.words + base::kTallyWords;
    if ((at += stride) < block.size()) return true;
    block.resize(
        std::min<std::uint64_t>(records_at_once * stride, unread.size() / sizeof(std::uint64_t)));
    if (block.empty()) return false;
    spool.read(unread.begin, base::writable_bytes_of(block));
    unread.begin += base::bytes_of(block).size();
    at = 0;
    return true;
  }
};

}  // namespace

void merge_tallies(std::span<const StoredTally> tallies, const io::Spool& spool,
                   std::uint64_t memory_bytes, const Context& context, const TallySink& sink) {
  std::vector<Run> runs;
  for (const auto& [job, bytes] : tallies) runs.push_back({job, bytes});
  const KeyShape shape = runs[0].job.shape;
  const std::size_t stride = shape.words + base::kTallyWords;
  const std::size_t at_once =
      std::clamp<std::uint64_t>(memory_bytes / runs.size() / (8 * stride), 1, 4096);
  // Equal keys come in the order of their pieces.
  const auto is_later = [&](const Run* a, const Run* b) {
    for (std::size_t word = shape.words; word-- > 0;) {
      if (a->record()[word] != b->record()[word]) return a->record()[word] > b->record()[word];
    }
    return a > b;
  };
  std::priority_queue<Run*, std::vector<Run*>, decltype(is_later)> heap(is_later);
  for (Run& run : runs) {
    if (run.advance(spool, at_once)) heap.push(&run);
  }
  constexpr std::uint64_t kNone = UINT64_MAX;
  std::vector<std::uint64_t> merged;
  for (std::uint64_t last_group = kNone; !heap.empty();) {
    Run& run = *heap.top();
    heap.pop();
    const std::uint64_t* record = run.record();
    const std::uint64_t groups = record[stride - 1];
    if (!merged.empty() && !shape.differ(record, &merged[merged.size() - stride])) {
      const bool is_counted =
          (groups & base::kInFirstGroup) != 0 && last_group == run.job.first_group;
      merged[merged.size() - 2] += record[stride - 2];
      merged.back() += groups_in(groups) - (is_counted ? 1 : 0);
    } else {
      if (merged.size() > 65'536) {
        base::throw_if_cancelled(context);
        sink(merged);
        merged.clear();
      }
      merged.insert(merged.end(), record, record + stride);
    }
    last_group = (groups & base::kInLastGroup) != 0 ? run.job.last_group : kNone;
    if (run.advance(spool, at_once)) heap.push(&run);
  }
  sink(merged);
}

void tally_all(const KeyStream& keys, const Method& method, std::uint64_t memory_bytes,
               const Context& context, const TallySink& sink) {
  const base::Stretch all{0, keys.size};
  const std::uint64_t most = most_keys(keys.shape, method, memory_bytes / 2);
  if (all.size() <= most) {
    if (all.size() > 0) tally(keys.keys_of(all), keys.job_for(all), method, context, sink);
    return;
  }
  io::Spool spool(memory_bytes / 4, context.temp_directory);
  std::vector<StoredTally> tallies;
  for (std::uint64_t first = 0; first < all.end; first += most) {
    base::report_progress(context, {"sorting", keys.unit, first, all.end});
    const base::Stretch piece = all.within({first, first + most});
    StoredTally& stored = tallies.emplace_back(StoredTally{keys.job_for(piece), {spool.size()}});
    tally(keys.keys_of(piece), stored.job, method, context,
          [&](std::span<const std::uint64_t> records) { spool.append(base::bytes_of(records)); });
    stored.bytes.end = spool.size();
  }
  base::report_progress(context, {"sorting", keys.unit, all.end, all.end});
  merge_tallies(tallies, spool, memory_bytes / 2, context, sink);
}

}  // namespace wordwarp::sort

#include "sort/large_tally.hpp"

#include "base/context.hpp"
#include "sort/tally_runs.hpp"

namespace wordwarp::sort {

void tally_all(const KeyStream& keys, const Method& method, std::uint64_t memory_bytes,
               const Context& context, const TallySink& sink) {
  const base::Stretch all{0, keys.size};
  const std::uint64_t most = most_keys(keys.shape, method, memory_bytes / 2);
  if (all.size() <= most) {
    if (all.size() > 0) tally(keys.keys_of(all), keys.job_for(all), method, context, sink);
    return;
  }
  TallyRuns runs(memory_bytes / 4, context);
  for (std::uint64_t first = 0; first < all.end; first += most) {
    base::report_progress(context, {"sorting", keys.unit, first, all.end});
    const base::Stretch part = all.within({first, first + most});
    const TallyJob job = keys.job_for(part);
    runs.start_run(job);
    tally(keys.keys_of(part), job, method, context,
          [&](std::span<const std::uint64_t> records) { runs.append(records); });
  }
  base::report_progress(context, {"sorting", keys.unit, all.end, all.end});
  runs.merge(memory_bytes / 2, sink);
}

}  // namespace wordwarp::sort

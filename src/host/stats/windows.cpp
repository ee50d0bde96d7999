#include "stats/windows.hpp"

#include <algorithm>

#include "concord/query/span.hpp"

namespace wordwarp::stats {

Windows find_windows(const concord::Plan& plan, const concord::Searcher& searcher, const Span& span,
                     base::Stretch tokens) {
  const std::uint64_t reach = plan.longest() + std::max(std::abs(span.first), std::abs(span.last));
  const concord::Hits hits =
      searcher.find({tokens.begin - std::min(tokens.begin, reach), tokens.end + reach});
  Windows windows{
      .hits = static_cast<std::uint64_t>(std::ranges::lower_bound(hits.starts, tokens.end) -
                                         std::ranges::lower_bound(hits.starts, tokens.begin))};
  std::vector<concord::Document>& all = windows.stretches;
  all.reserve(2 * hits.size());
  const auto add = [&](std::uint64_t document, base::Stretch window) {
    window = window.within(tokens);
    if (window.size() == 0) return;
    if (!all.empty() && all.back().number == document && window.begin <= all.back().end) {
      all.back().end = std::max(all.back().end, window.end);
    } else {
      all.push_back({document, window.begin, window.end});
    }
  };
  for (std::size_t first = 0, end = 0; first < hits.size(); first = end) {
    // A window stops where the document or the subcorpus does.
    const concord::Document room = plan.part_at(hits.starts[first]);
    for (++end; end < hits.size() && room.holds(hits.starts[end]);) ++end;
    // The windows on each side rise with their hits, so the two sides are merged as they come.
    for (std::size_t left = first, right = first; right < end; ++right) {
      const base::Stretch after =
          concord::span_after(span, hits.starts[right] + hits.length(right), room);
      // No window on the left starts after the last one on the right.
      for (; left < end; ++left) {
        const base::Stretch before = concord::span_before(span, hits.starts[left], room);
        if (before.begin > after.begin) break;
        add(room.number, before);
      }
      add(room.number, after);
    }
  }
  return windows;
}

}  // namespace wordwarp::stats

#include "stats/window_counts.hpp"

#include <algorithm>
#include <utility>

#include "concord/query/span.hpp"
#include "stats/gram_counts.hpp"

namespace wordwarp::stats {
namespace {

/// Counts windows in batches. A batch is whole documents or lies within one, so a word's documents
/// can be added up.
class WindowCounter {
 public:
  WindowCounter(const concord::IndexData& index, const Lexicon& lexicon, const ListOptions& options,
                const Context& context)
      : lexicon_(&lexicon),
        options_(&options),
        context_(&context),
        code_(1, lexicon, index.documents()),
        most_windows_((options.memory_bytes / 8 / sizeof(GramStarts)) + 1),
        counts_{.words = std::vector<WordCount>(lexicon.size())} {}

  void expect(std::uint64_t windows) { batch_.reserve(std::min(windows, most_windows_)); }

  void start_document(std::uint64_t number, std::uint64_t windows) {
    if (!batch_.empty() && (is_split_ || batch_.size() + windows > most_windows_)) count_batch();
    document_ = number;
    is_split_ = windows > most_windows_;
    if (is_split_) last_document_.resize(lexicon_->size());
  }

  /// Windows must start in rising order.
  void add(base::Stretch window) {
    if (window.size() == 0) return;
    GramStarts* last = batch_.empty() ? nullptr : &batch_.back();
    if (last != nullptr && last->document == document_ &&
        window.begin <= last->begin + last->size) {
      last->size = std::max(last->size, window.end - last->begin);
      return;
    }
    if (batch_.size() == most_windows_) count_batch();
    batch_.push_back({window.begin, window.size(), document_});
  }

  WindowCounts finish() {
    count_batch();
    return std::move(counts_);
  }

 private:
  void count_batch() {
    // They are held back because the count starts again if a GPU fails.
    std::vector<std::uint64_t> records;
    std::string backend = count_grams(*lexicon_, code_, batch_, *options_, *context_, [&] {
      records.clear();
      return [&](std::span<const std::uint64_t> more) {
        records.insert(records.end(), more.begin(), more.end());
      };
    });
    if (counts_.backend.empty()) counts_.backend = std::move(backend);
    const std::size_t words = code_.shape().words;
    for (std::size_t at = 0; at < records.size(); at += words + base::kTallyWords) {
      const std::uint32_t id = code_.id(&records[at], 0);
      counts_.tokens += records[at + words];
      counts_.words[id].count += records[at + words];
      if (!is_split_ || std::exchange(last_document_[id], document_ + 1) != document_ + 1)
        counts_.words[id].documents += sort::groups_in(records[at + words + 1]);
    }
    batch_.clear();
  }

  const Lexicon* lexicon_;
  const ListOptions* options_;
  const Context* context_;
  GramCode code_;
  std::uint64_t most_windows_;
  WindowCounts counts_;
  std::vector<GramStarts> batch_;
  std::uint64_t document_ = 0;
  /// Whether that document takes several batches.
  bool is_split_ = false;
  /// For each word, the last split document that had it, plus one.
  std::vector<std::uint64_t> last_document_;
};

}  // namespace

/// The windows on each side rise with their hits, so the two sides are merged as they come.
WindowCounts count_in_windows(const concord::Plan& plan, const concord::Hits& hits,
                              const Span& span, const Lexicon& lexicon, const ListOptions& options,
                              const Context& context) {
  const concord::IndexData& index = *plan.index;
  WindowCounter counter(index, lexicon, options, context);
  counter.expect(2 * hits.size());
  for (std::size_t first = 0, end = 0; first < hits.size(); first = end) {
    const concord::Document document = index.document_at(hits.starts[first]);
    while (end < hits.size() && document.holds(hits.starts[end])) ++end;
    // A window stops where the subcorpus does.
    const auto room_of = [&](std::size_t hit) {
      return plan.subcorpus ? plan.part_at(hits.starts[hit]) : document;
    };
    const auto left_of = [&](std::size_t hit) {
      return concord::span_before(span, hits.starts[hit], room_of(hit));
    };
    const auto right_of = [&](std::size_t hit) {
      return concord::span_after(span, hits.starts[hit] + hits.length(hit), room_of(hit));
    };
    counter.start_document(document.number, 2 * (end - first));
    for (std::size_t left = first, right = first; left < end || right < end;) {
      const bool takes_left =
          right == end || (left < end && left_of(left).begin <= right_of(right).begin);
      counter.add(takes_left ? left_of(left++) : right_of(right++));
    }
  }
  return counter.finish();
}

}  // namespace wordwarp::stats

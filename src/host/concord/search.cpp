#include "concord/search.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "concord/postings.hpp"

namespace wordwarp::concord {
namespace {

/// In tokens scanned: the cost of finding one type's list in one segment.
constexpr std::uint64_t kCostOfLookup = 64;

struct Anchor {
  std::size_t word = 0;
  std::uint64_t occurrences = 0;
  bool has_postings = false;
};

Anchor choose_anchor(const IndexData& index, const Phrase& phrase) {
  Anchor best{0, index.tokens(), false};
  for (std::size_t word = 0; word < phrase.size(); ++word) {
    const auto types = phrase[word].types();
    if (types.size() > 1 && types.size() * kCostOfLookup > index.setting(kSegmentTokens)) continue;
    const std::uint64_t occurrences = estimate_occurrences(index, types);
    if (occurrences < best.occurrences) best = {word, occurrences, true};
  }
  return best;
}

/// The hits whose anchor word lies in the segment.
Hits search_segment(const IndexData& index, const Phrase& phrase, const Anchor& anchor,
                    std::uint64_t segment) {
  const WordPattern& pattern = phrase[anchor.word];
  Hits hits;
  if (anchor.has_postings) {
    for (const std::uint32_t type : pattern.types()) append_occurrences(index, segment, type, hits);
    if (pattern.types().size() > 1) base::sort_ascending(hits);
    if (phrase.size() == 1 && pattern.is_decided_by_type()) return hits;
  } else {
    const std::uint64_t first = segment * index.setting(kSegmentTokens);
    const std::uint64_t end =
        first + std::min(index.setting(kSegmentTokens), index.tokens() - first);
    for (std::uint64_t at = first; at < end; ++at) {
      if (pattern.matches(index.form_at(at))) hits.push_back(at);
    }
  }

  Document document;
  std::erase_if(hits, [&](std::uint64_t at) {
    if (!document.holds(at)) document = index.document_at(at);
    if (at - document.begin < anchor.word || at - anchor.word + phrase.size() > document.end)
      return true;
    for (std::size_t word = 0; word < phrase.size(); ++word) {
      if (!phrase[word].matches(index.form_at(at - anchor.word + word))) return true;
    }
    return false;
  });
  for (std::uint64_t& at : hits) at -= anchor.word;
  return hits;
}

}  // namespace

std::uint64_t estimate_hits(const IndexData& index, const Phrase& phrase) {
  return choose_anchor(index, phrase).occurrences;
}

Hits find_hits(const IndexData& index, const Phrase& phrase, const Context& context) {
  constexpr std::uint64_t kHitsWorthAThread = 50'000;
  const Anchor anchor = choose_anchor(index, phrase);
  const unsigned threads = anchor.occurrences > kHitsWorthAThread ? base::thread_count(context) : 1;
  std::vector<Hits> found(threads);
  std::vector<std::uint64_t> segments(threads);
  std::uint64_t taken = 0;
  Hits hits;
  if (anchor.has_postings) hits.reserve(anchor.occurrences);
  base::run_pipeline(
      threads, {[&](unsigned i) {
                  base::throw_if_cancelled(context);
                  return (segments[i] = taken++) < index.segments();
                },
                [&](unsigned i) { found[i] = search_segment(index, phrase, anchor, segments[i]); },
                [&](unsigned i) { hits.insert(hits.end(), found[i].begin(), found[i].end()); }});
  return hits;
}

}  // namespace wordwarp::concord

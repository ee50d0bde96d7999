#include "concord/query/clauses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "concord/query/search.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

/// Unlike hits, these may have any length. Their starts rise, and so do their ends.
using Matches = std::vector<base::Stretch>;

bool lies_within_any(base::Stretch match, const Matches& others) {
  const auto first = std::ranges::lower_bound(others, match.end, {}, &base::Stretch::end);
  return first != others.end() && first->begin <= match.begin;
}

bool contains_any(base::Stretch match, const Matches& others) {
  const auto first = std::ranges::lower_bound(others, match.begin, {}, &base::Stretch::begin);
  return first != others.end() && first->end <= match.end;
}

bool is_too_long(base::Stretch match) { return match.size() > kMaxMatchTokens; }

class Clauses {
 public:
  Clauses(const IndexData& index, const QueryText& source, const std::string& locale,
          const Context& context)
      : index_(&index), source_(&source), locale_(&locale), context_(&context) {}

  void compile(const ParsedQuery& parsed, Plan& plan) const {
    compile_pattern(parsed, *source_, *locale_, *context_, plan);
    for (const std::size_t number : parsed.regions_as_parts) {
      const Tag& tag = parsed.regions[number];
      const auto count = std::ranges::count_if(regions(tag), is_too_long);
      if (count == 0) continue;
      tell(*context_, Severity::kWarning,
           fmt::format("no match can hold the {} named {} that have over {}",
                       count_of(count, "region"), tag.name, count_of(kMaxMatchTokens, "token")));
    }
  }

  [[nodiscard]] Matches find(const ParsedQuery& parsed, const Plan& plan) const {
    Matches matches =
        parsed.whole_region ? whole_regions(*parsed.whole_region, plan) : search(plan);
    for (const HitFilter& filter : parsed.filters) {
      Plan inner{.index = index_, .longest_match = plan.longest_match};
      compile(*filter.other, inner);
      const Matches others = find(*filter.other, inner);
      const auto fits = filter.is_containing ? contains_any : lies_within_any;
      std::erase_if(matches,
                    [&](base::Stretch match) { return fits(match, others) == filter.is_negated; });
    }
    if (parsed.cut) {
      const base::Stretch kept = parsed.cut->within({0, matches.size()});
      matches.resize(kept.end);
      matches.erase(matches.begin(), matches.begin() + static_cast<std::ptrdiff_t>(kept.begin));
    }
    if (parsed.expansion) expand(*parsed.expansion, plan, matches);
    return matches;
  }

  [[nodiscard]] Hits to_hits(const Matches& matches) const {
    Hits hits;
    for (const base::Stretch match : matches) {
      const std::size_t length = std::min<std::size_t>(match.size(), kMaxMatchTokens);
      hits.starts.push_back(match.begin);
      hits.lengths.push_back(static_cast<std::uint16_t>(length));
      hits.longest = std::max(hits.longest, length);
    }
    if (const auto count = std::ranges::count_if(matches, is_too_long); count > 0) {
      tell(*context_, Severity::kWarning,
           fmt::format("a hit has {} at most, so the end is cut off {}",
                       count_of(kMaxMatchTokens, "token"), count_of(count, "hit")));
    }
    return hits;
  }

 private:
  [[nodiscard]] Stretches regions(const Tag& tag) const {
    return regions_named(*index_, tag, *source_, *context_);
  }

  [[nodiscard]] Matches search(const Plan& plan) const {
    const Hits hits = find_hits(plan, *context_);
    Matches matches(hits.size());
    for (std::size_t i = 0; i < hits.size(); ++i)
      matches[i] = {hits.starts[i], hits.starts[i] + hits.length(i)};
    return matches;
  }

  [[nodiscard]] Matches whole_regions(const Tag& tag, const Plan& plan) const {
    Matches matches = regions(tag);
    std::erase_if(matches, [&](base::Stretch region) {
      const Document scope = plan.scope_at(region.begin);
      if (!scope.holds(region.begin) || region.end > scope.end) return true;
      if (plan.most_tokens < kMaxMatchTokens && region.size() > plan.most_tokens) return true;
      for (std::uint64_t at = region.begin + 1; plan.within_sentence && at < region.end; ++at) {
        if (index_->starts_sentence(at)) return true;
      }
      return false;
    });
    return matches;
  }

  /// Where expanded matches come to lie inside each other, only the outermost stays.
  void expand(const Expansion& expansion, const Plan& plan, Matches& matches) const {
    const Stretches all = regions(expansion.region);
    Matches wider;
    for (base::Stretch match : matches) {
      const Document part = plan.part_at(match.begin);
      const base::Stretch first = stretch_at(all, match.begin);
      const base::Stretch last = stretch_at(all, match.end - 1);
      if (expansion.to_left && first.size() > 0) match.begin = std::max(first.begin, part.begin);
      if (expansion.to_right && last.size() > 0) match.end = std::min(last.end, part.end);
      if (!wider.empty() && match.end <= wider.back().end) continue;
      while (!wider.empty() && wider.back().begin >= match.begin) wider.pop_back();
      wider.push_back(match);
    }
    matches = std::move(wider);
  }

  const IndexData* index_;
  const QueryText* source_;
  const std::string* locale_;
  const Context* context_;
};

}  // namespace

void compile_with_clauses(const ParsedQuery& parsed, const QueryText& source,
                          const std::string& locale, const Context& context, Plan& plan) {
  const Clauses clauses(*plan.index, source, locale, context);
  clauses.compile(parsed, plan);
  plan.is_expanded = parsed.whole_region || parsed.expansion;
  if (plan.is_expanded || parsed.cut || !parsed.filters.empty())
    plan.settled = clauses.to_hits(clauses.find(parsed, plan));
}

}  // namespace wordwarp::concord

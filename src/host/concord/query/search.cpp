#include "concord/query/search.hpp"

#include <algorithm>
#include <array>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "concord/query/anchors.hpp"
#include "concord/query/matcher.hpp"
#include "concord/query/span.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::concord {

namespace {

/// Turns the places of a phrase's anchor into the starts of its hits.
void match_phrase(const Plan& plan, const Phrase& phrase, std::size_t anchor, Positions& places) {
  if (phrase.size() == 1) return;
  Document scope;
  std::erase_if(places, [&](std::uint64_t at) {
    if (!scope.holds(at)) scope = plan.scope_at(at);
    if (at - scope.begin < anchor || at - anchor + phrase.size() > scope.end) return true;
    for (std::size_t word = 0; word < phrase.size(); ++word) {
      if (word != anchor && !phrase[word]->matches(at - anchor + word)) return true;
    }
    return false;
  });
  for (std::uint64_t& at : places) at -= anchor;
}

/// The hits that start in the stretch, given the matches there and those that may reach into it.
Hits without_nested(Positions matches, base::Stretch starts) {
  Hits hits;
  std::uint64_t covered = 0;
  for (const std::uint64_t match : matches) {
    const std::uint64_t start = match >> kLengthBits;
    const auto length = static_cast<std::uint16_t>(match - (start << kLengthBits));
    if (start + length <= covered) continue;
    covered = start + length;
    if (start < starts.begin || start >= starts.end) continue;
    matches[hits.lengths.size()] = start;
    hits.lengths.push_back(length);
    hits.longest = std::max<std::size_t>(hits.longest, length);
  }
  matches.resize(hits.lengths.size());
  hits.starts = std::move(matches);
  return hits;
}

Hits settled_hits_in(const Hits& all, base::Stretch starts) {
  const auto place_of = [&](std::uint64_t position) {
    return std::ranges::lower_bound(all.starts, position) - all.starts.begin();
  };
  const std::ptrdiff_t first = place_of(starts.begin);
  const std::ptrdiff_t end = place_of(starts.end);
  return {{all.starts.begin() + first, all.starts.begin() + end},
          {all.lengths.begin() + first, all.lengths.begin() + end},
          all.longest};
}

bool has_company(const Plan& plan, std::array<base::Stretch, 2> sides) {
  const auto has_token = [&](base::Stretch side) {
    while (side.size() > 0 && plan.company && !plan.company->matches(side.begin)) ++side.begin;
    return side.size() > 0;
  };
  if (plan.company && std::ranges::none_of(sides, has_token)) return false;
  return std::ranges::all_of(plan.neighbours, [&](const Neighbours& others) {
    const auto holds_one = [&hits = others.hits](base::Stretch side) {
      const auto first = static_cast<std::size_t>(
          std::ranges::lower_bound(hits.starts, side.begin) - hits.starts.begin());
      return first < hits.size() && hits.starts[first] + hits.length(first) <= side.end;
    };
    return std::ranges::any_of(sides, holds_one) == others.is_wanted;
  });
}

void keep_accompanied(const Plan& plan, Hits& hits, const Context& context) {
  Hits kept{.longest = hits.longest};
  for (std::size_t hit = 0; hit < hits.size(); ++hit) {
    if (hit % 4096 == 0) base::throw_if_cancelled(context);
    const std::uint64_t start = hits.starts[hit];
    const Document scope = plan.part_at(start);
    if (!has_company(plan, {span_before(plan.span, start, scope),
                            span_after(plan.span, start + hits.length(hit), scope)}))
      continue;
    kept.starts.push_back(start);
    if (!hits.lengths.empty()) kept.lengths.push_back(hits.lengths[hit]);
  }
  hits = std::move(kept);
}

void append_hits(const Hits& later, Hits& all) {
  all.starts.insert(all.starts.end(), later.starts.begin(), later.starts.end());
  all.lengths.insert(all.lengths.end(), later.lengths.begin(), later.lengths.end());
  all.longest = std::max(all.longest, later.longest);
}

std::string pack(const Hits& hits) {
  return base::Packer().values(hits.starts).values(hits.lengths).value(hits.longest).take();
}

Hits unpack(std::string_view bytes) {
  base::Unpacker parts(bytes);
  return {parts.values<std::uint64_t>(), parts.values<std::uint16_t>(), parts.value<std::size_t>()};
}

}  // namespace

Searcher::Searcher(const Plan& plan, const Context& context)
    : plan_(&plan),
      context_(&context),
      anchors_(plan),
      phrase_(plan.phrase()),
      longest_(plan.longest()) {
  if (phrase_.empty() && !plan.settled) automata_ = std::make_shared<Automata>(plan, anchors_);
  // A task looks a match's length beyond each of its ends.
  const base::Stretch blocks = sync::own_share({0, plan.index->blocks()}, context);
  for (std::uint64_t block = blocks.begin; block < blocks.end; ++block) {
    const base::Stretch own = plan.index->tokens_of_block(block);
    if (tasks_.empty() || tasks_.back().size() >= 4 * longest_) tasks_.push_back(own);
    tasks_.back().end = std::max(tasks_.back().end, own.end);
  }
}

unsigned Searcher::threads() const {
  constexpr std::uint64_t kAnchorsWorthAThread = 50'000;
  return expected_hits() > kAnchorsWorthAThread ? thread_count(*context_) : 1;
}

Hits Searcher::find(base::Stretch starts) const {
  base::throw_if_cancelled(*context_);
  const base::Stretch all{0, plan_->index->tokens()};
  Hits hits;
  if (plan_->settled) {
    hits = settled_hits_in(*plan_->settled, starts);
  } else if (automata_) {
    const base::Stretch around{starts.begin - std::min(starts.begin, longest_),
                               starts.end + longest_};
    hits = without_nested(
        match_around(anchors_.find(around.within(all)), *plan_, *automata_, *context_), starts);
  } else {
    const std::size_t anchor =
        std::ranges::find(phrase_, &plan_->tests[anchors_.tests()[0]]) - phrase_.begin();
    hits = {.starts = anchors_.find(
                base::Stretch{starts.begin + anchor, starts.end + anchor}.within(all)),
            .longest = phrase_.size()};
    match_phrase(*plan_, phrase_, anchor, hits.starts);
    if (const Predicate& constraint = plan_->labelling.constraint) {
      std::erase_if(hits.starts, [&, offsets = plan_->offsets_in(phrase_)](std::uint64_t start) {
        return !constraint({start, {start, start + phrase_.size()}, offsets});
      });
    }
  }
  if (plan_->company || !plan_->neighbours.empty()) keep_accompanied(*plan_, hits, *context_);
  return hits;
}

std::uint64_t estimate_hits(const Plan& plan) { return Anchors(plan).occurrences(); }

Hits find_own_hits(const Plan& plan, const Context& context,
                   const std::function<void(Hits&)>& thin) {
  const Searcher searcher(plan, context);
  std::vector<Hits> found(searcher.threads());
  std::vector<std::size_t> tasks(found.size());
  std::size_t taken = 0;
  Hits all;
  if (!thin && searcher.expected_hits() < plan.index->tokens())
    all.starts.reserve(sync::own_share({0, searcher.expected_hits()}, context).size());
  const auto find = [&](unsigned i) {
    found[i] = searcher.find(searcher.tasks()[tasks[i]]);
    if (thin) thin(found[i]);
  };
  const auto append = [&](unsigned i) { append_hits(found[i], all); };
  base::run_pipeline(
      searcher.threads(),
      {[&](unsigned i) { return (tasks[i] = taken++) < searcher.tasks().size(); }, find, append});
  return all;
}

Hits gather_hits(Hits own, const Context& context) {
  sync::Communicator* ranks = sync::ranks_of(context);
  if (ranks == nullptr) return own;
  Hits all;
  ranks->gather(pack(own), [&](const std::string& bytes) { append_hits(unpack(bytes), all); });
  // Sort keys are checked against the longest hit, and every rank must reach the same verdict.
  all.longest = sync::gather_values(context, std::vector{all.longest})[0];
  return all;
}

Hits find_hits(const Plan& plan, const Context& context) {
  Hits hits = gather_hits(find_own_hits(plan, context), context);
  sync::Communicator* ranks = sync::ranks_of(context);
  return ranks == nullptr ? std::move(hits) : unpack(ranks->broadcast(pack(hits)));
}

}  // namespace wordwarp::concord

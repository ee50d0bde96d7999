#include "concord/query/search.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "concord/query/anchors.hpp"
#include "concord/query/automaton.hpp"
#include "concord/query/span.hpp"

namespace wordwarp::concord {
namespace {

using Positions = std::vector<std::uint64_t>;

/// A match of any length is its start above so many bits of length.
constexpr int kLengthBits = 10;
static_assert(kMaxMatchTokens < 1 << kLengthBits);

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

struct Automata {
  Automata(const Plan& plan, const Anchors& anchors)
      : forward(plan.root, Automaton::Direction::kForward),
        backward(plan.root, Automaton::Direction::kBackward) {
    for (std::uint32_t state = 0; state < backward.states.size(); ++state) {
      const Automaton::State& own = backward.states[state];
      if (own.kind == Node::Kind::kToken && std::ranges::binary_search(anchors.tests(), own.other))
        anchor_states.push_back(state);
    }
  }

  Automaton forward;
  Automaton backward;
  std::vector<std::uint32_t> anchor_states;
};

/// Goes back from the anchors to every place where a match could start, and then forward from each.
class Matcher {
 public:
  Matcher(const Plan& plan, const Automata& automata, const Context& context)
      : plan_(&plan),
        automata_(&automata),
        context_(&context),
        forward_(plan, automata.forward),
        backward_(plan, automata.backward) {}

  Positions match(const Positions& anchors) {
    Positions matches;
    // One sweep serves all the anchors, so no token is read twice on the way back.
    for (auto next = anchors.rbegin(); next != anchors.rend();) {
      std::uint64_t at = *next;
      if (!scope_.holds(at)) scope_ = plan_->scope_at(at);
      backward_.clear();
      for (std::uint64_t anchor = at;; --at) {
        for (; next != anchors.rend() && *next >= at; ++next) {
          for (const std::uint32_t state : automata_->anchor_states) backward_.enter(state, at + 1);
          anchor = at;
        }
        step(backward_, at, at);
        if (const std::size_t length = backward_.has_matched() ? length_from(at) : 0; length > 0)
          matches.push_back((at << kLengthBits) | length);
        if (!backward_.is_alive() || at == scope_.begin || is_barrier(at) ||
            anchor - at >= kMaxMatchTokens)
          break;
      }
    }
    std::ranges::reverse(matches);
    return matches;
  }

 private:
  [[nodiscard]] bool is_barrier(std::uint64_t edge) const {
    return plan_->within_sentence && plan_->index->starts_sentence(edge);
  }

  void step(Run& run, std::uint64_t position, std::uint64_t edge) {
    if (++steps_ % 4096 == 0) base::throw_if_cancelled(*context_);
    run.step(position, edge);
  }

  /// 0 if no match starts there.
  std::size_t length_from(std::uint64_t start) {
    std::size_t length = 0;
    forward_.clear();
    forward_.enter(automata_->forward.start, start);
    for (std::uint64_t at = start; at < std::min(scope_.end, start + kMaxMatchTokens);) {
      step(forward_, at, at + 1);
      ++at;
      if (forward_.has_matched()) length = at - start;
      if ((length > 0 && !plan_->longest_match) || !forward_.is_alive() || is_barrier(at)) break;
    }
    return length;
  }

  const Plan* plan_;
  const Automata* automata_;
  const Context* context_;
  Run forward_;
  Run backward_;
  Document scope_;
  std::uint64_t steps_ = 0;
};

/// What `refine` makes of each block's anchors, end to end.
Positions collect(const Plan& plan, const Anchors& anchors, const Context& context,
                  const std::function<void(Positions&)>& refine) {
  constexpr std::uint64_t kAnchorsWorthAThread = 50'000;
  const unsigned threads = anchors.occurrences() > kAnchorsWorthAThread ? thread_count(context) : 1;
  std::vector<Positions> found(threads);
  std::vector<std::uint64_t> blocks(threads);
  std::uint64_t taken = 0;
  Positions all;
  if (anchors.occurrences() < plan.index->tokens()) all.reserve(anchors.occurrences());
  base::run_pipeline(
      threads, {[&](unsigned i) {
                  base::throw_if_cancelled(context);
                  return (blocks[i] = taken++) < plan.index->blocks();
                },
                [&](unsigned i) { refine(found[i] = anchors.find(blocks[i])); },
                [&](unsigned i) { all.insert(all.end(), found[i].begin(), found[i].end()); }});
  return all;
}

Hits without_nested(Positions matches) {
  // A match can start in the block before its anchor's.
  if (!std::ranges::is_sorted(matches)) base::sort_ascending(matches);
  Hits hits;
  std::uint64_t covered = 0;
  for (const std::uint64_t match : matches) {
    const std::uint64_t start = match >> kLengthBits;
    const auto length = static_cast<std::uint16_t>(match - (start << kLengthBits));
    if (start + length <= covered) continue;
    covered = start + length;
    matches[hits.lengths.size()] = start;
    hits.lengths.push_back(length);
    hits.longest = std::max<std::size_t>(hits.longest, length);
  }
  matches.resize(hits.lengths.size());
  hits.starts = std::move(matches);
  return hits;
}

Hits find_matches(const Plan& plan, const Context& context) {
  const Anchors anchors(plan);
  if (const Phrase phrase = plan.phrase(); !phrase.empty()) {
    const std::size_t anchor =
        std::ranges::find(phrase, &plan.tests[anchors.tests()[0]]) - phrase.begin();
    return {
        .starts = collect(plan, anchors, context,
                          [&](Positions& places) { match_phrase(plan, phrase, anchor, places); }),
        .longest = phrase.size()};
  }
  const Automata automata(plan, anchors);
  return without_nested(collect(plan, anchors, context, [&](Positions& places) {
    places = Matcher(plan, automata, context).match(places);
  }));
}

void keep_accompanied(const Plan& plan, const TokenTest& company, Hits& hits,
                      const Context& context) {
  const auto has_company = [&](base::Stretch places) {
    while (places.size() > 0 && !company.matches(places.begin)) ++places.begin;
    return places.size() > 0;
  };
  Hits kept{.longest = hits.longest};
  for (std::size_t hit = 0; hit < hits.size(); ++hit) {
    if (hit % 4096 == 0) base::throw_if_cancelled(context);
    const std::uint64_t start = hits.starts[hit];
    const Document scope = plan.part_at(start);
    if (!has_company(span_before(plan.span, start, scope)) &&
        !has_company(span_after(plan.span, start + hits.length(hit), scope)))
      continue;
    kept.starts.push_back(start);
    if (!hits.lengths.empty()) kept.lengths.push_back(hits.lengths[hit]);
  }
  hits = std::move(kept);
}

}  // namespace

std::uint64_t estimate_hits(const Plan& plan) { return Anchors(plan).occurrences(); }

Hits find_hits(const Plan& plan, const Context& context) {
  Hits hits = find_matches(plan, context);
  if (plan.company) keep_accompanied(plan, *plan.company, hits, context);
  return hits;
}

}  // namespace wordwarp::concord

#include "concord/query/labelled_run.hpp"

#include <bit>
#include <utility>

namespace wordwarp::concord {

LabelledRun::LabelledRun(const Plan& plan, const Automaton& forward,
                         std::function<void(std::size_t)> count_step)
    : plan_(&plan),
      automaton_(&forward),
      count_step_(std::move(count_step)),
      longest_(plan.longest()),
      last_way_(forward.states.size()) {}

std::optional<Places> LabelledRun::match_from(std::uint64_t start, const Document& scope) {
  start_ = start;
  scope_end_ = scope.end;
  const auto set_aside = [&] {
    for (const Way& way : ways_) last_way_[way.state] = 0;
    std::swap(ways_, stepping_);
    ways_.clear();
  };
  set_aside();
  enter({automaton_->start}, start);
  std::optional<Places> best;
  const Predicate& constraint = plan_->labelling.constraint;
  for (std::uint64_t at = start; !ways_.empty() && at - start < longest_ && has_token_at(at);
       ++at) {
    set_aside();
    for (Way& way : stepping_) {
      const Automaton::State& own = automaton_->states[way.state];
      if (own.kind == Node::Kind::kToken && accepts(own.other, at, way.offsets))
        enter({own.next, 0, way.offsets}, at + 1);
    }
    count_step_(std::exchange(work_, 0));
    if (last_way_[Automaton::kMatched] == 0) continue;
    for (const Way& way : ways_) {
      if (way.state != Automaton::kMatched) continue;
      const Places places{start, {start, at + 1}, way.offsets};
      if (constraint && !constraint(places)) continue;
      if (!plan_->longest_match) return places;
      best = places;
      break;
    }
  }
  return best;
}

void LabelledRun::enter(Way first, std::uint64_t edge) {
  for (stack_.push_back(first); !stack_.empty();) {
    Way way = stack_.back();
    stack_.pop_back();
    if (!is_new(way)) continue;
    const Automaton::State& own = automaton_->states[way.state];
    if (own.kind == Node::Kind::kChoice) stack_.push_back({own.other, 0, way.offsets});
    // As in CQP, a look-ahead sees past the end of the match's region.
    if (own.kind == Node::Kind::kLookAhead
            ? edge < plan_->index->tokens() && accepts(own.other, edge, way.offsets)
            : passes(*plan_, own, edge))
      stack_.push_back({own.next, 0, way.offsets});
  }
}

/// Ways that differ only in labels that nothing reads have the same future.
bool LabelledRun::is_new(Way& way) {
  way.twin = last_way_[way.state];
  for (std::uint32_t twin = way.twin; twin > 0; twin = ways_[twin - 1].twin) {
    ++work_;
    const LabelOffsets& theirs = ways_[twin - 1].offsets;
    std::uint32_t left = plan_->labelling.read;
    while (left != 0 && theirs[std::countr_zero(left)] == way.offsets[std::countr_zero(left)])
      left &= left - 1;
    if (left == 0) return false;
  }
  ++work_;
  ways_.push_back(way);
  last_way_[way.state] = static_cast<std::uint32_t>(ways_.size());
  return true;
}

bool LabelledRun::accepts(std::size_t test, std::uint64_t position, LabelOffsets& offsets) const {
  if (!plan_->tests[test].matches(position)) return false;
  const auto& [labels, condition] = plan_->labelling.extras[test];
  if (condition && !condition({position, {start_, position + 1}, offsets})) return false;
  for (const Label label : labels)
    offsets[label] = static_cast<std::uint16_t>(position - start_ + 1);
  return true;
}

bool LabelledRun::has_token_at(std::uint64_t edge) const {
  return edge < scope_end_ &&
         (edge == start_ || !plan_->within_sentence || !plan_->index->starts_sentence(edge));
}

}  // namespace wordwarp::concord

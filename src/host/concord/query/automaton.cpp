#include "concord/query/automaton.hpp"

#include <algorithm>
#include <utility>

#include "wordwarp/error.hpp"

namespace wordwarp::concord {
namespace {

using Kind = Node::Kind;

/// Builds from the end, so that each piece knows where it leads.
class Builder {
 public:
  Builder(std::vector<Automaton::State>& states, Automaton::Direction direction)
      : states_(&states), is_forward_(direction == Automaton::Direction::kForward) {}

  std::uint32_t build(const Node& node, std::uint32_t next) {
    constexpr std::size_t kMostPieces = 200'000;
    if (++pieces_ > kMostPieces)
      throw UsageError("the query repeats its repeats too often; lower the numbers in its braces");
    if (node.kind == Kind::kRepeat) return build_repeat(node, next);
    if (node.kind == Kind::kSequence) {
      for (std::size_t i = 0; i < node.parts.size(); ++i)
        next = build(node.parts[is_forward_ ? node.parts.size() - 1 - i : i], next);
      return next;
    }
    if (node.kind != Kind::kChoice)
      return add({node.kind, next, static_cast<std::uint32_t>(node.test)});
    std::uint32_t first = build(node.parts[0], next);
    for (const Node& part : std::span(node.parts).subspan(1))
      first = add({Kind::kChoice, first, build(part, next)});
    return first;
  }

 private:
  std::uint32_t build_repeat(const Node& node, std::uint32_t end) {
    std::uint32_t next = end;
    if (node.most == Node::kUnbounded) {
      next = add({Kind::kChoice, end, end});
      const std::uint32_t body = build(node.parts[0], next);
      (*states_)[next].other = body;
    } else {
      for (std::size_t i = node.least; i < node.most; ++i)
        next = add({Kind::kChoice, end, build(node.parts[0], next)});
    }
    for (std::size_t i = 0; i < node.least; ++i) next = build(node.parts[0], next);
    return next;
  }

  std::uint32_t add(Automaton::State state) {
    states_->push_back(state);
    return static_cast<std::uint32_t>(states_->size() - 1);
  }

  std::vector<Automaton::State>* states_;
  bool is_forward_;
  std::size_t pieces_ = 0;
};

}  // namespace

Automaton::Automaton(const Node& root, Direction direction)
    : states{{Kind::kSequence, kMatched, kMatched}},
      start(Builder(states, direction).build(root, kMatched)) {}

void Run::clear() {
  ++generation_;
  waiting_.clear();
}

bool Run::passes(const Automaton::State& state, std::uint64_t edge) const {
  switch (state.kind) {
    case Kind::kSentenceEdge:
      return plan_->index->starts_sentence(edge);
    case Kind::kRegionEdge:
      return std::ranges::binary_search(plan_->edges[state.other], edge);
    case Kind::kWordEdge:
      return !plan_->index->continues_contraction(edge);
    default:
      return state.kind == Kind::kChoice;
  }
}

void Run::enter(std::uint32_t state, std::uint64_t edge) {
  while (true) {
    const Automaton::State& own = automaton_->states[state];
    if (std::exchange(seen_[state], generation_) != generation_) {
      if (own.kind == Kind::kToken) waiting_.push_back(state);
      if (own.kind == Kind::kChoice) stack_.push_back(own.other);
      if (passes(own, edge)) {
        state = own.next;
        continue;
      }
    }
    if (stack_.empty()) return;
    state = stack_.back();
    stack_.pop_back();
  }
}

void Run::step(std::uint64_t position, std::uint64_t edge) {
  std::swap(waiting_, stepping_);
  clear();
  for (const std::uint32_t state : stepping_) {
    const Automaton::State& own = automaton_->states[state];
    if (plan_->tests[own.other].matches(position)) enter(own.next, edge);
  }
}

}  // namespace wordwarp::concord

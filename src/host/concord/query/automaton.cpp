#include "concord/query/automaton.hpp"

#include <algorithm>
#include <utility>

#include "wordwarp/error.hpp"

namespace wordwarp::concord {
namespace {

/// Builds from the end, so that each state knows where it leads.
class Builder {
 public:
  Builder(std::vector<Automaton::State>& states, Automaton::Direction direction)
      : states_(&states), is_forward_(direction == Automaton::Direction::kForward) {}

  std::uint32_t build(const Node& node, std::uint32_t next) {
    constexpr std::size_t kMostNodes = 200'000;
    if (++nodes_ > kMostNodes)
      throw UsageError("the query repeats its repeats too often; lower the numbers in its braces");
    if (node.kind == Node::Kind::kRepeat) return build_repeat(node, next);
    if (node.kind == Node::Kind::kPaths) return build_paths(node, next);
    if (node.kind == Node::Kind::kSequence) {
      for (std::size_t i = 0; i < node.parts.size(); ++i)
        next = build(node.parts[is_forward_ ? node.parts.size() - 1 - i : i], next);
      return next;
    }
    if (node.kind != Node::Kind::kChoice)
      return add({node.kind, next, static_cast<std::uint32_t>(node.test)});
    std::uint32_t first = build(node.parts[0], next);
    for (const Node& part : std::span(node.parts).subspan(1))
      first = add({Node::Kind::kChoice, first, build(part, next)});
    return first;
  }

 private:
  std::uint32_t build_repeat(const Node& node, std::uint32_t end) {
    std::uint32_t next = end;
    if (node.most == Node::kUnbounded) {
      next = add({Node::Kind::kChoice, end, end});
      const std::uint32_t body = build(node.parts[0], next);
      (*states_)[next].next = body;
    } else {
      for (std::size_t i = node.least; i < node.most; ++i)
        next = add({Node::Kind::kChoice, build(node.parts[0], next), end});
    }
    for (std::size_t i = 0; i < node.least; ++i) next = build(node.parts[0], next);
    return next;
  }

  /// One part always spans all the places, so the starting place always gets a state.
  std::uint32_t build_paths(const Node& node, std::uint32_t end) {
    const auto steps_left = [&](std::size_t place) {
      return is_forward_ ? node.most - place : place;
    };
    std::vector<std::optional<std::uint32_t>> states(node.most + 1);
    states[0] = end;
    for (std::size_t left = 1; left <= node.most; ++left) {
      for (const Node& part : node.parts) {
        const auto [to, from] = std::minmax({steps_left(part.least), steps_left(part.most)});
        const std::optional<std::uint32_t> next = states[to];
        if (from != left || !next) continue;
        const std::uint32_t own = build(part, *next);
        const std::optional<std::uint32_t> others = states[left];
        states[left] = others ? add({Node::Kind::kChoice, *others, own}) : own;
      }
    }
    return states.back().value_or(end);
  }

  std::uint32_t add(Automaton::State state) {
    states_->push_back(state);
    return static_cast<std::uint32_t>(states_->size() - 1);
  }

  std::vector<Automaton::State>* states_;
  bool is_forward_;
  std::size_t nodes_ = 0;
};

}  // namespace

Automaton::Automaton(const Node& root, Direction direction)
    : states{{Node::Kind::kSequence, kMatched, kMatched}},
      start(Builder(states, direction).build(root, kMatched)) {}

void Run::clear() {
  ++generation_;
  waiting_.clear();
}

bool passes(const Plan& plan, const Automaton::State& state, std::uint64_t edge) {
  switch (state.kind) {
    case Node::Kind::kSentenceEdge:
      return plan.index->starts_sentence(edge);
    case Node::Kind::kRegionEdge:
      return std::ranges::binary_search(plan.edges[state.other], edge);
    case Node::Kind::kWordEdge:
      return !plan.index->continues_contraction(edge);
    default:
      return state.kind == Node::Kind::kChoice || state.kind == Node::Kind::kLookAhead;
  }
}

void Run::enter(std::uint32_t state, std::uint64_t edge) {
  while (true) {
    const Automaton::State& own = automaton_->states[state];
    if (std::exchange(seen_[state], generation_) != generation_) {
      if (own.kind == Node::Kind::kToken) waiting_.push_back(state);
      if (own.kind == Node::Kind::kChoice) stack_.push_back(own.other);
      if (passes(*plan_, own, edge)) {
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

void RunWithEnds::add_end(std::uint64_t edge) {
  run_.clear();
  run_.enter(run_.automaton_->start, edge);
  for (const std::uint32_t state : run_.waiting_) {
    if (prefers_far_) {
      threads_.emplace_back(state, edge);
    } else {
      threads_.emplace_front(state, edge);
    }
  }
}

std::uint64_t RunWithEnds::step(std::uint64_t position) {
  std::uint64_t matched_end = 0;
  run_.clear();
  for (std::size_t left = threads_.size(); left > 0; --left) {
    const auto [state, end] = threads_.front();
    threads_.pop_front();
    const Automaton::State& own = run_.automaton_->states[state];
    if (!run_.plan_->tests[own.other].matches(position)) continue;
    run_.waiting_.clear();
    run_.enter(own.next, position);
    for (const std::uint32_t next : run_.waiting_) threads_.emplace_back(next, end);
    if (matched_end == 0 && run_.has_matched()) matched_end = end;
  }
  return matched_end;
}

}  // namespace wordwarp::concord

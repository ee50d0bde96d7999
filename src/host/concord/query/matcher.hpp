#pragma once

#include <algorithm>
#include <vector>

#include "concord/query/anchors.hpp"
#include "concord/query/automaton.hpp"

namespace wordwarp::concord {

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

using Positions = std::vector<std::uint64_t>;

/// A match is packed into one integer: its start, and below that this many bits for its length.
constexpr int kLengthBits = 10;
static_assert(kMaxMatchTokens < 1 << kLengthBits);

/// Returns, in order, the packed match that the plan prefers from each start. `anchors` must rise.
Positions match_around(const Positions& anchors, const Plan& plan, const Automata& automata,
                       const Context& context);

}  // namespace wordwarp::concord

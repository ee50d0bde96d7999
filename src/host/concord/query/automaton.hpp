#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// Thompson's automaton for a query, to be read in one direction.
struct Automaton {
  enum class Direction : std::uint8_t { kForward, kBackward };
  struct State {
    /// `kChoice` goes on to `next` and to `other` at once.
    Node::Kind kind;
    std::uint32_t next;
    /// For a token, its test; for a region's edge, its tag.
    std::uint32_t other;
  };
  /// The state that has no way out.
  static constexpr std::uint32_t kMatched = 0;

  Automaton(const Node& root, Direction direction);

  std::vector<State> states;
  std::uint32_t start;
};

/// The states that an automaton is in, between two tokens. One for each thread.
class Run {
 public:
  Run(const Plan& plan, const Automaton& automaton)
      : plan_(&plan), automaton_(&automaton), seen_(automaton.states.size()) {}

  void clear();
  /// Adds a state and all that follow from it, just before the token at `edge`.
  void enter(std::uint32_t state, std::uint64_t edge);
  /// Reads the token at `position`, and arrives at `edge`.
  void step(std::uint64_t position, std::uint64_t edge);

  [[nodiscard]] bool has_matched() const { return seen_[Automaton::kMatched] == generation_; }
  [[nodiscard]] bool is_alive() const { return !waiting_.empty(); }

 private:
  /// Whether the state leads on without reading a token.
  [[nodiscard]] bool passes(const Automaton::State& state, std::uint64_t edge) const;

  const Plan* plan_;
  const Automaton* automaton_;
  std::vector<std::uint64_t> seen_;
  std::uint64_t generation_ = 1;
  /// Those that read a token.
  std::vector<std::uint32_t> waiting_;
  std::vector<std::uint32_t> stepping_;
  std::vector<std::uint32_t> stack_;
};

}  // namespace wordwarp::concord

#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// Thompson's automaton for a query, to be read in one direction.
struct Automaton {
  enum class Direction : std::uint8_t { kForward, kBackward };
  struct State {
    /// `kChoice` goes on to `next` and to `other` at once, and labels prefer `next`.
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

/// Whether the state leads on without reading a token. Only a `LabelledRun` tests a look-ahead.
bool passes(const Plan& plan, const Automaton::State& state, std::uint64_t edge);

/// The states that an automaton is in, between two tokens. Each thread needs its own.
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
  [[nodiscard]] std::size_t width() const { return waiting_.size(); }

 private:
  friend class RunWithEnds;

  const Plan* plan_;
  const Automaton* automaton_;
  std::vector<std::uint64_t> seen_;
  std::uint64_t generation_ = 1;
  /// The current states that read a token.
  std::vector<std::uint32_t> waiting_;
  std::vector<std::uint32_t> stepping_;
  std::vector<std::uint32_t> stack_;
};

/// Reads backwards, and keeps with each state the nearest or the farthest end that led to it. One
/// sweep then finds the match of every start.
class RunWithEnds {
 public:
  RunWithEnds(const Plan& plan, const Automaton& backward)
      : run_(plan, backward), prefers_far_(plan.longest_match) {}

  void clear() { threads_.clear(); }
  /// A match may end just before the token at `edge`.
  void add_end(std::uint64_t edge);
  /// Reads a token. Returns the end of the match that starts there, or 0.
  std::uint64_t step(std::uint64_t position);
  [[nodiscard]] std::size_t width() const { return threads_.size(); }

 private:
  Run run_;
  bool prefers_far_;
  /// Pairs of a state and the end that led to it, with the preferred end first.
  std::deque<std::pair<std::uint32_t, std::uint64_t>> threads_;
};

}  // namespace wordwarp::concord

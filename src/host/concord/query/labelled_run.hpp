#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "concord/query/automaton.hpp"

namespace wordwarp::concord {

/// Follows a query forwards from one start, with its labels, constraint and look-aheads. Where
/// several ways give one match, earlier repeats take as much as they can. Each thread needs its
/// own.
class LabelledRun {
 public:
  /// `count_step` hears of the work that each token took, and may throw.
  LabelledRun(const Plan& plan, const Automaton& forward,
              std::function<void(std::size_t)> count_step);

  /// The match that the plan prefers, with its labels. `scope` is as from `Plan::scope_at`.
  std::optional<Places> match_from(std::uint64_t start, const Document& scope);

 private:
  struct Way {
    std::uint32_t state;
    /// The previous way in the same state, as a place in `ways_` counted from 1; 0 if there is
    /// none.
    std::uint32_t twin = 0;
    LabelOffsets offsets{};
  };

  void enter(Way first, std::uint64_t edge);
  bool is_new(Way& way);
  /// If the token passes the test, this also records the test's labels in `offsets`.
  bool accepts(std::size_t test, std::uint64_t position, LabelOffsets& offsets) const;
  [[nodiscard]] bool has_token_at(std::uint64_t edge) const;

  const Plan* plan_;
  const Automaton* automaton_;
  std::function<void(std::size_t)> count_step_;
  std::size_t longest_;
  std::uint64_t start_ = 0;
  std::uint64_t scope_end_ = 0;
  std::size_t work_ = 0;
  /// The ways that were entered at this edge, the preferred first, and the last of them in each
  /// state.
  std::vector<Way> ways_;
  std::vector<std::uint32_t> last_way_;
  std::vector<Way> stepping_;
  std::vector<Way> stack_;
};

}  // namespace wordwarp::concord

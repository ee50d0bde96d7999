#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "concord/query/automaton.hpp"

namespace wordwarp::concord {

/// Follows a query forwards from one start, with its labels, constraint and look-aheads. Where
/// several ways give one match, earlier repeats take as much as they can. One for each thread.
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
    /// The last way before it in this state, counted from 1.
    std::uint32_t twin = 0;
    LabelOffsets offsets{};
  };

  void enter(Way first, std::uint64_t edge);
  bool is_new(Way& way);
  /// Gives the token its labels too.
  bool accepts(std::size_t test, std::uint64_t position, LabelOffsets& offsets) const;
  [[nodiscard]] bool has_token_at(std::uint64_t edge) const;

  const Plan* plan_;
  const Automaton* automaton_;
  std::function<void(std::size_t)> count_step_;
  std::size_t longest_;
  std::uint64_t start_ = 0;
  std::uint64_t scope_end_ = 0;
  std::size_t work_ = 0;
  /// All that were entered at this edge, the preferred first, and for each state the last of them.
  std::vector<Way> ways_;
  std::vector<std::uint32_t> last_way_;
  std::vector<Way> stepping_;
  std::vector<Way> stack_;
};

}  // namespace wordwarp::concord

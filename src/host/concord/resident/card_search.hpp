#pragma once

#include "concord/query/plan.hpp"
#include "concord/resident/card.hpp"
#include "kernels/corpus/search.hpp"

namespace wordwarp::concord {

/// A query on a card, for the length of a job. `obstacle_on_card` must have found nothing.
class CardSearch {
 public:
  CardSearch(Card& card, const Plan& plan, const Context& context);

  /// The margin that a slab needs for hits that start up to `reach` tokens outside it.
  [[nodiscard]] std::uint32_t margin(std::uint32_t reach = 0) const;
  [[nodiscard]] std::uint32_t longest() const { return program_.longest; }
  [[nodiscard]] const kernels::Stretches& parts() const { return program_.parts; }

  /// It takes `kernels::kBytesToSearch` of the workspace for each token of the slab.
  [[nodiscard]] kernels::Hits find(const kernels::Slab& slab, std::uint32_t reach = 0) const;

 private:
  device::Workspace* space_;
  kernels::Program program_;
};

}  // namespace wordwarp::concord

#pragma once

#include <cstdint>
#include <vector>

#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// The rarest tests of which every match must pass one. A search goes outwards from their tokens.
class Anchors {
 public:
  explicit Anchors(const Plan& plan);

  /// In order.
  [[nodiscard]] const std::vector<std::size_t>& tests() const { return tests_; }
  /// Roughly, from above.
  [[nodiscard]] std::uint64_t occurrences() const { return occurrences_; }
  /// Where they are passed, in order: from the postings, or by a scan if they are very common.
  [[nodiscard]] std::vector<std::uint64_t> find(base::Stretch tokens) const;

 private:
  [[nodiscard]] bool passes(std::uint64_t position) const;
  [[nodiscard]] std::vector<std::uint64_t> find_in_block(std::uint64_t block,
                                                         base::Stretch tokens) const;

  const Plan* plan_;
  std::vector<std::size_t> tests_;
  std::uint64_t occurrences_ = 0;
  bool needs_scan_ = false;
  bool is_decided_by_type_ = true;
  std::vector<std::uint32_t> types_;
};

}  // namespace wordwarp::concord

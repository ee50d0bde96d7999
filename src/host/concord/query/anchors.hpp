#pragma once

#include <cstdint>
#include <vector>

#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// The rarest set of a query's tests such that every match has a token that passes one of them. A
/// search goes outwards from those tokens.
class Anchors {
 public:
  explicit Anchors(const Plan& plan);

  /// The tests' numbers, rising.
  [[nodiscard]] const std::vector<std::size_t>& tests() const { return tests_; }
  /// A rough upper bound on how many tokens pass the tests.
  [[nodiscard]] std::uint64_t occurrences() const { return occurrences_; }
  /// The positions that pass a test, in order. They come from the postings, or from a scan if the
  /// tests accept too many types.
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

#pragma once

#include <string>
#include <string_view>

#include "concord/index/index_data.hpp"
#include "text/near_spelling.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

/// Finds the value whose spelling is nearest to what was typed.
class NearestValue {
 public:
  explicit NearestValue(std::string_view typed) : spelling_(typed) {}

  void consider(std::string_view value);
  /// A clause for a message, such as `, but has "x"`; empty if no value was near.
  [[nodiscard]] std::string clause() const;

 private:
  text::NearSpelling spelling_;
  std::string nearest_;
  std::size_t edits_ = SIZE_MAX;
};

/// Explains why a query has no hits, if it names a value that the index cannot have or nearly has.
void explain_no_hits(const IndexData& index, const Query& query, const Context& context);

}  // namespace wordwarp::concord

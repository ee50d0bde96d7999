#pragma once

#include <algorithm>
#include <cstdint>

#include "base/stretch.hpp"
#include "concord/index/index_data.hpp"
#include "wordwarp/concordance.hpp"

/// The positions that a span takes in on each side of a hit, within its part of the subcorpus.
namespace wordwarp::concord {

inline base::Stretch span_before(const Span& span, std::uint64_t start, const Document& document) {
  const auto back = [&](int count) {
    return start - std::min<std::uint64_t>(std::max(count, 0), start - document.begin);
  };
  return {back(-span.first), back(-span.last - 1)};
}

inline base::Stretch span_after(const Span& span, std::uint64_t end, const Document& document) {
  const auto ahead = [&](int count) { return std::min(end + std::max(count, 0), document.end); };
  return {ahead(span.first - 1), ahead(span.last)};
}

}  // namespace wordwarp::concord

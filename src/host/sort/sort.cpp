#include "sort/sort.hpp"

#include <algorithm>

#include "sort/odd_even.hpp"
#include "sort/packed_sort.hpp"

namespace wordwarp::sort {

Order sort_rows(const KeySource& keys, const Method& method, std::uint64_t limit,
                const Context& context) {
  if (keys.bits().empty() || (!method.gpu && method.algorithm == SortAlgorithm::kRadix)) {
    return packed_sort(keys, limit, context);
  }
  Order order = method.gpu ? sort_on_gpu(keys, method, context) : odd_even_sort(keys, context);
  order.resize(std::min<std::uint64_t>(limit, order.size()));
  return order;
}

}  // namespace wordwarp::sort

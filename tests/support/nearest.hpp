#pragma once

#include <functional>
#include <memory>

#include "vectors/nearest.hpp"

namespace wordwarp::test {

struct SearchShape {
  std::size_t rows;
  std::size_t dim;
  std::size_t queries;
  std::size_t count;
};

/// On random rows, among them zeros, twins and very long ones, against sorting all the cosines.
void expect_exact_search(
    const SearchShape& shape,
    const std::function<std::unique_ptr<vectors::NearestFinder>(const base::Matrix&)>& make_finder);

}  // namespace wordwarp::test

#include "vectors/selftest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/candidate.hpp"
#include "base/random.hpp"
#include "vectors/cosines.hpp"
#include "vectors/nearest.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::vectors {

void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
  try {
    require_cuda_finder();
  } catch (const DeviceError& error) {
    tell(context, Severity::kWarning,
         fmt::format("skipped the search for neighbours: {}", error.what()));
    return;
  }
  constexpr std::size_t kCount = 40;
  base::Matrix rows(700, 21);
  for (std::size_t row = 0, counter = 0; row < rows.rows(); ++row) {
    for (float& value : rows.row(row)) value = base::signed_unit(base::random_bits(1, counter++));
  }
  const base::Matrix queries = unit_rows(rows, std::array<std::size_t, 5>{0, 1, 300, 698, 699});
  const auto expected = make_cpu_finder(rows, context)->find(queries, kCount);
  const auto actual =
      make_cuda_finder(rows, gpu, context, rows.padded().size_bytes())->find(queries, kCount);
  // By the rows' own cosines, so that a near tie may fall either way.
  double difference = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const std::size_t row = base::row_of_candidate(actual[i]);
    const double found = row < rows.rows() ? cosine(queries.row(i / kCount), rows.row(row)) : -1;
    difference = std::max(difference, std::abs(found - base::score_of_candidate(expected[i])));
  }
  sink({"nearest neighbours", difference, 1e-4});
}

}  // namespace wordwarp::vectors

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>

#include "bindings/arrays.hpp"
#include "bindings/runner.hpp"
#include "bindings/tokens.hpp"
#include "vectors/plain_rows.hpp"
#include "vectors/subwords.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::python {
namespace {

using Rows = Given<const float, 2>;
using Row = Given<const float, 1>;

/// Calls `work(begin, end)` for ranges of rows. The calling thread starts at once and helpers join
/// in, since setting up a team of OpenMP threads would take longer than a query.
void share_out(std::size_t rows, std::size_t floats_per_row,
               const std::function<void(std::size_t, std::size_t)>& work) {
  constexpr std::size_t kFloatsPerThread = std::size_t{1} << 20;
  const std::size_t useful = rows * floats_per_row / kFloatsPerThread;
  if (useful < 2) return work(0, rows);
  const std::size_t step = (kFloatsPerThread / 16 / floats_per_row) + 1;
  std::atomic<std::size_t> next = 0;
  const auto take_ranges = [&] {
    for (std::size_t begin = next.fetch_add(step); begin < rows; begin = next.fetch_add(step))
      work(begin, std::min(rows, begin + step));
  };
  const nb::gil_scoped_release let_others_run;
  std::vector<std::future<void>> helpers(std::min<std::size_t>(useful, thread_count(Context())) -
                                         1);
  for (auto& helper : helpers) helper = std::async(std::launch::async, take_ranges);
  take_ranges();
  for (auto& helper : helpers) helper.get();
}

Given<float, 1> cosines(const Rows& rows, const Row& query) {
  const std::size_t dim = rows.shape(1);
  if (query.size() != dim)
    throw UsageError("the vector does not have as many dimensions as the rows");
  std::vector<float> found(rows.shape(0));
  share_out(found.size(), dim, [&](std::size_t begin, std::size_t end) {
    vectors::cosines_with(span_of(rows).subspan(begin * dim, (end - begin) * dim), span_of(query),
                          std::span(found).subspan(begin, end - begin));
  });
  return to_array(std::move(found));
}

double cosine(const Row& a, const Row& b) {
  if (a.size() != b.size()) throw UsageError("the vectors do not have as many dimensions");
  double ab = 0;
  double aa = 0;
  double bb = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double x = a.data()[i];
    const double y = b.data()[i];
    ab += x * y;
    aa += x * x;
    bb += y * y;
  }
  return aa * bb > 0 ? ab / std::sqrt(aa * bb) : 0;
}

/// Replaces each row, which holds a word's own vector, by the mean of that vector and the word's
/// n-grams. If `has_own` is false, the rows hold zeros and only the n-grams are averaged.
void add_ngrams(const nb::list& keys, const Given<float, 2>& rows, const Rows& ngrams,
                SubwordOptions options, bool has_own) {
  const base::WordList words = to_words(keys, kIntegerMark);
  const std::size_t dim = rows.shape(1);
  if (words.size() != rows.shape(0) || ngrams.shape(0) != options.buckets ||
      ngrams.shape(1) != dim || options.buckets == 0)
    throw UsageError("the n-grams' matrix does not fit the vectors");
  share_out(words.size(), 20 * dim, [&](std::size_t begin, std::size_t end) {
    for (std::size_t id = begin; id < end; ++id) {
      const std::span<float> row = span_of(rows).subspan(id * dim, dim);
      const std::vector<std::uint32_t> buckets = vectors::buckets_of(words[id], options);
      for (const std::size_t bucket : buckets) __builtin_prefetch(ngrams.data() + (bucket * dim));
      for (const std::size_t bucket : buckets)
        std::ranges::transform(row, span_of(ngrams).subspan(bucket * dim, dim), row.begin(),
                               std::plus());
      const auto count =
          static_cast<float>(std::max<std::size_t>(buckets.size() + (has_own ? 1 : 0), 1));
      for (float& value : row) value /= count;
    }
  });
}

}  // namespace

void bind_rows(nb::module_& module) {
  module.def("cosines", cosines);
  module.def("cosine", cosine);
  module.def("best_places", [](const Row& scores, std::size_t count) {
    return vectors::best_places(span_of(scores), count);
  });
  module.def("add_ngrams", add_ngrams, nb::arg(), nb::arg().noconvert(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("buckets_of", [](const nb::bytes& word, const SubwordOptions& options) {
    if (options.buckets == 0) throw UsageError("there must be a bucket");
    return vectors::buckets_of({word.c_str(), word.size()}, options);
  });
}

}  // namespace wordwarp::python

#include "stats/selftest.hpp"

#include "concord/selftest.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::stats {

void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
  const Context quiet{context.threads, context.temp_directory, {}, {}, context.is_cancelled};
  const Index index = concord::made_up_index(quiet);
  const auto compare = [&](const std::string& name, int n, ListOptions options) {
    options.limit = 100'000;
    options.placement = {Backend::kCpu};
    const ListRows expected = List::ngrams(index, n, options, quiet).fetch(0, UINT64_MAX);
    options.placement = {Backend::kCuda, {gpu.id}};
    const ListRows actual = List::ngrams(index, n, options, quiet).fetch(0, UINT64_MAX);
    const bool same = actual.labels == expected.labels && actual.values == expected.values;
    sink({name, same && !expected.labels.empty() ? 0.0 : 1.0, 0});
  };
  compare("n-grams", 2, {});
  compare("long n-grams in pieces", 8, {.gpu_memory_bytes = 32 * index.tokens()});
}

}  // namespace wordwarp::stats

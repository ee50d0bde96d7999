#include "stats/selftest.hpp"

#include "concord/selftest.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::stats {

void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
  const Context quiet{context.threads, context.temp_directory, {}, {}, context.is_cancelled};
  const Index index = concord::made_up_index(quiet);
  using Make = std::function<List(const ListOptions&)>;
  const auto compare = [&](const std::string& name, const Make& make, ListOptions options) {
    const auto text_on = [&](const Placement& placement) {
      options.placement = placement;
      const List list = make(options);
      const bool is_fair =
          list.rows() > 0 && (list.backend() == "cpu") == placement.devices.empty();
      std::string text = std::to_string(list.rows_before_limit());
      list.write([&](std::string_view more) { text += more; }, LineFormat::kTsv, quiet);
      return is_fair ? std::optional(text) : std::nullopt;
    };
    const std::optional<std::string> expected = text_on({Backend::kCpu});
    sink({name, expected && text_on({Backend::kCuda, {gpu.id}}) == expected ? 0.0 : 1.0, 0});
  };
  const auto grams = [&](int n) -> Make {
    return [&, n](const ListOptions& options) { return List::ngrams(index, n, options, quiet); };
  };
  const Make collocates = [&](const ListOptions& options) {
    return List::collocates(index, {.cql = R"("w1.*" []{0,2} "w.")"}, {}, options, quiet);
  };
  compare("words", grams(1), {});
  compare("n-grams", grams(2), {.limit = 100'000});
  compare("the commonest n-grams", grams(3), {.limit = 100});
  compare("long n-grams in rounds", grams(8),
          {.limit = 2000, .gpu_memory_bytes = 24 * index.tokens()});
  compare("collocates of a gapped query", collocates, {.sort = "log_likelihood", .limit = 100});
  compare("hits by part",
          [&](const ListOptions& options) {
            return List::dispersion(index, Query{"w1*"}, {20, true}, options, quiet);
          },
          {});
}

}  // namespace wordwarp::stats

#include "concord/selftest.hpp"

#include <unistd.h>

#include <array>

#include "base/token_id.hpp"
#include "concord/indexing/build_index.hpp"
#include "corpus/corpus_data.hpp"
#include "corpus/synthetic.hpp"
#include "io/descriptor.hpp"
#include "wordwarp/concordance.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::concord {

Index made_up_index(const Context& context) {
  const std::uint64_t tokens = emulator_counts() ? 2000 : 1'000'000;
  const Corpus corpus = corpus::make_synthetic(4000, tokens, 1);
  const std::string path = io::temporary_name(io::temporary_folder(context.temp_directory));
  OutputFile file(path);
  for (const std::uint32_t id : corpus.data().ids) {
    file.write(corpus.word(base::word_of(id)));
    file.write(" ");
  }
  file.commit();
  const std::unique_ptr<const char, int (*)(const char*)> remover(path.c_str(), unlink);
  return build_temporary_index(std::array{path, path}, {}, context);
}

void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
  const Context quiet{context.threads, context.temp_directory, {}, {}, context.is_cancelled};
  const Index index = made_up_index(quiet);
  const auto compare = [&](const std::string& name, const std::string& words, Ordering ordering) {
    ordering.placement = {Backend::kCpu};
    const Concordance expected = Concordance::search(index, {words}, ordering, quiet);
    ordering.placement = {Backend::kCuda, {gpu.id}};
    const bool same =
        Concordance::search(index, {words}, ordering, quiet).has_same_lines_as(expected);
    sink({name, same && expected.lines() > 0 ? 0.0 : 1.0, 0});
  };
  compare("concordance, radix", "w1*", {.keys = "R1-R10"});
  compare("concordance of a phrase", "w? *", {.keys = "L1:desc,N"});
  compare("first page of a concordance", "w1*", {.keys = "N,R1-R10", .limit = 100});
  compare("concordance in pieces", "*", {.keys = "R1-R3", .gpu_memory_bytes = 24 * index.tokens()});
  compare("concordance, odd-even", "*",
          {.keys = "R1:freq,L1", .sample = 200, .algorithm = SortAlgorithm::kOddEven});
}

}  // namespace wordwarp::concord

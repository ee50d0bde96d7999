#include "gpu_concord/commands.hpp"
#include "gpu_concord/lines_job.hpp"
#include "gpu_concord/source.hpp"
#include "wordwarp/requests.hpp"

namespace wordwarp::cli {
namespace {

class Kwic final : public Command {
 public:
  explicit Kwic(Process& process)
      : process_(&process), job_(LineFormat::kTsv, request_.ordering, request_.style, process) {}

  void declare(Options& flags) override {
    request_.declare(flags);
    flags.section("Search");
    flags.toggle("--count", count_only_, "Print only the number of hits");
    source_.declare(flags);
    job_.declare(flags);
  }

  void run(const Context& context) override {
    Search& search = request_.search;
    search.check();
    search.note_unused(context);
    source_.complete(context, request_.ordering.locale);
    std::vector<std::string> inputs = source_.inputs();
    inputs.insert(inputs.end(), {search.vectors_file, request_.row.grammar_file});
    job_.prepare(inputs, context);
    const Index index = process_->share(source_.open(context));
    search.load_vectors(context);
    request_.ordering.vectors = search.vectors;
    const Query query = search.resolve(index, context);
    const auto find = [&](const Ordering& ordering, const Context& within) {
      return request_.find(index, query, ordering, within);
    };
    job_.run(find, &index, count_only_, context);
  }

 private:
  Process* process_;
  LinesRequest request_;
  bool count_only_ = false;
  Source source_;
  LinesJob job_;
};

}  // namespace

CommandEntry kwic_command(Process& process) {
  return {"kwic", "Show every occurrence of a word in its context",
          "  gpu_concord --word there --sort R1-R10\n"
          "  gpu_concord --corpus novels/ --word 'as * as' --sort N,R1 --output similes.csv\n"
          "  gpu_concord --index wiki.index --word 'na??o' --count\n"
          "  gpu_concord --corpus news.conllu --query '[lemma=\"go\"] []{0,2} [pos=\"NOUN\"] "
          "within s'\n"
          "  gpu_concord --corpus wiki.txt --vectors wiki.bin --word bank --sort sense\n",
          [&process] { return std::make_unique<Kwic>(process); }, true};
}

}  // namespace wordwarp::cli

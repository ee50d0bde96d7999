#include "concord/sort_spec.hpp"
#include "gpu_concord/commands.hpp"
#include "gpu_concord/lines_job.hpp"
#include "gpu_concord/source.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

class Kwic final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.section("Search");
    flags.text("-w,--word", "TEXT", query_.words,
               "A word or a phrase; * is any letters and ? is one");
    flags.toggle("--case-sensitive", query_.case_sensitive, "Tell The from the");
    flags.toggle("--ignore-accents", query_.ignore_accents, "Find ação by acao");
    flags.integer("--context", job_.style().context, 0, concord::kMaxContext, "Words on each side");
    flags.toggle("--count", count_only_, "Print only the number of hits");
    source_.declare(flags);
    job_.declare(flags);
  }

  void run(const Context& context) override {
    if (query_.words.empty())
      throw UsageError("say what to find with --word; see `gpu_concord --help`");
    source_.complete(context);
    job_.prepare(source_.inputs());
    const Index index = source_.open(context);
    if (count_only_) {
      job_.write_count(Concordance::count(index, query_, context), index, context);
      return;
    }
    const auto search = [&](const Ordering& ordering, const Context& within) {
      return Concordance::search(index, query_, ordering, within);
    };
    job_.run(search, &index, context);
  }

 private:
  Query query_;
  bool count_only_ = false;
  Source source_;
  LinesJob job_{LineFormat::kTsv};
};

}  // namespace

CommandEntry kwic_command() {
  return {"kwic", "Show every occurrence of a word in its context",
          "  gpu_concord --word there --sort R1-R10\n"
          "  gpu_concord --corpus novels/ --word 'as * as' --sort N,R1 --output similes.csv\n"
          "  gpu_concord --index wiki.index --word 'na??o' --count\n",
          make_command<Kwic>};
}

}  // namespace wordwarp::cli

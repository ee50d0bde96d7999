#include <array>

#include "common/flag_groups.hpp"
#include "concord/lines/senses.hpp"
#include "concord/lines/sort_spec.hpp"
#include "gpu_concord/commands.hpp"
#include "gpu_concord/lines_job.hpp"
#include "gpu_concord/query_flags.hpp"
#include "gpu_concord/source.hpp"

namespace wordwarp::cli {
namespace {

class Kwic final : public Command {
 public:
  void declare(Flags& flags) override {
    query_.declare(flags);
    declare_any_layer_flag(flags, query_.query.layer_name, "Where --word and --near look");
    declare_where_flag(flags, query_.query.where);
    flags.text("--with", "WORD", with_, "Keep the hits that have this word within --span");
    declare_span_flag(flags, query_.query.span);
    flags.integer("--context", job_.style().context, 0, concord::kMaxContext, "Words on each side");
    flags.toggle("--count", count_only_, "Print only the number of hits");
    source_.declare(flags);
    job_.declare(flags);
    flags.section("Order");
    flags.integer("--senses", job_.ordering().senses, 1, concord::kMaxSenses,
                  "Groups for --sort sense");
  }

  void run(const Context& context) override {
    query_.check(true);
    source_.complete(context);
    job_.prepare(query_.with_inputs(source_.inputs()));
    const Index index = source_.open(context);
    job_.ordering().vectors = query_.load_vectors(context);
    Query query = query_.resolve(index, job_.ordering().vectors, context);
    if (!with_.empty())
      query.with = cql_for_any_on(query.layer_name, std::array{with_}, query.case_sensitive);
    if (count_only_) {
      job_.write_count(Concordance::count(index, query, context), index, context);
      return;
    }
    const auto search = [&](const Ordering& ordering, const Context& within) {
      return Concordance::search(index, query, ordering, within);
    };
    job_.run(search, &index, context);
  }

 private:
  QueryFlags query_;
  std::string with_;
  bool count_only_ = false;
  Source source_;
  LinesJob job_{LineFormat::kTsv};
};

}  // namespace

CommandEntry kwic_command() {
  return {"kwic", "Show every occurrence of a word in its context",
          "  gpu_concord --word there --sort R1-R10\n"
          "  gpu_concord --corpus novels/ --word 'as * as' --sort N,R1 --output similes.csv\n"
          "  gpu_concord --index wiki.index --word 'na??o' --count\n"
          "  gpu_concord --corpus news.conllu --query '[lemma=\"go\"] []{0,2} [pos=\"NOUN\"] "
          "within s'\n"
          "  gpu_concord --corpus wiki.txt --vectors wiki.bin --word bank --sort sense\n",
          make_command<Kwic>};
}

}  // namespace wordwarp::cli

#include "gpu_concord/commands.hpp"
#include "gpu_concord/lines_job.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

class Sort final : public Command {
 public:
  explicit Sort(Process& process) : job_(LineFormat::kCsv, ordering_, style_, process) {}

  void declare(Options& flags) override {
    flags.texts("file", "LINES", paths_,
                "Comma-, semicolon- or tab-separated; - is standard input");
    flags.section("The file");
    flags.custom(
        "--columns", "L,N,R",
        [this](const std::string& typed) {
          for (const std::string& number : split_at_commas(typed))
            options_.columns.push_back(parse_integer("each of --columns", number, 1, UINT32_MAX));
        },
        "The left, node and right columns, from 1 [found]");
    flags.choice("--header", options_.has_header,
                 {{"auto", std::nullopt}, {"yes", true}, {"no", false}},
                 "Whether the first row names the columns");
    declare_ordering(flags, ordering_);
    job_.declare(flags);
    declare_text(flags, options_.text);
  }

  void run(const Context& context) override {
    if (paths_.size() != 1)
      throw UsageError("name one file, as in `gpu_concord sort lines.csv --sort R1-R10`");
    if (job_.compares() && paths_.front() == "-")
      throw UsageError("--compare reads the lines many times; save them to a file first");
    options_.text.locale = ordering_.locale;
    job_.prepare(paths_, context);
    const auto sort = [&](const Ordering& ordering, const Context& within) {
      return Concordance::sort_file(paths_.front(), options_, ordering, within);
    };
    job_.run(sort, nullptr, false, context);
  }

 private:
  std::vector<std::string> paths_;
  LinesFileOptions options_;
  Ordering ordering_;
  LineStyle style_;
  LinesJob job_;
};

}  // namespace

CommandEntry sort_command(Process& process) {
  return {"sort", "Sort a concordance that another tool exported",
          "  gpu_concord sort lines.csv --sort R1-R10 --output sorted.csv\n"
          "  gpu_concord sort export.tsv --columns 2,3,4 --sort L1:freq --format html\n",
          [&process] { return std::make_unique<Sort>(process); }};
}

}  // namespace wordwarp::cli

#include <fmt/core.h>

#include <filesystem>

#include "common/console.hpp"
#include "gpu_concord/commands.hpp"
#include "gpu_concord/source.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

class MakeIndex final : public Command {
 public:
  void declare(Options& flags) override {
    flags.text("-o,--output", "FILE", output_, "The index");
    flags.text("--append", "INDEX", append_, "In place of --output: add the text to this index");
    source_.declare_corpus(flags);
    declare_placement(flags, source_.options.placement);
  }

  void run(const Context& context) override {
    if (output_.empty() == append_.empty()) {
      throw UsageError(
          "name the index with --output, or else with --append; see `gpu_concord index --help`");
    }
    const Placement& placement = source_.options.placement;
    if (source_.options.text.tagger.empty() &&
        (placement.backend == Backend::kCuda || placement.all_devices ||
         !placement.devices.empty()))
      tell(
          context, Severity::kNote,
          "only a tagger runs on a GPU here; --backend and --devices are ignored without --tagger");
    const Stopwatch watch;
    if (append_.empty()) {
      source_.complete(context);
      OutputFile file(is_first_rank(context) ? output_ : "/dev/null", source_.inputs());
      Index::build(source_.corpus, file, source_.options, context);
      file.commit();
    } else {
      if (source_.corpus.empty()) throw UsageError("name the text to add with --corpus");
      Index::append(source_.corpus, output_ = append_, source_.options, context);
    }
    if (!is_first_rank(context)) return;
    if (std::error_code error; output_ == "-" || !std::filesystem::is_regular_file(output_, error))
      return;
    tell(context, Severity::kInfo,
         fmt::format("wrote {} after {:.2f} s: {}", output_, watch.seconds(),
                     describe(Index::open(output_))));
  }

 private:
  Source source_;
  std::string output_;
  std::string append_;
};

class Verify final : public Command {
 public:
  void declare(Options& flags) override {
    flags.text("--index", "FILE", path_, "The index to check");
  }

  void run(const Context& context) override {
    if (path_.empty()) throw UsageError("name the index with --index");
    const Index index = Index::open(path_);
    index.verify(context);
    print(fmt::format("{} is whole: {}\n", printable(path_), describe(index)));
  }

 private:
  std::string path_;
};

}  // namespace

CommandEntry index_command() {
  return {
      "index", "Make an index that holds the whole text",
      "  gpu_concord index --corpus novels/ --output novels.index\n"
      "  gpu_concord index --corpus more-novels/ --append novels.index\n"
      "  gpu_concord index --corpus wiki.txt.xz --tokenize words+punct --memory 4G -o wiki.index\n",
      make_command<MakeIndex>, true};
}

CommandEntry verify_command() {
  return {"verify", "Check every byte of an index", "  gpu_concord verify --index novels.index\n",
          make_command<Verify>};
}

}  // namespace wordwarp::cli

#include "wordwarp/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "common/file_names.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/word2vec_flags.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

constexpr std::size_t kMostPasses = 10;

class Phrases final : public Command {
 public:
  void declare(Options& flags) override {
    flags.section("Files");
    flags.texts("--corpus", "PATH", corpus_, "Files, folders, archives, or - for standard input");
    flags.text("-o,--output", "FILE", output_,
               "The tokens, a sentence to a line [standard output]");
    flags.text("--save-phrases", "FILE", list_output_, "A table of what was joined");
    declare_phrases(flags, options_);
    flags.section("Phrases");
    flags.integer("--passes", passes_, 1, kMostPasses, "Each can double a phrase's length [1]");
  }

  void run(const Context& context) override {
    if (corpus_.empty())
      throw UsageError("name the text with --corpus; see `gpu_w2v phrases --help`");
    complete_thresholds();
    refuse_compressed_name(output_);
    refuse_shared_outputs({output_, list_output_});
    OutputFile file(output_, corpus_);
    std::optional<OutputFile> list;
    if (!list_output_.empty()) list.emplace(list_output_, corpus_);

    const std::vector<Phrase> phrases = join_phrases(corpus_, file, options_, context);
    file.commit();
    tell(context, Severity::kInfo, "found " + count_of(phrases.size(), "phrase"));
    if (!list) return;
    list->write("phrase\tcount\tscore\tpass\n");
    for (const auto& [text, count, score, pass] : phrases)
      list->write(fmt::format("{}\t{}\t{:.6g}\t{}\n", text, count, score, pass));
    list->commit();
  }

 private:
  /// Repeats the last threshold for the passes that have none.
  void complete_thresholds() {
    std::vector<double>& thresholds = options_.thresholds;
    if (thresholds.size() > (passes_ > 0 ? passes_ : kMostPasses))
      throw UsageError("--threshold has more values than there are --passes");
    if (thresholds.empty()) thresholds.push_back(options_.usual_threshold());
    while (thresholds.size() < passes_) thresholds.push_back(thresholds.back());
  }

  std::vector<std::string> corpus_;
  std::string output_ = "-";
  std::string list_output_;
  std::size_t passes_ = 0;
  PhraseOptions options_;
};

}  // namespace

CommandEntry phrases_command() {
  return {.name = "phrases",
          .summary = "Join words that belong together, such as new_york",
          .examples =
              "  gpu_w2v phrases --corpus news.txt --threshold 200,100 --output phrased.txt\n"
              "  gpu_w2v phrases --corpus books/ --tokenize words --scoring npmi | gpu_w2v "
              "--corpus -\n",
          .make = make_command<Phrases>,
          .translate = from_word2phrase_flags};
}

}  // namespace wordwarp::cli

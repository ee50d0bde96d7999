#include "wordwarp/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <sstream>

#include "base/context.hpp"
#include "base/format.hpp"
#include "common/flag_groups.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/file_names.hpp"
#include "gpu_w2v/word2vec_flags.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

constexpr std::size_t kMostPasses = 10;

class Phrases final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.section("Files");
    flags.texts("--corpus", "PATH", corpus_, "Files, folders, archives, or - for standard input");
    flags.text("-o,--output", "FILE", output_,
               "The tokens, a sentence to a line [standard output]");
    flags.text("--save-phrases", "FILE", list_output_, "A table of what was joined");
    flags.section("Phrases");
    flags.choice("--scoring", options_.score,
                 {{"word2phrase", PhraseScore::kWord2phrase}, {"npmi", PhraseScore::kNpmi}},
                 "How a pair is scored");
    flags.custom(
        "--threshold", "X,X", [this](const std::string& typed) { parse_thresholds(typed); },
        "To pass, in each pass [100, or 0.5 for npmi]");
    flags.integer("--passes", passes_, 1, kMostPasses, "Each can double a phrase's length [1]");
    flags.integer("--min-count", options_.min_count, 0, std::numeric_limits<std::uint64_t>::max(),
                  "Never join rarer words or pairs");
    flags.text("--joiner", "TEXT", options_.joiner, "Between a phrase's words [_]");
    declare_corpus_flags(flags, options_.text);
    declare_layer_flag(flags, options_.layer, "What to join, in annotated text");
    flags.size("--memory", options_.memory_bytes, "For word ids, and again for counting [512M]");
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
    base::tell(context, Severity::kInfo, "found " + base::count_of(phrases.size(), "phrase"));
    if (!list) return;
    list->write("phrase\tcount\tscore\tpass\n");
    for (const auto& [text, count, score, pass] : phrases)
      list->write(fmt::format("{}\t{}\t{:.6g}\t{}\n", text, count, score, pass));
    list->commit();
  }

 private:
  void parse_thresholds(const std::string& typed) {
    std::istringstream items(typed);
    for (std::string item; std::getline(items >> std::ws, item, ',');)
      options_.thresholds.push_back(Flags::parse_real("each of --threshold", item));
  }

  /// The last threshold serves the passes that have none.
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

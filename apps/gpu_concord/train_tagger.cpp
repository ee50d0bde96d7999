#include <fmt/format.h>

#include "gpu_concord/commands.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/tagger.hpp"

namespace wordwarp::cli {
namespace {

class TrainTagger final : public Command {
 public:
  void declare(Options& flags) override {
    flags.texts("--treebank", "FILE", treebanks_, "CoNLL-U, as Universal Dependencies has it");
    flags.text("-o,--output", "FILE", output_, "The tagger");
    flags
        .text("--language", "NAME", language_,
              "In place of both: fetch its treebank, and keep the tagger under that name")
        .choices = Tagger::languages();
    declare_tagger_training(flags, options_);
  }

  void run(const Context& context) override {
    if (language_.empty() && (treebanks_.empty() || output_.empty()))
      throw UsageError(
          "give --language, or else --treebank and --output; see `gpu_concord train-tagger "
          "--help`");
    const Stopwatch watch;
    std::vector<std::string> inputs = treebanks_;
    inputs.push_back(options_.vectors_file);
    std::optional<OutputFile> file;
    if (!output_.empty()) file.emplace(output_, inputs);
    const std::string installed =
        language_.empty() ? "" : Tagger::install(language_, treebanks_, options_, context);
    const Tagger tagger = installed.empty() ? Tagger::train(treebanks_, options_, context)
                                            : Tagger::load(installed, context);
    if (file) {
      tagger.save(*file);
      file->commit();
    }
    tell(context, Severity::kInfo,
         fmt::format("wrote {} after {:.0f} s, from {}; use it with --tagger {}",
                     file ? output_ : installed, watch.seconds(), tagger.source(),
                     file ? output_ : language_));
  }

 private:
  std::vector<std::string> treebanks_;
  std::string output_;
  std::string language_;
  TaggerOptions options_;
};

}  // namespace

CommandEntry train_tagger_command() {
  return {"train-tagger", "Learn words, tags and lemmas from a treebank",
          "  gpu_concord train-tagger --language english\n"
          "  gpu_concord train-tagger --treebank fi_tdt-ud-train.conllu --output finnish.tagger\n",
          make_command<TrainTagger>};
}

}  // namespace wordwarp::cli

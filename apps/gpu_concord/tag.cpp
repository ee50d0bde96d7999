#include <fmt/format.h>
#include <xxhash.h>

#include "common/console.hpp"
#include "common/file_names.hpp"
#include "common/json.hpp"
#include "gpu_concord/commands.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/index.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

std::string row_of(std::string_view input, const TagScores& scores) {
  const auto cell = [](const std::optional<double>& share) {
    return share ? fmt::format("{:.2f}", 100 * *share) : "";
  };
  return fmt::format("{}\t{}\t{}\t{}\t{}\n", input, cell(scores.words), cell(scores.upos),
                     cell(scores.xpos), cell(scores.lemmas));
}

Json json_of(const TagScores& scores) {
  return {{"words", scores.words},
          {"upos", scores.upos},
          {"xpos", or_null(scores.xpos)},
          {"lemmas", or_null(scores.lemmas)}};
}

class Tag final : public Command {
 public:
  void declare(Options& flags) override {
    flags_ = &flags;
    flags.texts("--corpus", "PATH", corpus_, "Files, folders, archives, or - for standard input");
    flags.texts("files", "PATH", bare_paths_, "The same");
    flags.toggle("--evaluate", evaluates_, "Score the tagger on a treebank, in percent");
    flags.text("-o,--output", "FILE", output_, "[standard output]");
    flags.text("--report", "FILE", report_, "Write settings, times and scores as JSON");
    declare_documents(flags, text_);
    declare_placement(flags, placement_);
    flags.toggle("--compare", compares_,
                 "Time the CPU and a GPU, which must agree; the text goes to --output");
  }

  void run(const Context& context) override {
    check(context);
    std::vector<std::string> inputs = corpus_;
    inputs.push_back(text_.tagger);
    OutputFile file(output_, inputs);
    if (lies_inside(output_, corpus_))
      tell(context, Severity::kWarning,
           output_ + " lies inside the corpus, and later runs will read it too; move it out");
    std::optional<OutputFile> report_file;
    if (!report_.empty()) report_file.emplace(report_, inputs);

    const Stopwatch watch;
    const Tagger tagger = Tagger::load(text_.tagger, context);
    Json report{{"settings", settings_of(*flags_)}, {"method", describe_tagging(tagger.source())}};
    report.update(evaluates_ ? evaluate(tagger, file, context) : write(tagger, file, context));
    file.commit();
    report["seconds"] = {{"total", watch.seconds()}};
    if (!report_file) return;
    add_process_facts(report);
    report_file->write(to_text(report));
    report_file->commit();
  }

 private:
  void check(const Context& context) {
    corpus_.insert(corpus_.end(), bare_paths_.begin(), bare_paths_.end());
    if (text_.tagger.empty())
      throw UsageError("name a tagger with --tagger; `gpu_concord train-tagger` makes one");
    if (corpus_.empty()) throw UsageError("name the text with --corpus");
    if (compares_ && (evaluates_ || placement_.backend == Backend::kCpu))
      throw UsageError(
          "--compare tags text on both back ends; leave out --evaluate and --backend cpu");
    if (compares_ && std::ranges::count(corpus_, "-") > 0)
      throw UsageError("--compare reads the text twice; save it to a file first");
    for (const char* name : {"tokenize", "hyphens", "lowercase", "digits", "locale"}) {
      if (flags_->is_given(name))
        tell(context, Severity::kNote,
             fmt::format("--{} is ignored, as the tagger cuts the text and keeps its spelling",
                         name));
    }
    if (output_.empty()) output_ = compares_ ? "/dev/null" : "-";
    refuse_shared_outputs({output_, report_, compares_ ? "-" : ""});
    refuse_foreign_name(output_, {".csv", ".json", ".xml"}, "name it .conllu");
  }

  Json evaluate(const Tagger& tagger, OutputFile& file, const Context& context) const {
    const TaggerScores scores = tagger.evaluate(corpus_, placement_, context);
    file.write("input\twords\tupos\txpos\tlemmas\n" + row_of("tokens", scores.on_tokens) +
               row_of("text", scores.on_text));
    tell(context, Severity::kInfo,
         fmt::format("F1 on {}: from the treebank's tokens, and from each sentence's raw text",
                     count_of(scores.words, "word")));
    return {{"backend", scores.backend},
            {"tokens", scores.words},
            {"on_tokens", json_of(scores.on_tokens)},
            {"on_text", json_of(scores.on_text)}};
  }

  Json write(const Tagger& tagger, OutputFile& file, const Context& context) const {
    std::uint64_t digest = 0;
    const auto add_to_digest = [&](std::string_view text) {
      if (compares_) digest = XXH3_64bits_withSeed(text.data(), text.size(), digest);
    };
    Stopwatch watch;
    const TaggedText done = tagger.write_conllu(
        corpus_, text_,
        [&](std::string_view text) {
          add_to_digest(text);
          file.write(text);
        },
        compares_ ? Placement{Backend::kCpu} : placement_, context);
    const double seconds = watch.lap();
    tell(context, Severity::kInfo,
         fmt::format("{} in {} after {:.2f} s; {}", count_of(done.tokens, "token"),
                     count_of(done.sentences, "sentence"), seconds,
                     describe_tagging(tagger.source())));
    Json report{{"backend", done.backend}, {"tokens", done.tokens}, {"sentences", done.sentences}};
    if (!compares_) return report;
    print(fmt::format("cpu: {:.3f} s\n", seconds));
    if (const auto obstacle = why_no_gpu(placement_)) {
      print("no GPU times: " + *obstacle + "\n");
      return report;
    }
    const std::uint64_t on_cpu = std::exchange(digest, 0);
    Placement on_gpu = placement_;
    on_gpu.backend = Backend::kCuda;
    const std::string backend =
        tagger.write_conllu(corpus_, text_, add_to_digest, on_gpu, context).backend;
    report["compare"] = {{"cpu", seconds}, {"cold", watch.seconds()}};
    if (digest != on_cpu)
      throw Error(
          "the GPU's tags differ from the CPU's; run `gpu_concord selftest` and report its output");
    print(fmt::format("{}: {:.3f} s, with its start\nthe tags are the same\n", backend,
                      watch.seconds()));
    return report;
  }

  const Options* flags_ = nullptr;
  std::vector<std::string> corpus_;
  std::vector<std::string> bare_paths_;
  std::string output_;
  std::string report_;
  TextOptions text_ = IndexOptions().text;
  Placement placement_;
  bool evaluates_ = false;
  bool compares_ = false;
};

}  // namespace

CommandEntry tag_command() {
  return {"tag", "Write text as CoNLL-U with lemmas and tags, or score a tagger",
          "  gpu_concord tag --tagger english --corpus novels/ --output novels.conllu\n"
          "  gpu_concord tag --tagger english --evaluate --corpus en_ewt-ud-dev.conllu\n",
          make_command<Tag>};
}

}  // namespace wordwarp::cli

#include <fmt/core.h>

#include <limits>
#include <optional>

#include "base/format.hpp"
#include "common/console.hpp"
#include "common/json.hpp"
#include "gpu_w2v/commands.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/evaluate.hpp"

namespace wordwarp::cli {
namespace {

double coverage(std::size_t used, std::size_t skipped) {
  return used == 0 ? 0 : static_cast<double>(used) / static_cast<double>(used + skipped);
}

Json to_json(const AnalogyTally& tally) {
  return {{"accuracy", or_null(tally.accuracy())},
          {"coverage", coverage(tally.answered, tally.skipped)},
          {"correct", tally.correct},
          {"answered", tally.answered},
          {"skipped", tally.skipped}};
}

Json to_json(const AnalogyScore& score) {
  Json json = to_json(score.total);
  for (const AnalogyTally& section : score.sections) {
    Json entry{{"name", section.section}};
    entry.update(to_json(section));
    json["sections"].push_back(entry);
  }
  return json;
}

Json to_json(const SimilarityScore& score) {
  return {{"spearman", or_null(score.spearman)},
          {"coverage", coverage(score.scored, score.skipped)},
          {"scored", score.scored},
          {"skipped", score.skipped}};
}

std::string table_row(std::string_view name, std::optional<double> score, std::size_t used,
                      std::size_t skipped) {
  return fmt::format("{:<32}{:>8}{:>10}{:>10}\n", text::printable(name),
                     score ? fmt::format("{:.4f}", *score) : "-", base::format_count(used),
                     base::format_count(skipped));
}

std::string table_row(std::string_view name, const AnalogyTally& tally) {
  return table_row(name, tally.accuracy(), tally.answered, tally.skipped);
}

class Eval final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.section("Evaluation");
    flags.text("--vectors", "FILE", vectors_, "In word2vec's binary or text format");
    flags.text("--analogies", "FILE", analogies_, "Lines such as `man king woman queen`");
    flags.text("--similarity", "FILE", similarity_, "Lines such as `tiger cat 7.35`");
    flags.integer("--most-frequent", options_.most_frequent, 1,
                  std::numeric_limits<std::uint32_t>::max(), "Use only this many words");
    flags.text("--encoding", "NAME", options_.encoding, "Of the test files [detected]");
    flags.choice("--format", as_json_, {{"text", false}, {"json", true}}, "For people or programs");
  }

  void run(const Context& context) override {
    if (vectors_.empty() || (analogies_.empty() && similarity_.empty())) {
      throw UsageError(
          "give --vectors, and --analogies or --similarity; see `gpu_w2v eval --help`");
    }
    const Vectors vectors = Vectors::load(vectors_, context);
    Json json;
    std::string table =
        fmt::format("{:<32}{:>8}{:>10}{:>10}\n", "test", "score", "used", "skipped");
    if (!analogies_.empty()) {
      const AnalogyScore score = score_analogies(vectors, analogies_, options_, context);
      json["analogies"] = to_json(score);
      table += table_row("analogies (accuracy)", score.total);
      for (const AnalogyTally& section : score.sections) {
        if (!section.section.empty()) table += table_row("  " + section.section, section);
      }
    }
    if (!similarity_.empty()) {
      const SimilarityScore score = score_similarity(vectors, similarity_, options_, context);
      json["similarity"] = to_json(score);
      table += table_row("similarity (Spearman)", score.spearman, score.scored, score.skipped);
    }
    print(as_json_ ? to_text(json) : table);
  }

 private:
  std::string vectors_;
  std::string analogies_;
  std::string similarity_;
  EvaluationOptions options_;
  bool as_json_ = false;
};

}  // namespace

CommandEntry eval_command() {
  return {"eval", "Score vectors on analogies and rated word pairs",
          "  gpu_w2v eval --vectors text8.bin --analogies questions-words.txt\n"
          "  gpu_w2v eval --vectors text8.bin --similarity wordsim353.tsv --format json\n",
          make_command<Eval>};
}

}  // namespace wordwarp::cli

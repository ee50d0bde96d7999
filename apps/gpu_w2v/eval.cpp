#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "common/console.hpp"
#include "common/json.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/evaluate.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

/// A line of the table.
struct Result {
  std::string test;
  std::optional<double> score;
  std::size_t used;
  std::size_t skipped;

  [[nodiscard]] double coverage() const {
    return used == 0 ? 0 : static_cast<double>(used) / static_cast<double>(used + skipped);
  }
  [[nodiscard]] std::string score_text() const {
    return score ? fmt::format("{:.4f}", *score) : "-";
  }
};

/// One file's scores, for people and for programs.
struct Scores {
  std::vector<Result> results;
  Json json;

  Json add(std::string test, const AnalogyTally& tally) {
    results.push_back({std::move(test), tally.accuracy(), tally.answered, tally.skipped});
    return {{"accuracy", or_null(tally.accuracy())},
            {"coverage", results.back().coverage()},
            {"correct", tally.correct},
            {"answered", tally.answered},
            {"skipped", tally.skipped}};
  }

  void add(const AnalogyScore& score) {
    json["analogies"] = add("analogies (accuracy)", score.total);
    for (const AnalogyTally& section : score.sections) {
      Json entry{{"name", section.section}};
      entry.update(add("  " + printable(section.section), section));
      json["analogies"]["sections"].push_back(entry);
      if (section.section.empty()) results.pop_back();
    }
  }

  void add(const SimilarityScore& score) {
    results.push_back({"similarity (Spearman)", score.spearman, score.scored, score.skipped});
    json["similarity"] = {{"spearman", or_null(score.spearman)},
                          {"coverage", results.back().coverage()},
                          {"scored", score.scored},
                          {"skipped", score.skipped}};
  }

  void add(const SentenceScore& score) {
    results.push_back({"ASSIN (Pearson)", score.pearson, score.known_tokens, score.unknown_tokens});
    results.push_back({"ASSIN (MSE)", score.mse, score.known_tokens, score.unknown_tokens});
    json["assin"] = {{"pearson", or_null(score.pearson)},
                     {"mse", score.mse},
                     {"coverage", results.back().coverage()},
                     {"pairs", score.pairs},
                     {"empty_pairs", score.empty_pairs}};
  }
};

std::string table_of(const Scores& scores) {
  constexpr auto kRow = "{:<32}{:>8}{:>10}{:>10}{:>10}\n";
  std::string table = fmt::format(kRow, "test", "score", "coverage", "used", "skipped");
  for (const Result& result : scores.results) {
    table += fmt::format(kRow, result.test, result.score_text(),
                         fmt::format("{:.1f}%", 100 * result.coverage()), format_count(result.used),
                         format_count(result.skipped));
  }
  return table;
}

std::string comparison_of(std::span<const std::string> paths, std::span<const Scores> all) {
  std::vector<std::string> lines{fmt::format("{:<32}", "score (coverage)")};
  for (const Result& result : all[0].results) lines.push_back(fmt::format("{:<32}", result.test));
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::size_t width = std::max<std::size_t>(paths[i].size(), 15) + 2;
    lines[0] += fmt::format("{:>{}}", printable(paths[i]), width);
    for (std::size_t row = 0; row < all[i].results.size(); ++row) {
      const Result& result = all[i].results[row];
      lines.at(row + 1) += fmt::format(
          "{:>{}}", fmt::format("{} ({:3.0f}%)", result.score_text(), 100 * result.coverage()),
          width);
    }
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

class Eval final : public Command {
 public:
  void declare(Options& flags) override {
    flags.section("Vectors");
    flags.texts("--vectors", "FILE", paths_, "Several are compared in one table");
    declare_load_flags(flags, loading_);
    flags.section("Evaluation");
    flags.text("--analogies", "FILE", analogies_, "Lines such as `man king woman queen`");
    flags.text("--similarity", "FILE", similarity_, "Lines such as `tiger cat 7.35`");
    flags.texts("--assin", "TRAIN TEST", assin_, "Rated pairs of sentences, in ASSIN's XML");
    declare_rule_flag(flags, options_.rule);
    flags.integer("--most-frequent", options_.most_frequent, 1,
                  std::numeric_limits<std::uint32_t>::max(), "Use only this many words");
    flags.choice("--format", as_json_, {{"text", false}, {"json", true}}, "For people or programs");
    declare_text(flags, options_.sentences);
  }

  void run(const Context& context) override {
    if (paths_.empty() || (analogies_.empty() && similarity_.empty() && assin_.empty()))
      throw UsageError(
          "give --vectors, and --analogies, --similarity or --assin; see `gpu_w2v eval --help`");
    if (!assin_.empty() && assin_.size() != 2)
      throw UsageError("--assin takes two files: the training pairs, then the test pairs");
    options_.encoding = options_.sentences.encoding;
    std::vector<Scores> all;
    Json files = Json::array();
    for (const std::string& path : paths_) {
      all.push_back(score(Vectors::load(path, loading_, context), context));
      files.push_back({{"vectors", path}});
      files.back().update(all.back().json);
    }
    if (all.size() == 1) {
      print(as_json_ ? to_text(all[0].json) : table_of(all[0]));
    } else {
      print(as_json_ ? to_text(files) : comparison_of(paths_, all));
    }
  }

 private:
  [[nodiscard]] Scores score(const Vectors& vectors, const Context& context) const {
    Scores scores;
    if (!analogies_.empty()) scores.add(score_analogies(vectors, analogies_, options_, context));
    if (!similarity_.empty()) scores.add(score_similarity(vectors, similarity_, options_, context));
    if (!assin_.empty()) scores.add(score_assin(vectors, assin_[0], assin_[1], options_, context));
    return scores;
  }

  std::vector<std::string> paths_;
  LoadOptions loading_;
  std::string analogies_;
  std::string similarity_;
  std::vector<std::string> assin_;
  EvaluationOptions options_;
  bool as_json_ = false;
};

}  // namespace

CommandEntry eval_command() {
  return {"eval", "Score vectors on analogies and on rated words and sentences",
          "  gpu_w2v eval --vectors text8.bin --analogies questions-words.txt\n"
          "  gpu_w2v eval --vectors a.bin b.vec --similarity wordsim353.tsv\n"
          "  gpu_w2v eval --vectors ptbr.bin --assin assin-ptbr-train.xml assin-ptbr-test.xml\n",
          make_command<Eval>};
}

}  // namespace wordwarp::cli

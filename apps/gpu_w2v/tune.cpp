#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/console.hpp"
#include "common/json.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/train_request.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/evaluate.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/tune.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

constexpr auto kOwnSection = "Tuning";

std::string for_shell(const std::string& word) {
  constexpr std::string_view kSafe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./,:=";
  if (!word.empty() && word.find_first_not_of(kSafe) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + "'";
}

Json setting_json(const Tuning::Setting& setting) {
  Json json;
  for (const auto& [name, value] : setting)
    json[name] = Json::accept(value) ? Json::parse(value) : Json(value);
  return json;
}

bool is_on_cpu(const Tuning::Setting& setting) { return setting_json(setting)["backend"] == "cpu"; }

class Tune final : public Command {
 public:
  void declare(Options& flags) override {
    flags_ = &flags;
    flags.section(kOwnSection);
    flags.texts("--lock", "NAME=VALUE", options_.locks, "Fix a parameter, as giving its flag does");
    flags.custom(
        "--search", "dim,window,negative",
        [this](const std::string& typed) {
          std::ranges::move(split_at_commas(typed), std::back_inserter(options_.searched));
        },
        "Vary these too, for one of the next two");
    flags.real("--time-budget", options_.seconds,
               "The largest model that trains in so many seconds");
    flags.real("--keep-score", options_.least_score,
               "The fastest that scores this on one of the next two");
    flags.text("--analogies", "FILE", analogies_, "Scored by accuracy");
    flags.text("--similarity", "FILE", similarity_, "Scored by Spearman's rho");
    flags.texts("--reports", "PATH", options_.reports, "Learn from these of past runs too");
    flags.integer("--trials", options_.trials, 1, 10'000,
                  "To start with [seven for each setting, up to 120]");
    flags.real("--trial-seconds", options_.trial_seconds, "How long each is timed [0.25]");
    flags.real("--check-seconds", options_.check_seconds, "How long the chosen run is timed [10]");
    request_.declare(flags);
  }

  void run(const Context& context) override {
    const Stopwatch watch;
    check_own_flags();
    request_.complete(context);
    if (!request_.dry_run) check(request_.training);
    for (const Option& option : flags_->all()) {
      if (option.given) options_.kept.push_back(option.name);
    }
    options_.score = [&](const Vectors& vectors) { return score(vectors, context); };
    check(options_, request_.training, context);
    if (request_.dry_run) return;
    std::vector<std::string> inputs = request_.corpus;
    inputs.insert(inputs.end(), {analogies_, similarity_, request_.update});
    std::optional<OutputFile> report;
    if (!request_.report.empty()) report.emplace(request_.report, inputs);

    const Corpus corpus = Corpus::read(request_.corpus, request_.reading, context);
    const double read_seconds = watch.seconds();
    request_.settle_effort(corpus, context);
    const Tuning advice = tune(corpus, request_.training, options_, context);
    const std::string command = command_for(advice.setting);
    print(command + "\n" + remarks_on(advice, read_seconds));
    if (!report) return;
    report->write(report_json(advice, command, corpus, watch.seconds()));
    report->commit();
  }

 private:
  void check_own_flags() const {
    if ((analogies_.empty() ? 0 : 1) + (similarity_.empty() ? 0 : 1) !=
        (options_.least_score ? 1 : 0))
      throw UsageError("--keep-score goes with either --analogies or --similarity");
    if (request_.compare || request_.count_only)
      throw UsageError("tune takes neither --compare nor --count-only");
  }

  [[nodiscard]] double score(const Vectors& vectors, const Context& context) const {
    const std::optional<double> value =
        analogies_.empty() ? score_similarity(vectors, similarity_, {}, context).spearman
                           : score_analogies(vectors, analogies_, {}, context).total.accuracy();
    if (!value)
      throw InputError(analogies_ + similarity_ +
                       " has too few words of this corpus to give a score");
    return *value;
  }

  [[nodiscard]] std::string command_for(const Tuning::Setting& setting) const {
    std::set<std::string> dropped{"report", "quiet"};
    std::string chosen;
    for (const auto& [name, value] : setting) {
      dropped.insert(name);
      chosen += fmt::format(" --{} {}", name, value);
    }
    if (is_on_cpu(setting)) dropped.insert("devices");
    std::string command = "gpu_w2v";
    for (const Option& option : flags_->all()) {
      if (!option.given || option.section == kOwnSection || dropped.contains(option.name)) continue;
      for (const std::string& value : *option.given) {
        if (option.kind != Option::Kind::kSwitch) {
          command += " --" + option.name + (value.starts_with('-') ? "=" : " ") + for_shell(value);
        } else if (value == "on") {
          command += " --" + option.name;
        }
      }
    }
    return command + chosen;
  }

  /// The remarks are shell comments, so that the whole output can be run as a script.
  static std::string remarks_on(const Tuning& advice, double read_seconds) {
    std::string text = fmt::format(
        "# predicted: {:.3g} s of training, after {:.2g} s of reading\n# measured:  {:.3g} s",
        advice.predicted_seconds, read_seconds, advice.measured_seconds);
    if (advice.measured_share < 1)
      text +=
          fmt::format(", projected from the first {:.2g}% of the run", 100 * advice.measured_share);
    if (advice.score) text += fmt::format(", with a score of {:.3f}", *advice.score);
    text += fmt::format("\n# from {} and {}\n", count_of(advice.trials, "trial"),
                        count_of(advice.timings.size() - advice.trials, "past run"));
    if (!advice.mlp_error) return text;
    return text + fmt::format(
                      "# median error on unseen settings: {:.1f}% by the MLP, {:.1f}% by a "
                      "log-linear fit\n",
                      100 * *advice.mlp_error, 100 * advice.log_linear_error.value_or(0));
  }

  static std::string report_json(const Tuning& advice, const std::string& command,
                                 const Corpus& corpus, double seconds) {
    Json timings = Json::array();
    for (const Tuning::Timing& timing : advice.timings) {
      timings.push_back(setting_json(timing.setting));
      timings.back()["words_per_second"] = timing.words_per_second;
    }
    Json report{
        {"command", command},
        {"settings", setting_json(advice.setting)},
        {"backend", is_on_cpu(advice.setting) ? "cpu" : gpu_backend_name()},
        {"tokens", corpus.tokens()},
        {"vocabulary", corpus.vocabulary_size()},
        {"seconds",
         {{"predicted", advice.predicted_seconds},
          {"measured", advice.measured_seconds},
          {"total", seconds}}},
        {"measured_share", advice.measured_share},
        {"score", or_null(advice.score)},
        {"median_error",
         {{"mlp", or_null(advice.mlp_error)}, {"log_linear", or_null(advice.log_linear_error)}}},
        {"trials", advice.trials},
        {"timings", timings}};
    add_process_facts(report);
    return to_text(report);
  }

  Options* flags_ = nullptr;
  TrainRequest request_;
  TuneOptions options_;
  std::string analogies_;
  std::string similarity_;
};

}  // namespace

CommandEntry tune_command() {
  return {"tune", "Find the fastest settings for this corpus and machine",
          "  gpu_w2v tune --corpus text8 --lock negative=15\n"
          "  gpu_w2v tune --corpus text8 --search dim,window,negative --time-budget 60\n"
          "  gpu_w2v tune --corpus text8 --search dim,window --keep-score 0.3 --analogies "
          "questions.txt\n",
          make_command<Tune>};
}

}  // namespace wordwarp::cli

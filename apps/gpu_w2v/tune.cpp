#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/context.hpp"
#include "base/format.hpp"
#include "base/stopwatch.hpp"
#include "common/console.hpp"
#include "common/json.hpp"
#include "device/choose.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/train_request.hpp"
#include "text/documents/lines.hpp"
#include "tune/tuner.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/evaluate.hpp"

namespace wordwarp::cli {
namespace {

using tuning::Parameter;

constexpr std::string_view kOwnFlags =
    " --lock --search --time-budget --keep-score --analogies --similarity --reports --trials "
    "--trial-seconds --check-seconds --report --quiet ";

std::string for_shell(const std::string& word) {
  constexpr std::string_view kSafe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./,:=";
  if (!word.empty() && word.find_first_not_of(kSafe) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + "'";
}

Parameter parameter_named(const std::string& name) {
  for (const auto& [known, parameter] : tuning::parameter_names()) {
    if (known == name) return parameter;
  }
  throw UsageError(fmt::format(
      "\"{}\" is none of threads, batching, kernel, backend, dim, window and negative", name));
}

Json setting_json(const tuning::Setting& setting) {
  Json json;
  for (const auto& [name, parameter] : tuning::parameter_names()) {
    const std::string value = tuning::spell(parameter, setting[parameter]);
    json[name] =
        value == std::to_string(setting[parameter]) ? Json(setting[parameter]) : Json(value);
  }
  return json;
}

class Tune final : public Command {
 public:
  void declare(Flags& flags) override {
    flags_ = &flags;
    flags.section("Tuning");
    flags.texts("--lock", "NAME=VALUE", locks_, "Fix a parameter, as giving its flag does");
    flags.custom(
        "--search", "dim,window,negative",
        [this](const std::string& typed) {
          for (const auto name : std::views::split(typed, ','))
            searched_.insert(parameter_named(std::string(name.begin(), name.end())));
        },
        "Vary these too, for one of the next two");
    flags.real("--time-budget", goal_.seconds, "The largest model that trains in so many seconds");
    flags.real("--keep-score", goal_.least_score,
               "The fastest that scores this on one of the next two");
    flags.text("--analogies", "FILE", analogies_, "Scored by accuracy");
    flags.text("--similarity", "FILE", similarity_, "Scored by Spearman's rho");
    flags.texts("--reports", "PATH", reports_, "Learn from these of past runs too");
    flags.integer("--trials", effort_.trials, 1, 10'000,
                  "To start with [seven for each setting, up to 120]");
    flags.real("--trial-seconds", effort_.trial_seconds, "How long each is timed [0.25]");
    flags.real("--check-seconds", effort_.check_seconds, "How long the chosen run is timed [10]");
    request_.declare(flags);
  }

  void run(const Context& context) override {
    const base::Stopwatch watch;
    check_goal();
    request_.complete(context);
    if (!request_.dry_run) check(request_.training);
    tuning::Space space = make_space(trial_options(), context);
    // Which of them count depends on the subsampling, but a wrong file must fail before the work.
    tuning::read_past_runs(reports_, trial_options(), {});
    if (request_.dry_run) return;
    std::vector<std::string> inputs = request_.corpus;
    inputs.insert(inputs.end(), {analogies_, similarity_, request_.update});
    std::optional<OutputFile> report;
    if (!request_.report.empty()) report.emplace(request_.report, inputs);

    const Corpus corpus = Corpus::read(request_.corpus, request_.reading, context);
    const double read_seconds = watch.seconds();
    request_.settle_effort(corpus, context);
    space = make_space(trial_options(), context);
    const std::vector<tuning::Timing> past =
        tuning::read_past_runs(reports_, trial_options(), context);
    goal_.score = [&](const Vectors& vectors) { return score(vectors, context); };
    const tuning::Advice advice = tuning::tune(corpus, space, goal_, effort_, past, context);
    const std::string command = command_for(advice.setting);
    print(command + "\n" + remarks_on(advice, read_seconds));
    if (!report) return;
    report->write(report_json(advice, command, corpus, watch.seconds()));
    report->commit();
  }

 private:
  [[nodiscard]] TrainOptions trial_options() const {
    TrainOptions options = request_.training;
    options.checkpoint.clear();
    options.resume = false;
    return options;
  }

  void check_goal() const {
    const bool resizes = !searched_.empty() && *searched_.rbegin() >= tuning::kDim;
    if (resizes != (goal_.seconds || goal_.least_score) || (goal_.seconds && goal_.least_score)) {
      throw UsageError(
          "--search dim,window,negative goes with either --time-budget or --keep-score, since the "
          "fastest model is just the smallest");
    }
    if ((analogies_.empty() ? 0 : 1) + (similarity_.empty() ? 0 : 1) != (goal_.least_score ? 1 : 0))
      throw UsageError("--keep-score goes with either --analogies or --similarity");
    for (const double seconds :
         {goal_.seconds.value_or(1), effort_.trial_seconds, effort_.check_seconds}) {
      if (!(seconds > 0 && seconds < 1e9)) throw UsageError("a time must be above 0 seconds");
    }
    if (request_.compare || request_.count_only)
      throw UsageError("tune takes neither --compare nor --count-only");
  }

  [[nodiscard]] tuning::Space make_space(const TrainOptions& options,
                                         const Context& context) const {
    const bool has_gpu =
        options.placement.backend != Backend::kCpu && !device::why_no_gpu(options.placement);
    tuning::Space space(options, base::thread_count(context), has_gpu);
    const auto given = flags_->given();
    for (const auto& [name, parameter] : tuning::parameter_names()) {
      const bool is_given =
          std::ranges::count(given | std::views::keys, "--" + name) > 0 &&
          (parameter != tuning::kBackend || options.placement.backend != Backend::kAuto);
      if (!searched_.contains(parameter)) {
        if (is_given) space.lock(parameter, space.given()[parameter]);
      } else if (parameter >= tuning::kDim) {
        space.widen(parameter);
      }
    }
    for (const std::string& lock : locks_) {
      const std::size_t sign = lock.find('=');
      if (sign == std::string::npos)
        throw UsageError("--lock takes such as negative=15, not " + lock);
      const Parameter parameter = parameter_named(lock.substr(0, sign));
      space.lock(parameter, tuning::parse_value(parameter, lock.substr(sign + 1)));
    }
    check(space.options_for(space.sample(1)[0]));
    return space;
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

  [[nodiscard]] std::string command_for(const tuning::Setting& setting) const {
    std::string dropped(kOwnFlags);
    std::string chosen;
    for (const auto& [name, parameter] : tuning::parameter_names()) {
      dropped += "--" + name + " ";
      chosen += fmt::format(" --{} {}", name, tuning::spell(parameter, setting[parameter]));
    }
    if (setting[tuning::kBackend] == static_cast<int>(Backend::kCpu)) dropped += "--devices ";
    std::string command = "gpu_w2v";
    for (const auto& [flag, values] : flags_->given()) {
      if (text::is_among(flag, dropped)) continue;
      if (values.empty()) command += " " + flag;
      for (const std::string& value : values)
        command += " " + flag + (value.starts_with('-') ? "=" : " ") + for_shell(value);
    }
    return command + chosen;
  }

  /// As comments, so that all of the output is a script.
  static std::string remarks_on(const tuning::Advice& advice, double read_seconds) {
    std::string text = fmt::format(
        "# predicted: {:.3g} s of training, after {:.2g} s of reading\n# measured:  {:.3g} s",
        advice.predicted_seconds, read_seconds, advice.measured.seconds);
    if (advice.measured.share < 1)
      text +=
          fmt::format(", projected from the first {:.2g}% of the run", 100 * advice.measured.share);
    if (advice.score) text += fmt::format(", with a score of {:.3f}", *advice.score);
    text += fmt::format("\n# from {} and {}\n", base::count_of(advice.trials, "trial"),
                        base::count_of(advice.timings.size() - advice.trials, "past run"));
    if (!advice.mlp_error) return text;
    return text + fmt::format(
                      "# median error on unseen settings: {:.1f}% by the MLP, {:.1f}% by a "
                      "log-linear fit\n",
                      100 * *advice.mlp_error, 100 * advice.log_linear_error.value_or(0));
  }

  static std::string report_json(const tuning::Advice& advice, const std::string& command,
                                 const Corpus& corpus, double seconds) {
    Json timings = Json::array();
    for (const tuning::Timing& timing : advice.timings) {
      timings.push_back(setting_json(timing.setting));
      timings.back()["words_per_second"] = 1 / timing.seconds_per_word;
    }
    const bool is_on_cpu = advice.setting[tuning::kBackend] == static_cast<int>(Backend::kCpu);
    Json report{
        {"command", command},
        {"settings", setting_json(advice.setting)},
        {"backend", is_on_cpu ? "cpu" : device::gpu_backend_name()},
        {"tokens", corpus.tokens()},
        {"vocabulary", corpus.vocabulary_size()},
        {"seconds",
         {{"predicted", advice.predicted_seconds},
          {"measured", advice.measured.seconds},
          {"total", seconds}}},
        {"measured_share", advice.measured.share},
        {"score", or_null(advice.score)},
        {"median_error",
         {{"mlp", or_null(advice.mlp_error)}, {"log_linear", or_null(advice.log_linear_error)}}},
        {"trials", advice.trials},
        {"timings", timings}};
    add_process_facts(report);
    return to_text(report);
  }

  Flags* flags_ = nullptr;
  TrainRequest request_;
  std::vector<std::string> locks_;
  std::set<Parameter> searched_;
  std::vector<std::string> reports_;
  std::string analogies_;
  std::string similarity_;
  tuning::Goal goal_;
  tuning::Effort effort_;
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

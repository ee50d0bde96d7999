#include "tune/past_runs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/inputs.hpp"
#include "train/model/workload.hpp"
#include "train/options.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"
#include "wordwarp/options.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::tuning {
namespace {

using Json = nlohmann::json;

bool is_like_ours(const Json& report, const TrainOptions& options) {
  const Json& settings = report.at("settings");
  const auto is_its_gpu = [&](const Gpu& gpu) {
    return report.at("hardware").get<std::string>().find(gpu.name) != std::string::npos;
  };
  return settings.at("model") == name_of(training::model_names(), options.model) &&
         settings.at("hs") == options.hierarchical_softmax &&
         settings.at("sample") == options.sample &&
         settings.at("subwords").is_null() == !options.subwords &&
         settings.at("fixed_window") == has_fixed_window(options) &&
         settings.at("simd") == simd_target() && report.at("processor") == processor_name() &&
         report.at("words_by_worker").size() == 1 && report.at("words_per_second") > 0 &&
         (report.at("backend") == "cpu" || std::ranges::any_of(survey_gpus().gpus, is_its_gpu));
}

Timing timing_of(const Json& report) {
  Timing timing{.vocabulary = std::max<std::uint64_t>(1, report.at("vocabulary")),
                .seconds_per_word = 1 / report.at("words_per_second").get<double>()};
  Json settings = report.at("settings");
  settings["backend"] = report.at("backend") == "cpu" ? "cpu" : "cuda";
  for (const auto& [name, parameter] : parameter_names()) {
    const Json& value = settings.at(name);
    timing.setting[parameter] =
        parse_value(parameter, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return timing;
}

}  // namespace

std::vector<Timing> read_past_runs(std::span<const std::string> paths, const TrainOptions& options,
                                   const Context& context) {
  std::vector<Timing> timings;
  std::uint64_t unlike = 0;
  for (const io::FilePart& file : io::list_files(paths, context)) {
    if (!file.named_directly && !file.path.ends_with(".json")) continue;
    try {
      const Json report = Json::parse(read_text_file(file.path, context));
      if (is_like_ours(report, options)) {
        timings.push_back(timing_of(report));
      } else {
        ++unlike;
      }
    } catch (const Json::exception&) {
      if (file.named_directly)
        throw InputError(file.path + " is no report of training; name one that --report wrote");
    }
  }
  if (unlike > 0) {
    tell(context, Severity::kNote,
         fmt::format("left out {} of another machine, model or --sample",
                     count_of(unlike, "report")));
  }
  return timings;
}

}  // namespace wordwarp::tuning

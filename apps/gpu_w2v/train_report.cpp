#include "gpu_w2v/train_report.hpp"

#include <fmt/core.h>

#include <numeric>
#include <vector>

#include "common/json.hpp"

namespace wordwarp::cli {
namespace {

/// Returns the settings that the run used. A setting that played no part is null.
Json settings_json(const TrainRequest& request) {
  const TrainOptions& training = request.training;
  Json settings = settings_of(request.flags());
  for (Json& value : settings) {
    if (value.is_string() && value.get<std::string>().empty()) value = nullptr;
  }
  if (training.batching != Batching::kCombined)
    settings["combine_windows"] = settings["combine_tokens"] = nullptr;
  settings["fixed_window"] = has_fixed_window(training);
  settings["devices"] =
      training.placement.all_devices ? Json("all") : Json(training.placement.devices);
  return settings;
}

Json run_json(const TrainResult& result) {
  return {{"backend", result.backend},
          {"hardware", result.hardware},
          {"seconds",
           {{"setup", result.setup_seconds},
            {"train", result.train_seconds},
            {"finish", result.finish_seconds}}},
          {"words_per_second", words_per_second(result)},
          {"words_by_worker", result.words_by_worker},
          {"predictions", result.predictions},
          {"loss", result.loss},
          {"sample_loss", result.sample_loss}};
}

}  // namespace

double words_per_second(const TrainResult& result) {
  const std::vector<std::uint64_t>& words = result.words_by_worker;
  const auto total = static_cast<double>(std::reduce(words.begin(), words.end()));
  return total == 0 ? 0 : total / result.train_seconds;
}

std::string report_json(const TrainRequest& request, const TrainOutcome& outcome) {
  Json report{{"settings", settings_json(request)},
              {"text_bytes", outcome.corpus.text_bytes()},
              {"tokens", outcome.corpus.tokens()},
              {"tokens_in_vocabulary", outcome.corpus.tokens_in_vocabulary()},
              {"vocabulary", outcome.corpus.vocabulary_size()}};
  report.update(run_json(outcome.result));
  report["seconds"].update({{"read", outcome.read_seconds},
                            {"save", outcome.save_seconds},
                            {"total", outcome.total_seconds}});
  if (!outcome.result.bytes_sent_by_worker.empty())
    report["bytes_sent_by_worker"] = outcome.result.bytes_sent_by_worker;
  if (!outcome.result.network_bytes_by_rank.empty())
    report["network_bytes_by_rank"] = outcome.result.network_bytes_by_rank;
  if (const auto& split = outcome.result.time_split) {
    report["time_split"] = {{"sampling", split->sampling},
                            {"gathering", split->gathering},
                            {"arithmetic", split->arithmetic},
                            {"write_back", split->write_back}};
  }
  if (outcome.cpu_result) report["compared_with"] = run_json(*outcome.cpu_result);
  add_process_facts(report);
  return to_text(report);
}

std::string comparison_table(const TrainOutcome& outcome) {
  std::vector<const TrainResult*> runs{&outcome.result};
  if (outcome.cpu_result) runs.insert(runs.begin(), &*outcome.cpu_result);
  std::string table;
  const auto add_row = [&](std::string_view label, const auto& cell) {
    table += fmt::format("{:<26}", label);
    for (const TrainResult* run : runs) table += fmt::format("{:>15}", cell(*run));
    table += '\n';
  };
  const auto seconds = [](double value) { return fmt::format("{:.3f} s", value); };
  add_row("phase", [](const TrainResult& run) { return run.backend; });
  add_row("read (once, on the CPU)",
          [&](const TrainResult&) { return seconds(outcome.read_seconds); });
  add_row("set up and upload", [&](const TrainResult& run) { return seconds(run.setup_seconds); });
  add_row("train", [&](const TrainResult& run) { return seconds(run.train_seconds); });
  add_row("download and check",
          [&](const TrainResult& run) { return seconds(run.finish_seconds); });
  add_row("total", [&](const TrainResult& run) {
    return seconds(outcome.read_seconds + run.setup_seconds + run.train_seconds +
                   run.finish_seconds);
  });
  add_row("M words/s in training", [](const TrainResult& run) {
    return fmt::format("{:.2f}", words_per_second(run) / 1e6);
  });
  add_row("loss on the same sample",
          [](const TrainResult& run) { return fmt::format("{:.4f}", run.sample_loss); });
  return table;
}

}  // namespace wordwarp::cli

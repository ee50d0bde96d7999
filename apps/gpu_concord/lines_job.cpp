#include "gpu_concord/lines_job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "common/console.hpp"
#include "common/json.hpp"
#include "gpu_concord/compare.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {

struct LinesJob::Outcome {
  const Index* index;
  std::string backend;
  std::uint64_t hits;
  std::uint64_t lines;
  Json seconds;
  std::vector<SortTiming> timings;
};

void LinesJob::declare(Options& flags) {
  flags_ = &flags;
  destination_.declare(flags);
  declare_placement(flags, ordering_.placement);
  flags.size("--gpu-memory", ordering_.gpu_memory_bytes,
             "Use at most this; larger jobs go in pieces");
  flags.toggle("--compare", compare_,
               "Time each algorithm on the CPU and the GPU; lines go to --output");
}

void LinesJob::prepare(std::span<const std::string> inputs) {
  check(ordering_);
  if (compare_ && (ordering_.keys.empty() || ordering_.placement.backend == Backend::kCpu)) {
    throw UsageError(
        "--compare times a sort on both back ends; give --sort, and not --backend cpu");
  }
  destination_.open(inputs, compare_);
  style_.format = destination_.format();
  if (!destination_.is_for_reading()) return;
  style_.colour = wants_colour(STDOUT_FILENO);
  style_.columns = static_cast<int>(terminal_columns(STDOUT_FILENO));
  capped_for_terminal_ = !ordering_.limit && !ordering_.sample;
  if (capped_for_terminal_) ordering_.limit = Destination::kLinesOnTerminal;
}

void LinesJob::run(const MakeLines& make_lines, const Index* index, const Context& context) {
  const double open_seconds = whole_run_.seconds();
  std::vector<SortTiming> timings;
  const Concordance lines = compare_ ? compare_back_ends(make_lines, ordering_, context, timings)
                                     : make_lines(ordering_, context);
  const Stopwatch watch;
  lines.write(destination_.file(), style_, context);
  destination_.file().commit();
  if (capped_for_terminal_ && lines.lines() < lines.hits()) {
    Destination::tell_of_cap(lines.lines(), lines.hits(), context);
  } else if (style_.columns || lines.hits() == 0) {
    tell(context, Severity::kInfo, count_of(lines.hits(), "hit"));
  }
  const Json seconds{{"open", open_seconds},
                     {"search", lines.search_seconds()},
                     {"sort", lines.sort_seconds()},
                     {"write", watch.seconds()}};
  write_report({index, lines.backend(), lines.hits(), lines.lines(), seconds, timings});
}

void LinesJob::write_count(std::uint64_t hits, const Index& index) {
  if (compare_) throw UsageError("--compare times a sort, and --count makes none; leave one out");
  destination_.file().write(fmt::format("{}\n", hits));
  destination_.file().commit();
  write_report({&index, "cpu", hits, 0, Json::object(), {}});
}

void LinesJob::write_report(const Outcome& outcome) {
  if (!destination_.wants_report()) return;
  Json report{
      {"settings", settings_of(*flags_)},
      {"backend", outcome.backend},
      {"tokens", outcome.index != nullptr ? Json(outcome.index->tokens()) : Json()},
      {"vocabulary", outcome.index != nullptr ? Json(outcome.index->vocabulary_size()) : Json()},
      {"hits", outcome.hits},
      {"lines", outcome.lines},
      {"seconds", outcome.seconds}};
  report["settings"]["context"] = style_.context;
  report["seconds"]["total"] = whole_run_.seconds();
  for (const SortTiming& timing : outcome.timings) {
    report["scaling"].push_back(
        {{"method", timing.method}, {"lines", timing.lines}, {"seconds", timing.seconds}});
  }
  add_process_facts(report);
  destination_.write_report(to_text(report));
}

}  // namespace wordwarp::cli

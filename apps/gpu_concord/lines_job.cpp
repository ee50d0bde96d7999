#include "gpu_concord/lines_job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "common/console.hpp"
#include "common/json.hpp"
#include "gpu_concord/compare.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {

void LinesJob::declare(Options& flags) {
  flags_ = &flags;
  destination_.declare(flags);
  declare_placement(flags, ordering_.placement);
  declare_gpu_memory(flags, ordering_.gpu_memory_bytes);
  flags.toggle("--compare", compare_,
               "Time the CPU, and the GPU cold and warm; lines go to --output");
}

void LinesJob::prepare(std::span<const std::string> inputs, const Context& context) {
  check(ordering_);
  if (compare_ && ordering_.placement.backend == Backend::kCpu)
    throw UsageError("--compare runs both back ends; leave out --backend cpu");
  destination_.open(inputs, compare_, context);
  style_.format = destination_.format();
  check(style_);
  if (!destination_.is_for_reading()) return;
  style_.colour = wants_colour(STDOUT_FILENO);
  style_.columns = static_cast<int>(terminal_columns(STDOUT_FILENO));
  capped_for_terminal_ = !ordering_.limit && !ordering_.sample;
  if (capped_for_terminal_) ordering_.limit = Destination::kLinesOnTerminal;
}

void LinesJob::write_lines(const Concordance& lines, const Context& context) {
  lines.write(destination_.file(), style_, context);
  destination_.file().commit();
  if (capped_for_terminal_ && lines.lines() < lines.hits()) {
    Destination::tell_of_cap(lines.lines(), lines.hits(), context);
  } else if (style_.columns || lines.hits() == 0) {
    tell(context, Severity::kInfo, count_of(lines.hits(), "hit"));
  }
}

void LinesJob::run(const MakeLines& make_lines, const Index* index, bool counts_only,
                   const Context& context) {
  const double open_seconds = whole_run_.seconds();
  const Ordering ordering = counts_only ? Ordering{.locale = ordering_.locale,
                                                   .limit = 0,
                                                   .placement = ordering_.placement,
                                                   .gpu_memory_bytes = ordering_.gpu_memory_bytes}
                                        : ordering_;
  if (counts_only &&
      (ordering_.sample || !ordering_.shown.empty() || (ordering_.limit && !capped_for_terminal_)))
    tell(context, Severity::kNote,
         "--count counts every hit; --sample, --limit and --show are ignored");
  Comparison comparison;
  const Concordance lines =
      compare_ ? compare_back_ends(make_lines, ordering, index, context, comparison)
               : make_lines(ordering, context);
  if (!is_first_rank(context)) return;
  const Stopwatch watch;
  if (counts_only) {
    destination_.file().write(fmt::format("{}\n", lines.hits()));
    destination_.file().commit();
  } else {
    write_lines(lines, context);
  }
  const std::string tagging =
      index != nullptr ? describe_tagging(printable(index->tagger_source())) : "";
  if (!tagging.empty()) tell(context, Severity::kInfo, tagging);
  if (!destination_.wants_report()) return;

  Json report{{"settings", settings_of(*flags_)},
              {"backend", nullptr},
              {"tokens", index != nullptr ? Json(index->tokens()) : Json()},
              {"vocabulary", index != nullptr ? Json(index->vocabulary_size()) : Json()},
              {"hits", lines.hits()},
              {"lines", lines.lines()},
              {"seconds",
               {{"open", open_seconds},
                {"search", lines.search_seconds()},
                {"sort", lines.sort_seconds()},
                {"write", watch.seconds()},
                {"total", whole_run_.seconds()}}}};
  if (!tagging.empty()) report["method"] = tagging;
  report["settings"]["context"] = style_.context;
  for (const SortTiming& timing : comparison.sorts) {
    report["scaling"].push_back(
        {{"method", timing.method}, {"lines", timing.lines}, {"seconds", timing.seconds}});
  }
  destination_.write_report(std::move(report), lines.execution(), comparison.times);
}

}  // namespace wordwarp::cli

#include "gpu_concord/destination.hpp"

#include <fmt/core.h>

#include "common/console.hpp"
#include "common/file_names.hpp"
#include "common/json.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {

void Destination::declare(Options& flags) {
  flags.section("Output");
  flags.text("-o,--output", "FILE", output_, "[standard output]");
  Names<std::optional<LineFormat>> formats{{"auto", std::nullopt}};
  for (const auto& [name, format] : line_format_names()) formats.emplace_back(name, format);
  flags
      .choice("--format", format_, formats,
              "auto: text on a terminal, else by the file's name, else " +
                  name_of(line_format_names(), piped_))
      .get = [this] { return name_of(line_format_names(), format()); };
  flags.text("--report", "FILE", report_, "Write settings and times as JSON");
}

void Destination::open(std::span<const std::string> inputs, bool is_taken, const Context& context) {
  if (is_taken && has_other_ranks(context))
    throw UsageError("--compare times one process; run it without the launcher");
  if (!is_first_rank(context)) return;
  if (output_.empty()) output_ = is_taken ? "/dev/null" : "-";
  refuse_shared_outputs({output_, report_, is_taken ? "-" : ""});
  format_ = choose_line_format(format_, output_);
  is_for_reading_ = output_ == "-" && prints_to_a_person() && format_ == LineFormat::kText;
  file_ = std::make_unique<OutputFile>(output_, inputs);
  if (lies_inside(output_, inputs)) {
    const bool is_plain = format() == LineFormat::kText;
    tell(context, is_plain ? Severity::kWarning : Severity::kNote,
         output_ + " lies inside the corpus" +
             (is_plain ? ", and later runs will read it as text; move it out"
                       : "; later runs will know it and leave it out"));
  }
  if (!report_.empty()) report_file_ = std::make_unique<OutputFile>(report_, inputs);
}

void Destination::write_report(Json report, const Execution& execution,
                               const std::optional<GpuTimes>& times) {
  report["backend"] = execution.backend;
  report["reason"] = execution.reason;
  report["seconds"]["gpu_start_up"] = execution.start_seconds;
  report["seconds"]["gpu_upload"] = execution.upload_seconds;
  if (times) report["compare"] = {{"cpu", times->cpu}};
  if (times && times->obstacle.empty()) {
    report["compare"].update({{"start_up", times->start_up},
                              {"upload", times->upload},
                              {"cold", times->cold},
                              {"warm", times->warm},
                              {"queries_to_repay", or_null(times->queries_to_repay())}});
  }
  add_process_facts(report, process_->counts_before);
  if (process_->report != nullptr) *process_->report = report;
  if (!report_file_) return;
  report_file_->write(to_text(report));
  report_file_->commit();
}

void Destination::tell_of_cap(std::uint64_t shown, std::uint64_t all, const Context& context) {
  tell(context, Severity::kNote,
       fmt::format("showing {} of {}; for more, give --limit or --output", format_count(shown),
                   count_of(all, "line")));
}

}  // namespace wordwarp::cli

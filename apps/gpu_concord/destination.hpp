#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/gpu_times.hpp"
#include "gpu_concord/process.hpp"
#include "wordwarp/concordance.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::cli {

/// Where a table goes, in what format, and the report on it.
class Destination {
 public:
  static constexpr std::uint64_t kLinesOnTerminal = 1000;

  /// `piped` is the format where neither a terminal nor a file's name suggests one.
  Destination(LineFormat piped, Process& process) : piped_(piped), process_(&process) {}

  void declare(Options& flags);
  /// `is_taken` says that --compare prints to standard output, so the table is discarded unless
  /// --output names a file. Only rank 0 opens anything.
  void open(std::span<const std::string> inputs, bool is_taken, const Context& context);

  [[nodiscard]] LineFormat format() const { return format_.value_or(piped_); }
  /// Whether the table goes to a terminal as text.
  [[nodiscard]] bool is_for_reading() const { return is_for_reading_; }
  [[nodiscard]] OutputFile& file() { return *file_; }
  [[nodiscard]] bool wants_report() const {
    return report_file_ != nullptr || process_->report != nullptr;
  }
  /// Writes the report, adding where the job ran and why, --compare's times and process facts.
  void write_report(nlohmann::ordered_json report, const Execution& execution,
                    const std::optional<GpuTimes>& times);

  static void tell_of_cap(std::uint64_t shown, std::uint64_t all, const Context& context);

 private:
  LineFormat piped_;
  Process* process_;
  std::optional<LineFormat> format_;
  std::string output_;
  std::string report_;
  bool is_for_reading_ = false;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<OutputFile> report_file_;
};

}  // namespace wordwarp::cli

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/stopwatch.hpp"
#include "common/flags.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::cli {

using MakeLines = std::function<Concordance(const Ordering&, const Context&)>;

/// What `kwic` and `sort` share: the order, the output, --compare and --report.
class LinesJob {
 public:
  /// `piped` is the format where neither a terminal nor a file's name suggests one.
  explicit LinesJob(LineFormat piped) : piped_(piped) {}

  void declare(Flags& flags);
  [[nodiscard]] bool compares() const { return compare_; }
  LineStyle& style() { return style_; }

  /// Refuses bad options and destinations, before any work.
  void prepare(std::span<const std::string> inputs);
  /// `index` is for the report.
  void run(const MakeLines& make_lines, const Index* index, const Context& context);
  void write_count(std::uint64_t hits, const Index& index, const Context& context);

 private:
  struct Outcome;
  void write_report(const Outcome& outcome, const Context& context);

  base::Stopwatch whole_run_;
  Ordering ordering_;
  LineStyle style_;
  LineFormat piped_;
  std::optional<LineFormat> format_;
  std::string output_;
  std::string report_;
  bool compare_ = false;
  bool capped_for_terminal_ = false;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<OutputFile> report_file_;
};

}  // namespace wordwarp::cli

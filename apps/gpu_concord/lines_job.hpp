#pragma once

#include <functional>
#include <span>
#include <string>

#include "gpu_concord/destination.hpp"
#include "wordwarp/concordance.hpp"
#include "wordwarp/options.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::cli {

using MakeLines = std::function<Concordance(const Ordering&, const Context&)>;

/// What `kwic` and `sort` share: the output, the hardware, --compare and --report.
class LinesJob {
 public:
  /// `piped` is as for a `Destination`.
  LinesJob(LineFormat piped, Ordering& ordering, LineStyle& style)
      : ordering_(ordering), style_(style), destination_(piped) {}

  void declare(Options& flags);
  [[nodiscard]] bool compares() const { return compare_; }

  /// Refuses bad options and destinations, before any work.
  void prepare(std::span<const std::string> inputs);
  /// `index` is for the report.
  void run(const MakeLines& make_lines, const Index* index, const Context& context);
  void write_count(std::uint64_t hits, const Index& index);

 private:
  struct Outcome;
  void write_report(const Outcome& outcome);

  Stopwatch whole_run_;
  const Options* flags_ = nullptr;
  Ordering& ordering_;
  LineStyle& style_;
  Destination destination_;
  bool compare_ = false;
  bool capped_for_terminal_ = false;
};

}  // namespace wordwarp::cli

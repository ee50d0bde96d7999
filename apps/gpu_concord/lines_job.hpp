#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/stopwatch.hpp"
#include "common/flags.hpp"
#include "gpu_concord/destination.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::cli {

using MakeLines = std::function<Concordance(const Ordering&, const Context&)>;

/// What `kwic` and `sort` share: the order, the output, --compare and --report.
class LinesJob {
 public:
  /// `piped` is as for a `Destination`.
  explicit LinesJob(LineFormat piped) : destination_(piped) {}

  void declare(Flags& flags);
  [[nodiscard]] bool compares() const { return compare_; }
  LineStyle& style() { return style_; }
  Ordering& ordering() { return ordering_; }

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
  Destination destination_;
  bool compare_ = false;
  bool capped_for_terminal_ = false;
};

}  // namespace wordwarp::cli

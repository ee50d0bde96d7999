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
  /// `piped` is the format where neither a terminal nor a file's name suggests one.
  LinesJob(LineFormat piped, Ordering& ordering, LineStyle& style, Process& process)
      : ordering_(ordering), style_(style), destination_(piped, process) {}

  void declare(Options& flags);
  [[nodiscard]] bool compares() const { return compare_; }

  /// Refuses bad options and destinations, before any work.
  void prepare(std::span<const std::string> inputs, const Context& context);
  /// With `counts_only`, it writes the number of hits. `index` may be null.
  void run(const MakeLines& make_lines, const Index* index, bool counts_only,
           const Context& context);

 private:
  void write_lines(const Concordance& lines, const Context& context);

  Stopwatch whole_run_;
  const Options* flags_ = nullptr;
  Ordering& ordering_;
  LineStyle& style_;
  Destination destination_;
  bool compare_ = false;
  bool capped_for_terminal_ = false;
};

}  // namespace wordwarp::cli

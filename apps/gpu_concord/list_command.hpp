#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "common/program.hpp"
#include "gpu_concord/destination.hpp"
#include "gpu_concord/source.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::cli {

/// What the commands that make a list share: its options, the output, --compare and --report.
class ListCommand : public Command {
 public:
  void declare(Flags& flags) final;
  void run(const Context& context) final;

 protected:
  using Counter = std::function<List(const ListOptions&)>;

  virtual void declare_own(Flags& /*flags*/) {}
  /// Refuses bad flags, and gives the files that it will read.
  [[nodiscard]] virtual std::vector<std::string> check() const { return {}; }
  /// Opens what else it needs. The result may be called for each back end.
  virtual Counter prepare(const Index& index, const Source& source, const Context& context) = 0;
  [[nodiscard]] virtual bool runs_on_gpu() const { return false; }
  /// For commands whose search has that flag already.
  [[nodiscard]] virtual const Query* query() const { return nullptr; }

 private:
  [[nodiscard]] List compare_back_ends(const Counter& count, const Context& context) const;
  void write_report(const Index& index, const List& list, const std::vector<double>& laps,
                    const Context& context);

  base::Stopwatch whole_run_;
  Source source_;
  ListOptions options_;
  std::string stop_list_;
  bool compare_ = false;
  Destination destination_{LineFormat::kTsv};
};

}  // namespace wordwarp::cli

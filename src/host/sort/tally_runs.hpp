#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/stretch.hpp"
#include "io/spool.hpp"
#include "sort/tally.hpp"

namespace wordwarp::sort {

/// Stores the tallies of consecutive stretches of keys, in a few bytes a record, and adds them up.
class TallyRuns {
 public:
  struct Run {
    TallyJob job;
    base::Stretch bytes;
  };

  /// What passes `memory_bytes` goes to a temporary file.
  TallyRuns(std::uint64_t memory_bytes, const Context& context);

  void start_run(const TallyJob& job);
  void append(std::span<const std::uint64_t> records);

  /// Needs at least one run, and takes about `memory_bytes` of further memory.
  void merge(std::uint64_t memory_bytes, const TallySink& sink) const;

 private:
  const Context* context_;
  io::Spool spool_;
  std::vector<Run> runs_;
  std::vector<std::uint64_t> last_key_;
  std::vector<char> packed_;
};

}  // namespace wordwarp::sort

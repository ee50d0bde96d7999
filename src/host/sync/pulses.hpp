#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sync/communicator.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::sync {

/// Notices a rank that has been cut off, for which TCP would wait a quarter of an hour or for ever.
/// Every rank sends every other an empty message now and then, however busy it is.
class Pulses {
 public:
  /// Collective.
  explicit Pulses(Communicator& ranks);

  /// Call it often. It says what is wrong if a rank has been silent for too long.
  std::optional<std::string> check();

 private:
  Communicator* ranks_;
  double patience_;
  std::vector<std::string> hosts_;
  Stopwatch since_check_;
  /// The seconds for which this process has been listening, and that clock's reading when it last
  /// sent pulses and when it last heard from each rank.
  double clock_ = 0;
  double last_sent_ = 0;
  std::vector<double> last_heard_;
};

std::string host_name();

}  // namespace wordwarp::sync

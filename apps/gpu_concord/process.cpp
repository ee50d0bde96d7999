#include "gpu_concord/process.hpp"

#include <algorithm>

namespace wordwarp::cli {

Index Process::share(const Index& opened) {
  constexpr std::size_t kMostIndexes = 4;
  const auto same =
      std::ranges::find_if(indexes_, [&](const Index& old) { return old.is_same_file_as(opened); });
  if (same != indexes_.end()) {
    std::rotate(indexes_.begin(), same, same + 1);
  } else {
    if (indexes_.size() == kMostIndexes) indexes_.pop_back();
    indexes_.insert(indexes_.begin(), opened);
  }
  return indexes_.front();
}

}  // namespace wordwarp::cli

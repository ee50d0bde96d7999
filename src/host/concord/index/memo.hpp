#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace wordwarp::concord {

/// The last few tables that were worked out from an index, so that a later job finds them ready.
/// Threads may share it. Two that ask at once may both do the work.
class Memo {
 public:
  /// Returns the table of that name, making it if need be. A name must always go with one C++ type.
  template <typename Table>
  std::shared_ptr<const Table> recall(const std::string& name, const std::function<Table()>& make) {
    if (const Held held = find(name)) return std::static_pointer_cast<const Table>(held);
    auto made = std::make_shared<const Table>(make());
    const std::scoped_lock lock(mutex_);
    recent_.emplace_front(name, made);
    if (recent_.size() > kMostTables) recent_.pop_back();
    return made;
  }

 private:
  static constexpr std::size_t kMostTables = 6;
  using Held = std::shared_ptr<const void>;
  using Entry = std::pair<std::string, Held>;

  Held find(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(recent_, name, &Entry::first);
    if (found == recent_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found);
    return found->second;
  }

  std::mutex mutex_;
  std::list<Entry> recent_;
};

}  // namespace wordwarp::concord

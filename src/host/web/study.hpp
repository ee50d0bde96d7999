#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "web/notes.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::web {

/// A list that was made for the page, with the notes that making it gave.
struct KeptList {
  /// Equal for requests that give the same list.
  std::string key;
  List list;
  std::vector<Note> notes;
};

/// Keeps the last list, for turning its pages. Threads may share it.
class LastList {
 public:
  std::shared_ptr<const KeptList> find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    if (kept_ && kept_->key != key) kept_.reset();  // The next list needs its memory.
    return kept_;
  }
  void keep(std::shared_ptr<const KeptList> list) {
    const std::scoped_lock lock(mutex_);
    kept_ = std::move(list);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const KeptList> kept_;
};

/// A corpus that the page has open. Adding text or training vectors makes a new one, so a request
/// keeps the one that it started with.
struct Study {
  Index index;
  std::string title;
  /// The flags that name it in a command.
  std::vector<std::string> flags;
  std::optional<Vectors> vectors;
  std::string vectors_file;
  /// The notes that reading its text gave.
  std::vector<Note> notes;
  std::shared_ptr<LastList> last_list = std::make_shared<LastList>();
};

}  // namespace wordwarp::web

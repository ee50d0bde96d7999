#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "web/library.hpp"
#include "web/study.hpp"
#include "wordwarp/serve.hpp"

namespace wordwarp::web {

/// The corpora that are open, by their ids in the library. The empty id stands for the one that the
/// server was started with. Threads may share it.
class Shelf {
 public:
  Shelf(const Index& index, const ServeOptions& served, const Context& context);

  [[nodiscard]] const Library& library() const { return library_; }
  /// A corpus is opened anew if its files have changed, as they may under another server.
  std::shared_ptr<const Study> open(const std::string& id, const Context& context);
  void keep_vectors(const std::string& id, const Vectors& vectors, const Context& context);
  void remove(const std::string& id);

 private:
  struct Opened {
    /// This changes whenever the corpus's files do.
    std::string stamp;
    std::shared_ptr<const Study> study;
  };

  Library library_;
  std::mutex mutex_;
  std::shared_ptr<const Study> served_;
  std::map<std::string, Opened> opened_;
};

}  // namespace wordwarp::web

#pragma once

#include <memory>
#include <vector>

#include "wordwarp/requests.hpp"

namespace wordwarp::stats {

/// What is particular to one kind of list.
class ListMaker {
 public:
  ListMaker() = default;
  ListMaker(const ListMaker&) = delete;
  ListMaker& operator=(const ListMaker&) = delete;
  virtual ~ListMaker() = default;

  virtual void declare(Options& /*options*/, ListRequest& /*request*/) {}
  /// A list whose rows are not words has no use for a stop list, a least count or the like.
  [[nodiscard]] virtual bool lists_words() const { return true; }
  /// Refuses bad options, before any work.
  virtual void check(const ListRequest& /*request*/) const {}
  virtual void note_unused(const ListRequest& request, const Context& context) const {
    request.search.note_unused(context);
  }
  [[nodiscard]] virtual List make(const Index& index, const ListRequest& request,
                                  const Context& context) const = 0;
};

struct ListEntry {
  ListKind kind;
  std::shared_ptr<ListMaker> maker;
};

/// Every list, each with a new maker. The commands, Python and the routes know no others.
std::vector<ListEntry> list_entries();

}  // namespace wordwarp::stats

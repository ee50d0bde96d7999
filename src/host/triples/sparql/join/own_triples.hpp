#pragma once

#include <array>
#include <span>
#include <vector>

#include "triples/store_file.hpp"

namespace wordwarp::triples {

/// The part of a store that this rank searches during one query.
///
/// A store is sorted by predicate first, so a node's triples are found by trying every predicate.
/// Once those tries have cost as much as an index of each node's predicates would, it builds one.
class OwnTriples {
 public:
  OwnTriples(const StoreFile& store, const Context& context) : store_(&store), context_(&context) {}

  [[nodiscard]] const StoreFile& store() const { return *store_; }
  [[nodiscard]] const Context& context() const { return *context_; }

  /// The numbers of this rank's predicates.
  std::span<const std::uint32_t> predicates();

  /// Says that so many nodes are about to be looked for, and returns whether there is an index.
  bool prepare(Section order, std::size_t nodes);
  /// The numbers of the predicates in whose pairs the node comes first. `prepare` must have been
  /// true.
  [[nodiscard]] std::span<const std::uint32_t> predicates_of(TermId node, Section order) const;

 private:
  struct Index {
    std::uint64_t tries = 0;
    std::vector<std::uint64_t> starts;
    std::vector<std::uint32_t> numbers;
  };

  void build(Section order);

  const StoreFile* store_;
  const Context* context_;
  std::vector<std::uint32_t> predicates_;
  std::array<Index, 2> indexes_;
};

}  // namespace wordwarp::triples

#pragma once

#include <cstdint>

#include "device/workspace.hpp"
#include "kernels/corpus/slab.hpp"

/// Finds a query's hits in a slab. Every pointer is to device memory.
namespace wordwarp::kernels {

/// A test of a token is a chain of checks, each of which leads to another or to a verdict.
struct Check {
  static constexpr std::uint32_t kAccepted = 0xFFFFFFFF;
  static constexpr std::uint32_t kRejected = 0xFFFFFFFE;

  const std::uint32_t* passing_values;
  Values values;
  std::uint32_t on_pass;
  std::uint32_t on_fail;
};

/// A state of the query's automaton. A set of states is a 64-bit mask, whose bit 0 is the match.
struct State {
  static constexpr std::uint32_t kMost = 64;

  /// `kToken` reads a token. The other kinds read none, and test the edge between two tokens.
  /// `kWordEdge` does so by checking the token after the edge.
  enum class Kind : std::uint8_t { kToken, kSentenceEdge, kRegionEdge, kWordEdge };

  std::uint64_t followers;
  /// For a region's edge: the positions where it holds, rising.
  const std::uint64_t* edges;
  std::uint32_t edge_count;
  std::uint32_t first_check;
  Kind kind;
};

struct Program {
  const State* states;
  const Check* checks;
  std::uint64_t start;
  /// The states that are edges.
  std::uint64_t edge_states;
  /// A match lies inside one part of the subcorpus, and inside one stretch of each bound.
  Stretches parts;
  const Stretches* bounds;
  std::uint32_t bound_count;
  /// The most tokens that a match may have.
  std::uint32_t longest;
  /// With `has_company`, some token within `span` of a hit must pass the test that starts at this
  /// check.
  std::uint32_t company;
  Span span;
  bool has_company;
  bool within_sentence;
  bool takes_longest;
};

/// Sets bit i of `bits` to whether `table[i]` is among the sorted `members`. If `table` is null, i
/// itself is looked up.
struct SetRecipe {
  const std::uint32_t* members;
  std::uint32_t member_count;
  const std::uint32_t* table;
  bool is_inverted;
  std::uint32_t size;
  std::uint32_t* bits;
};

void make_set(const SetRecipe& recipe, device::Workspace& space);

/// The device memory that `find_hits` needs for each place of the slab.
inline constexpr std::uint64_t kBytesToSearch = 7;

/// Finds the hits that start from place `begin` up to `end`. The slab's margins must hold the
/// longest match and its company.
Hits find_hits(const Slab& slab, const Program& program, std::uint32_t begin, std::uint32_t end,
               device::Workspace& space);

/// Adds to `counts[i]` the number of hits that start in stretch i. The stretches have a stride of
/// 2, and may come in any order.
void count_hits_in(const Slab& slab, const Hits& hits, const Stretches& stretches,
                   std::uint64_t* counts, device::Workspace& space);

}  // namespace wordwarp::kernels

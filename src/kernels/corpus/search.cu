// Finds a query's hits by running its automaton, on sets of states, from every place p of the slab:
//
//   S(0) = the start states
//   S(n + 1) = the followers of the states in S(n) that accept token p + n
//   length(p) = the least n > 0 (with `takes_longest`, the greatest) for which S(n) has the match
//
// Each S also gets the followers of its edge states that hold there. A thread takes one p, and
// keeps S as a 64-bit mask. A second kernel drops each match that lies inside an earlier one, or
// lacks a token that the query requires nearby (its "company"). CUB then packs the places of the
// rest.

#include "kernels/corpus/search.hpp"

#include "kernels/corpus/slab.cuh"
#include "kernels/primitives.hpp"

namespace wordwarp::kernels {
namespace {

constexpr std::uint64_t kMatched = 1;

__global__ void make_set_kernel(const SetRecipe in) {
  for (const std::uint32_t word : items_of_thread((in.size + 31) / 32)) {
    std::uint32_t bits = 0;
    for (std::uint32_t i = 32 * word; i < min(in.size, 32 * (word + 1)); ++i) {
      const std::uint32_t value = in.table != nullptr ? in.table[i] : i;
      const std::uint32_t at = count_less(in.members, in.member_count, value);
      const bool is_member = at < in.member_count && in.members[at] == value;
      bits |= (is_member != in.is_inverted ? 1U : 0U) << (i % 32);
    }
    in.bits[word] = bits;
  }
}

struct Search {
  Slab slab;
  Program program;
  /// This launch searches the places from `begin` up to `end`.
  std::uint32_t begin;
  std::uint32_t end;
  std::uint16_t* lengths;
  std::uint8_t* flags;
  std::uint32_t* longest;

  [[nodiscard]] __device__ __forceinline__ bool accepts(std::uint32_t next,
                                                        std::uint32_t place) const {
    while (next < Check::kRejected) {
      const Check& check = program.checks[next];
      next = has_bit(check.passing_values, value_at(slab, check.values, place)) ? check.on_pass
                                                                                : check.on_fail;
    }
    return next == Check::kAccepted;
  }

  [[nodiscard]] __device__ __forceinline__ bool starts_sentence(std::uint32_t edge) const {
    return ((slab.sentence_bits[edge / 8] >> (edge % 8)) & 1) != 0;
  }

  [[nodiscard]] __device__ __forceinline__ bool holds(const State& state,
                                                      std::uint32_t edge) const {
    if (state.kind == State::Kind::kSentenceEdge) return starts_sentence(edge);
    if (state.kind == State::Kind::kWordEdge)
      return edge == slab.size || accepts(state.first_check, edge);
    const std::uint32_t at = count_less(state.edges, state.edge_count, slab.origin + edge);
    return at < state.edge_count && state.edges[at] == slab.origin + edge;
  }

  /// Adds the states that follow without a token, just before the place `edge`.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t pass_edges(std::uint64_t states,
                                                                    std::uint32_t edge) const {
    std::uint64_t untried = program.edge_states;
    while (const std::uint64_t due = states & untried) {
      const unsigned number = lowest_bit(due);
      untried &= ~(std::uint64_t{1} << number);
      if (holds(program.states[number], edge)) states |= program.states[number].followers;
    }
    return states & ~program.edge_states;
  }

  [[nodiscard]] __device__ __forceinline__ std::uint64_t read_token(std::uint64_t states,
                                                                    std::uint32_t place) const {
    std::uint64_t next = 0;
    for (states &= ~kMatched; states != 0; states &= states - 1) {
      const State& state = program.states[lowest_bit(states)];
      if (accepts(state.first_check, place)) next |= state.followers;
    }
    return pass_edges(next, place + 1);
  }

  /// Where a match from this place must end at the latest.
  [[nodiscard]] __device__ __forceinline__ std::uint32_t limit_from(std::uint32_t start) const {
    std::uint32_t limit = min(scope_at(slab, program.parts, start).end, start + program.longest);
    for (std::uint32_t i = 0; i < program.bound_count; ++i)
      limit = min(limit, scope_at(slab, program.bounds[i], start).end);
    return limit;
  }

  /// Returns the length of the match that starts there, or 0 if there is none.
  [[nodiscard]] __device__ __forceinline__ std::uint32_t length_from(std::uint32_t start) const {
    // Nearly every thread stops at the first token, before the search for its limit.
    std::uint64_t states = read_token(pass_edges(program.start, start), start);
    const std::uint32_t limit = states != 0 ? limit_from(start) : 0;
    std::uint32_t length = 0;
    for (std::uint32_t edge = start + 1; edge <= limit; ++edge) {
      if ((states & kMatched) != 0) length = edge - start;
      if (edge == limit || (states & ~kMatched) == 0 || (length > 0 && !program.takes_longest) ||
          (program.within_sentence && starts_sentence(edge)))
        break;
      states = read_token(states, edge);
    }
    return length;
  }

  [[nodiscard]] __device__ __forceinline__ bool is_nested(std::uint32_t start) const {
    const std::uint32_t length = lengths[start];
    for (std::uint32_t back = 1; back <= min(start, program.longest - length); ++back) {
      if (lengths[start - back] >= back + length) return true;
    }
    return false;
  }

  [[nodiscard]] __device__ __forceinline__ bool has_company_in(const Scope& places) const {
    for (std::uint32_t place = places.begin; place < places.end; ++place) {
      if (accepts(program.company, place)) return true;
    }
    return false;
  }

  [[nodiscard]] __device__ __forceinline__ bool has_company(std::uint32_t start) const {
    const Scope room = scope_at(slab, program.parts, start);
    return has_company_in(span_before(program.span, start, room)) ||
           has_company_in(span_after(program.span, start + lengths[start], room));
  }
};

__global__ void match_kernel(const Search in) {
  for (const std::uint32_t i : items_of_thread(in.end - in.begin))
    in.lengths[in.begin + i] = static_cast<std::uint16_t>(in.length_from(in.begin + i));
}

__global__ void flag_hits_kernel(const Search in) {
  std::uint32_t longest = 0;
  for (const std::uint32_t i : items_of_thread(in.end - in.begin)) {
    const std::uint32_t start = in.begin + i;
    if (in.lengths[start] == 0 || in.is_nested(start)) continue;
    longest = max(longest, std::uint32_t{in.lengths[start]});
    if (!in.program.has_company || in.has_company(start)) in.flags[start] = 1;
  }
  if (longest > *in.longest) atomicMax(in.longest, longest);
}

/// A match may take a thousand steps, and a desktop's watchdog ends a long kernel.
void launch_in_parts(void (*kernel)(Search), Search search, device::Workspace& space) {
  constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 31;
  const auto part = static_cast<std::uint32_t>(kMostSteps / search.program.longest);
  for (const std::uint32_t end = search.end; search.begin < end; search.begin = search.end) {
    search.end = end - search.begin > part ? search.begin + part : end;
    launch_over(search.end - search.begin, kernel, space, search);
  }
}

struct StretchCounts {
  Slab slab;
  Hits hits;
  Stretches stretches;
  std::uint64_t* counts;
};

__global__ void count_hits_kernel(const StretchCounts in) {
  const auto hits_before = [&](std::uint64_t position) {
    return count_less(in.hits.places, *in.hits.count, place_of(in.slab, position));
  };
  for (const std::uint64_t i : items_of_thread(in.stretches.count)) {
    const std::uint64_t* stretch = in.stretches.first_begin + (i * in.stretches.stride);
    in.counts[i] += hits_before(stretch[1]) - hits_before(stretch[0]);
  }
}

}  // namespace

void make_set(const SetRecipe& recipe, device::Workspace& space) {
  launch_over((recipe.size + 31) / 32, make_set_kernel, space, recipe);
}

Hits find_hits(const Slab& slab, const Program& program, std::uint32_t begin, std::uint32_t end,
               device::Workspace& space) {
  auto* places = space.take<std::uint32_t>(end - begin);
  auto* count = space.take<std::uint32_t>(1);
  // A hit may lie inside a match that starts before `begin`.
  Search search{slab,
                program,
                begin > program.longest ? begin - program.longest : 0,
                end,
                space.take<std::uint16_t>(end),
                space.take_zeroed<std::uint8_t>(end),
                space.take_zeroed<std::uint32_t>(1)};
  launch_in_parts(match_kernel, search, space);
  search.begin = begin;
  launch_in_parts(flag_hits_kernel, search, space);
  select_flagged(search.flags, end, places, count, space.scratch(), space.stream());
  return {places, count, search.lengths, search.longest, end - begin};
}

void count_hits_in(const Slab& slab, const Hits& hits, const Stretches& stretches,
                   std::uint64_t* counts, device::Workspace& space) {
  launch_over(stretches.count, count_hits_kernel, space,
              StretchCounts{slab, hits, stretches, counts});
}

}  // namespace wordwarp::kernels

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "wordwarp/context.hpp"

namespace wordwarp::sort {

/// Row numbers, first to last.
using Order = std::vector<std::uint64_t>;

/// Rows that are compared key by key, as integers, and then by their numbers. Keys are fetched
/// on demand, so that later ones cost nothing where earlier ones decide.
class KeySource {
 public:
  KeySource() = default;
  KeySource(const KeySource&) = delete;
  KeySource& operator=(const KeySource&) = delete;
  virtual ~KeySource() = default;

  [[nodiscard]] virtual std::uint64_t rows() const = 0;
  /// For each key, how many bits its values need: 1 to 32.
  [[nodiscard]] virtual std::span<const int> bits() const = 0;
  /// Writes key `first + k` of `rows[i]` to `values[i * count + k]`. Threads may call it at once.
  virtual void fetch(std::span<const std::uint64_t> rows, std::size_t first, std::size_t count,
                     std::uint32_t* values) const = 0;
};

/// Every key of the rows from `begin` up to `end`, row after row.
std::vector<std::uint32_t> fetch_all(const KeySource& keys, std::uint64_t begin, std::uint64_t end,
                                     const Context& context);

/// Merges runs of `order` that are each sorted, and that end where `ends` says.
void merge_runs(const KeySource& keys, Order& order, std::span<const std::uint64_t> ends,
                const Context& context);

/// The numbers from `begin` up to `end`, unsorted.
Order row_numbers(std::uint64_t begin, std::uint64_t end);

}  // namespace wordwarp::sort

#pragma once

#include <cstdint>
#include <span>

#include "device/resources.hpp"
#include "sort/sort.hpp"

namespace wordwarp::sort {

/// Makes the method's device current, and gives how many items of that size one piece may have.
std::uint64_t items_per_piece(const Method& method, std::uint64_t fixed_bytes,
                              std::uint64_t item_bytes);

/// What `sort_on_device` needs for a row, its keys included.
inline std::uint64_t device_bytes_per_row(std::size_t keys) { return (4 * keys) + 28; }

/// Sorts rows whose keys lie on the device, row after row, and appends their order, counted from
/// `order.size()`. Returns when the stream has finished.
void sort_on_device(const device::Buffer<std::uint32_t>& values, std::span<const int> bits,
                    SortAlgorithm algorithm, const device::Stream& stream, const Context& context,
                    Order& order);

}  // namespace wordwarp::sort

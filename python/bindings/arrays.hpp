#pragma once

#include <nanobind/ndarray.h>

#include <memory>
#include <span>

#include "bindings/bindings.hpp"

namespace wordwarp::python {

/// A NumPy array. Bind one that is written to with `noconvert`, or the writes may go to a copy.
template <typename Value, std::size_t kDimensions>
using Given = nb::ndarray<nb::numpy, Value, nb::ndim<kDimensions>, nb::c_contig, nb::device::cpu>;

template <typename Array>
auto span_of(const Array& array) {
  return std::span(array.data(), array.size());
}

/// Moves the object into a capsule, which keeps it alive for as long as Python refers to it.
template <typename Held>
nb::capsule owner_of(Held held) {
  return nb::capsule(std::make_unique<Held>(std::move(held)).release(), [](void* own) noexcept {
    std::default_delete<Held>()(static_cast<Held*>(own));
  });
}

template <typename Value>
Given<Value, 1> to_array(std::vector<Value> values) {
  Value* const data = values.data();
  const std::size_t size = values.size();
  return {data, {size}, owner_of(std::move(values))};
}

}  // namespace wordwarp::python

#pragma once

#include <functional>

#include "concord/indexing/form_reader.hpp"
#include "concord/indexing/segment_writer.hpp"

namespace wordwarp::concord {

/// Writes the forms and the types, and leaves `type_of_form` with the index's own numbers. A type
/// that the index has keeps its number. Returns how many types there now are. `meanwhile` runs on
/// a thread that would be idle, and may read the forms.
std::size_t write_dictionary(Dictionary& dictionary, const std::function<void()>& meanwhile,
                             const Context& context, SegmentWriter& out);

}  // namespace wordwarp::concord

#pragma once

#include <optional>
#include <vector>

#include "base/stretch.hpp"
#include "concord/index/index_data.hpp"
#include "concord/query/syntax.hpp"

/// Turns conditions on documents and other regions into stretches of tokens.
namespace wordwarp::concord {

/// The stretches are in order, and none overlaps another.
using Stretches = std::vector<base::Stretch>;

/// The tokens for which a filter holds. A token outside every region of some name has the empty
/// value for their attributes, and one inside several of a name has the values of them all.
Stretches tokens_that_fit(const IndexData& index, const Condition& filter, const QueryText& source,
                          const Context& context);

/// The regions that a tag such as `<u who="A">` stands for, in order of their starts. Some may lie
/// inside others. Returns nothing if no regions have that name, or they lack one of its attributes.
std::optional<std::vector<base::Stretch>> regions_that_fit(const IndexData& index, const Tag& tag,
                                                           const QueryText& source,
                                                           const Context& context);

/// Throws a `QueryError` that says what the corpus has in place of the tag's region or attribute.
[[noreturn]] void throw_no_region(const IndexData& index, const Tag& tag, const QueryText& source);

/// The outermost regions that a tag stands for. Here `s` is every sentence, marked out or not.
Stretches regions_named(const IndexData& index, const Tag& tag, const QueryText& source,
                        const Context& context);

/// The stretch that holds the position, or an empty one if none does.
base::Stretch stretch_at(const Stretches& stretches, std::uint64_t position);

/// Leaves out the regions that lie inside others. They must come in order of their starts.
Stretches outermost(std::vector<base::Stretch> regions);

}  // namespace wordwarp::concord

#pragma once

#include <optional>
#include <string>

#include "concord/query/syntax.hpp"
#include "concord/query/token_test.hpp"

namespace wordwarp::concord {

/// Looks up a condition on a token, such as `lemma="go" & deprel="root"`, in an index. It may
/// speak of no other token by a label.
TokenTest compile_test(const Lookup& lookup, Condition condition);

/// The layer in which to look for what `wanted` accepts. It is the one that is named, but for two
/// cases that get a note: `tag` is `pos` for a value that only that has, and with no lemmas
/// `lemma_lc` is `lc`.
std::string settle_layer(const IndexData& index, const std::string& name, const TextTest& wanted,
                         const Context& context);

}  // namespace wordwarp::concord

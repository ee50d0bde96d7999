#pragma once

#include <optional>
#include <string>

#include "concord/query/syntax.hpp"
#include "concord/query/token_test.hpp"

namespace wordwarp::concord {

/// Looks up a condition on a token, such as `lemma="go" & deprel="root"`, in an index. It may
/// speak of no other token by a label.
TokenTest compile_test(const Lookup& lookup, Condition condition);

/// Chooses the layer in which to look for values that `wanted` accepts. That is the named layer,
/// but for two cases that get a note: `tag` becomes `pos` if only `pos` has such a value, and
/// `lemma_lc` becomes `lc` if there are no lemmas.
std::string settle_layer(const IndexData& index, const std::string& name, const TextTest& wanted,
                         const Context& context);

}  // namespace wordwarp::concord

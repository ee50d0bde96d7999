#pragma once

#include <optional>
#include <string>

#include "concord/query/syntax.hpp"
#include "concord/query/token_test.hpp"

namespace wordwarp::concord {

/// Looks up a condition on a token, such as `lemma="go" & deprel="root"`, in an index.
TokenTest compile_test(const IndexData& index, Condition condition, const QueryText& source,
                       const Context& context);

/// The layer in which to look for what `wanted` accepts. It is the one that is named, but for two
/// cases that get a note: `tag` is `pos` for a value that only that has, and with no lemmas
/// `lemma_lc` is `lc`.
std::string settle_layer(const IndexData& index, const std::string& name, const TextTest& wanted,
                         const Context& context);

}  // namespace wordwarp::concord

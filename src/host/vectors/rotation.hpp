#pragma once

#include "base/matrix.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::vectors {

/// The orthogonal matrix R for which `from` R lies nearest to `to`, by least squares (orthogonal
/// Procrustes). With U S V' the singular value decomposition of `from`' `to`, it is U V'.
base::Matrix fit_rotation(const base::Matrix& from, const base::Matrix& to, const Context& context);

/// Each row times the matrix.
base::Matrix rotated(const base::Matrix& rows, const base::Matrix& rotation,
                     const Context& context);

}  // namespace wordwarp::vectors

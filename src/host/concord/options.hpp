#pragma once

#include <string>

#include "wordwarp/concordance.hpp"
#include "wordwarp/options.hpp"

/// Options that searches and lists share.
namespace wordwarp::concord {

void declare_layer(Options& options, const Layer& layer, std::string& name,
                   const std::string& help);
void declare_where(Options& options, std::string& where);
void declare_within(Options& options, std::string& region);
void declare_span(Options& options, Span& span);

}  // namespace wordwarp::concord

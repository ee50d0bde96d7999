#pragma once

#include "base/names.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

inline base::Names<LineFormat> format_names() {
  return {{"text", LineFormat::kText},
          {"tsv", LineFormat::kTsv},
          {"csv", LineFormat::kCsv},
          {"jsonl", LineFormat::kJsonl},
          {"html", LineFormat::kHtml}};
}

}  // namespace wordwarp::concord

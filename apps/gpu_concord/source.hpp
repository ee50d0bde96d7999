#pragma once

#include <string>
#include <vector>

#include "wordwarp/lists.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::cli {

/// The text that a command works on.
struct Source {
  std::vector<std::string> corpus;
  std::string index;
  IndexOptions options;
  CacheOptions cache;

  /// --corpus, and how to index it.
  void declare_corpus(Options& flags);
  /// Those, --index and the cache.
  void declare(Options& flags);

  /// With nothing named, takes $WORDWARP_CORPUS or else the bundled sample, and says which.
  void complete(const Context& context, const std::string& locale = "");
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] Index open(const Context& context) const;
  /// For keywords: a corpus, an index, a frequency list, or nothing.
  [[nodiscard]] Reference open_reference(const std::vector<std::string>& paths, const Index& own,
                                         const Context& context) const;
};

/// "1,200 tokens, 400 words, 2 documents, 31.0 kB", and any layers and fields.
std::string describe(const Index& index);

}  // namespace wordwarp::cli

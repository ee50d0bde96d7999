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

  /// Declares --corpus and the flags that say how to index it.
  void declare_corpus(Options& flags);
  /// Declares the same flags, and also --index and those of the cache.
  void declare(Options& flags);

  /// Checks the flags. If no text is named, takes $WORDWARP_CORPUS or else the bundled sample.
  void complete(const Context& context, const std::string& locale = "");
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] Index open(const Context& context) const;
  /// Opens the reference for keywords, which may be a corpus, an index or a frequency list.
  [[nodiscard]] Reference open_reference(const std::vector<std::string>& paths, const Index& own,
                                         const Context& context) const;
};

/// Returns text such as "1,200 tokens, 400 words, 2 documents, 31.0 kB", and any layers and fields.
std::string describe(const Index& index);

}  // namespace wordwarp::cli

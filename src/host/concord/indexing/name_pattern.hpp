#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "concord/indexing/form_reader.hpp"

namespace re2 {
class RE2;
}

namespace wordwarp::concord {

/// Such as "{genre}/{author}_{title*}_{year}". A field holds none of the texts that part the
/// fields, unless it has a star, so that no name can be read in two ways.
class NamePattern {
 public:
  /// Throws `UsageError` if it is malformed.
  explicit NamePattern(const std::string& pattern);

  /// None if the document's file does not fit.
  [[nodiscard]] std::optional<text::Metadata> fields_of(std::string_view document) const;
  /// Gives the documents their fields, and tells of those that do not fit. `is_whole` says that the
  /// index will have no others.
  void apply(Dictionary& dictionary, bool is_whole, const Context& context) const;

 private:
  void add_field(std::string name);
  [[nodiscard]] std::optional<text::Metadata> match(std::string_view name) const;
  [[noreturn]] void fail(std::string_view problem) const;

  std::string pattern_;
  /// A nameless one is not kept.
  std::vector<std::string> fields_;
  std::optional<std::size_t> starred_;
  std::vector<std::string> separators_;
  std::shared_ptr<const re2::RE2> regex_;
};

}  // namespace wordwarp::concord

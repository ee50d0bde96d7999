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

/// Reads fields from files' names by a pattern such as "{genre}/{author}_{title*}_{year}". Only a
/// starred field may hold the separators between fields, so no name can be read in two ways.
class NamePattern {
 public:
  /// Throws `UsageError` if it is malformed.
  explicit NamePattern(const std::string& pattern);

  /// Returns nothing if the name of the document's file does not fit the pattern.
  [[nodiscard]] std::optional<text::Metadata> fields_of(std::string_view document) const;
  /// Gives the documents their fields, and warns of those that do not fit. `is_whole` says that the
  /// index will have no other documents, and then it is an error if none fits.
  void apply(Dictionary& dictionary, bool is_whole, const Context& context) const;

 private:
  void add_field(std::string name);
  [[nodiscard]] std::optional<text::Metadata> match(std::string_view name) const;
  [[noreturn]] void fail(std::string_view problem) const;

  std::string pattern_;
  /// The fields' names. A field with an empty name is matched but not kept.
  std::vector<std::string> fields_;
  std::optional<std::size_t> starred_;
  std::vector<std::string> separators_;
  std::shared_ptr<const re2::RE2> regex_;
};

}  // namespace wordwarp::concord

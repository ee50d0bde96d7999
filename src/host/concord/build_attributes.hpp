#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/word_table.hpp"
#include "concord/form_reader.hpp"
#include "concord/index_format.hpp"

namespace wordwarp::concord {

/// Numbers the values that the forms have on each layer.
class AttributeBuilder {
 public:
  void build(const Dictionary& dictionary, const TextOptions& options);
  void write_and_free(io::ContainerWriter& out);
  [[nodiscard]] bool has_given_tokens() const { return has_given_tokens_; }

 private:
  struct Values {
    base::WordList list;
    std::vector<std::uint32_t> of_form;
  };

  static Values number(const Dictionary& dictionary, Attribute attribute,
                       const TextOptions& options);

  std::array<Values, kAttributeCount> values_;
  bool has_given_tokens_ = false;
};

}  // namespace wordwarp::concord

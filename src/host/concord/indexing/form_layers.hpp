#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/word_list.hpp"
#include "concord/indexing/form_reader.hpp"
#include "concord/indexing/segment_writer.hpp"

namespace wordwarp::concord {

/// Numbers the values that the forms have on each of the usual layers.
class FormLayers {
 public:
  void build(const Dictionary& dictionary, const TextOptions& options);
  void write_and_free(SegmentWriter& out);
  [[nodiscard]] bool has_given_tokens() const { return has_given_tokens_; }

 private:
  struct Values {
    base::WordList list;
    std::vector<std::uint32_t> of_form;
  };

  static Values number(const Dictionary& dictionary, std::size_t layer, const TextOptions& options);

  /// One entry for each usual layer, and a last one for contractions. An unused layer's is empty.
  std::array<Values, text::kUsualLayers.size() + 1> values_;
  bool has_given_tokens_ = false;
};

}  // namespace wordwarp::concord

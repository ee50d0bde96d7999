#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"
#include "concord/indexing/annotations.hpp"
#include "concord/indexing/attribute_rows.hpp"
#include "concord/indexing/form_key.hpp"
#include "tagger/annotator.hpp"
#include "text/reading/chunk_reader.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// The forms and the documents of a segment, all numbered from 0. Types are in no useful order yet.
struct Dictionary {
  [[nodiscard]] FormKey form(std::size_t id) const { return {forms[id], token_sizes[id]}; }

  /// Each form's key.
  base::WordList forms;
  std::vector<std::uint16_t> token_sizes;
  std::vector<std::uint32_t> type_of_form;
  base::WordList types;
  base::WordList names;
  base::WordList preambles;
  AttributeRows fields;
  /// Each document's first token, and then the number of tokens. Any tokens before the first start
  /// belong to the last document of the segment before.
  std::vector<std::uint64_t> document_starts;
};

/// Reads the text in parallel, and hands over each token's form, in order. The tagging may be null.
Dictionary read_forms(text::ChunkReader& reader, tagger::Tagging* tagging,
                      const IndexOptions& options, const Context& context, Annotations& annotations,
                      const std::function<void(std::span<const std::uint32_t>)>& take_forms);

}  // namespace wordwarp::concord

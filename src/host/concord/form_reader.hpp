#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"
#include "concord/document_fields.hpp"
#include "concord/form_key.hpp"
#include "text/chunk_reader.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// All of an index but the tokens' forms and the postings. Types are in no useful order yet.
struct Dictionary {
  [[nodiscard]] FormKey form(std::size_t id) const { return {forms[id], token_sizes[id]}; }

  /// Their keys.
  base::WordList forms;
  std::vector<std::uint16_t> token_sizes;
  std::vector<std::uint32_t> type_of_form;
  base::WordList types;
  base::WordList names;
  base::WordList preambles;
  DocumentFields fields;
  /// One for each document, and then the number of tokens.
  std::vector<std::uint64_t> document_starts;
};

/// Reads the text in parallel, and hands over each token's form, in order.
Dictionary read_forms(text::ChunkReader& reader, const IndexOptions& options,
                      const Context& context,
                      const std::function<void(std::span<const std::uint32_t>)>& take_forms);

}  // namespace wordwarp::concord

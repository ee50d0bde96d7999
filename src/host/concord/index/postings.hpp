#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/pages.hpp"
#include "concord/index/index_data.hpp"

/// Where each type occurs. The corpus is cut into blocks that are inverted one by one, so memory
/// and time for each stay the same however long it is. A block is a count of its types; for each,
/// in order, its id and where its list ends; then the lists, as gaps in base-128.
namespace wordwarp::concord {

/// Encodes one block of postings at a time, and reuses its buffers.
class BlockEncoder {
 public:
  static constexpr std::uint64_t kMostTokens = std::uint64_t{1} << 20;
  /// The memory needed for each token of a block, counting the input and the result.
  static constexpr std::uint64_t kBytesPerToken = 16;

  explicit BlockEncoder(std::size_t types) : ends_(types) {}

  /// `types` has each token's type. The result is valid until the next call.
  std::string_view encode(std::span<const std::uint32_t> types);

 private:
  base::PageArray<std::uint32_t> ends_;  ///< By type; all zero between calls.
  base::PageArray<std::uint32_t> places_;
  base::PageArray<char> bytes_;
  std::vector<std::uint64_t> present_;
};

/// Roughly how often the types occur, without decoding their lists.
std::uint64_t estimate_occurrences(const IndexData& index, std::span<const std::uint32_t> types);

/// Counts every type exactly, several times as fast as a pass over the tokens would. Collective.
std::vector<std::uint64_t> count_occurrences(const IndexData& index, const Context& context);

/// Appends the positions of a type in one block, in order.
void append_occurrences(const IndexData& index, std::uint64_t block, std::uint32_t type,
                        std::vector<std::uint64_t>& positions);

}  // namespace wordwarp::concord

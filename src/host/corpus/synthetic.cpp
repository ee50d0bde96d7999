#include "corpus/synthetic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.hpp"
#include "base/random.hpp"
#include "base/token_id.hpp"
#include "corpus/corpus_data.hpp"

namespace wordwarp::corpus {

Corpus make_synthetic(std::uint32_t words, std::uint64_t tokens, std::uint64_t seed) {
  constexpr std::uint64_t kSentenceTokens = 25;
  const std::uint32_t per_topic = words / kSyntheticTopics;
  std::vector<std::uint32_t> ids(tokens);
  std::vector<std::uint64_t> counts(words);
  for (std::uint64_t at = 0; at < tokens; ++at) {
    const std::uint32_t topic =
        base::below(base::random_bits(~seed, at / kSentenceTokens), kSyntheticTopics);
    const double uniform = (base::signed_unit(base::random_bits(seed, at)) + 1.0) / 2;
    const auto rank = static_cast<std::uint32_t>(std::pow(per_topic + 1.0, uniform)) - 1;
    ids[at] = (rank * kSyntheticTopics) + topic;
    ++counts[ids[at]];
  }

  std::vector<std::uint32_t> order(words);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, [&](auto a, auto b) { return std::pair(counts[b], a) < std::pair(counts[a], b); });
  const auto data = std::make_shared<CorpusData>();
  std::vector<std::uint32_t> id_of(words);
  for (std::uint32_t id = 0; id < words && counts[order[id]] > 0; ++id) {
    id_of[order[id]] = id;
    data->vocabulary.words.push_back('w' + std::to_string(order[id]));
    data->vocabulary.counts.push_back(counts[order[id]]);
  }
  for (std::uint64_t at = 0; at < tokens; ++at) {
    ids[at] = id_of[ids[at]] | (at % kSentenceTokens == 0 ? base::kSentenceStart : 0);
  }
  const std::string_view bytes = base::bytes_of(ids);
  data->storage = std::make_unique<io::Spool>(bytes.size(), "");
  data->storage->append(bytes);
  data->ids = base::values_in<std::uint32_t>(data->storage->seal(bytes.size()));
  data->shard = Shard::whole(tokens);
  data->tokens_read = tokens;
  return Corpus(data);
}

}  // namespace wordwarp::corpus

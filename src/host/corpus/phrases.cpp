#include "wordwarp/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/token_id.hpp"
#include "corpus/pair_counts.hpp"
#include "corpus/read_corpus.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

using corpus::PairCount;

constexpr std::size_t kIdsAtOnce = std::size_t{1} << 16;

void check_options(const PhraseOptions& options) {
  for (const double threshold : options.thresholds) {
    if (options.score == PhraseScore::kNpmi && !(threshold >= -1 && threshold < 1))
      throw UsageError(
          fmt::format("with npmi, --threshold must be from -1 up to 1, not {}", threshold));
    if (!std::isfinite(threshold)) throw UsageError("--threshold must be a finite number");
  }
  bool splits = !text::is_utf8(options.joiner);
  for (std::size_t at = 0; !splits && at < options.joiner.size();)
    splits = text::is_separator(text::next_code_point(options.joiner, at));
  if (splits) throw UsageError("--joiner must be text with no space in it, such as _");
}

/// The text as ids, which each pass rewrites.
class Joiner {
 public:
  Joiner(corpus::CorpusData corpus, const PhraseOptions& options, const Context& context)
      : options_(&options),
        context_(&context),
        counts_(std::move(corpus.vocabulary.counts)),
        storage_(std::move(corpus.storage)),
        ids_(corpus.ids) {
    for (std::size_t id = 0; id < counts_.size(); ++id) words_.intern(corpus.vocabulary.words[id]);
  }

  void run_pass(double threshold, int pass, std::vector<Phrase>& phrases) {
    const std::vector<PairCount> pairs = find_pairs(threshold);
    std::vector<std::uint32_t> joined;
    for (const PairCount& pair : pairs) {
      phrases.push_back({fmt::format("{}{}{}", words_.words()[pair.first], options_->joiner,
                                     words_.words()[pair.second]),
                         pair.count, score(pair), pass});
      joined.push_back(words_.intern(phrases.back().text));
    }
    rewrite(pairs, joined);
  }

  void write(OutputFile& file) const {
    std::string text;
    for (std::size_t at = 0; at < ids_.size(); ++at) {
      if (at % kIdsAtOnce == 0) {
        base::report_progress(*context_, {"saving", "words", at, ids_.size()});
        file.write(text);
        text.clear();
      }
      text += words_.words()[base::word_of(ids_[at])];
      text += at + 1 == ids_.size() || base::starts_sentence(ids_[at + 1]) ? '\n' : ' ';
    }
    file.write(text);
    base::report_progress(*context_, {"saving", "words", ids_.size(), ids_.size()});
  }

 private:
  [[nodiscard]] double score(const PairCount& pair) const {
    const auto tokens = static_cast<double>(ids_.size());
    const auto count = static_cast<double>(pair.count);
    const double by_chance = static_cast<double>(counts_[pair.first]) *
                             static_cast<double>(counts_[pair.second]) / tokens;
    if (options_->score == PhraseScore::kNpmi)
      return std::log(count / by_chance) / std::log(tokens / count);
    return (count - static_cast<double>(options_->min_count)) / by_chance;
  }

  [[nodiscard]] std::vector<PairCount> find_pairs(double threshold) const {
    std::vector<char> eligible(counts_.size());
    std::ranges::transform(counts_, eligible.begin(), [&](std::uint64_t count) {
      // A pair's word2phrase score is at most the tokens over either word's count.
      const bool is_too_common =
          options_->score == PhraseScore::kWord2phrase &&
          static_cast<double>(count) * threshold > static_cast<double>(ids_.size());
      return count >= options_->min_count && !is_too_common;
    });
    const auto keep = [&](const PairCount& pair) {
      return pair.count >= options_->min_count && score(pair) > threshold;
    };
    return corpus::count_pairs(ids_, eligible, keep, options_->memory_bytes, *context_);
  }

  void rewrite(std::span<const PairCount> pairs, std::span<const std::uint32_t> joined) {
    std::vector<std::size_t> starts(counts_.size() + 1);
    for (const PairCount& pair : pairs) ++starts[pair.first + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    counts_.assign(words_.size(), 0);

    auto storage = std::make_unique<io::Spool>(options_->memory_bytes, context_->temp_directory);
    std::vector<std::uint32_t> out;
    for (std::size_t at = 0; at < ids_.size();) {
      base::report_progress(*context_, {"joining", "words", at, ids_.size()});
      for (out.clear(); at < ids_.size() && out.size() < kIdsAtOnce;) {
        std::uint32_t token = ids_[at++];
        const std::uint32_t word = base::word_of(token);
        const auto own = pairs.subspan(starts[word], starts[word + 1] - starts[word]);
        // The mark of a sentence's start keeps the next token from matching.
        const auto found = at == ids_.size()
                               ? own.end()
                               : std::ranges::lower_bound(own, ids_[at], {}, &PairCount::second);
        if (found != own.end() && found->second == ids_[at]) {
          token = (token & base::kSentenceStart) | joined[&*found - pairs.data()];
          ++at;
        }
        ++counts_[base::word_of(out.emplace_back(token))];
      }
      storage->append(base::bytes_of(out));
    }
    ids_ = base::values_in<std::uint32_t>(storage->seal(storage->size()));
    storage_ = std::move(storage);
  }

  const PhraseOptions* options_;
  const Context* context_;
  base::WordTable words_;
  std::vector<std::uint64_t> counts_;
  std::unique_ptr<io::Spool> storage_;
  std::span<const std::uint32_t> ids_;
};

}  // namespace

std::vector<Phrase> join_phrases(std::span<const std::string> paths, OutputFile& file,
                                 const PhraseOptions& options, const Context& context) {
  check_options(options);
  Joiner joiner(corpus::read_corpus(paths,
                                    {.text = options.text,
                                     .min_count = 1,
                                     .memory_bytes = options.memory_bytes,
                                     .layer = options.layer},
                                    context),
                options, context);
  std::vector<Phrase> phrases;
  int pass = 0;
  for (const double threshold :
       options.thresholds.empty() ? std::vector{options.usual_threshold()} : options.thresholds)
    joiner.run_pass(threshold, ++pass, phrases);
  joiner.write(file);
  std::ranges::stable_sort(
      phrases, {}, [](const Phrase& phrase) { return std::pair(phrase.pass, -phrase.score); });
  return phrases;
}

}  // namespace wordwarp

#include "corpus/read_corpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/format.hpp"
#include "base/parallel.hpp"
#include "base/token_id.hpp"
#include "text/normalize.hpp"
#include "text/prose_advice.hpp"
#include "text/tokenizer.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::corpus {
namespace {

constexpr std::size_t kAdviceSampleBytes = std::size_t{128} << 10;
constexpr std::uint32_t kDropped = WordCounter::kSkipped;

/// A stretch of the id stream, made without knowledge of what came before it.
struct Stretch {
  std::vector<std::uint32_t> ids;
  /// A sentence starts after the last id.
  bool ends_sentence = false;

  /// Hands a sentence start that no token has carried yet from one stretch to the next.
  void follow(bool& start_pending) {
    if (!ids.empty() && std::exchange(start_pending, false)) ids.front() |= base::kSentenceStart;
    start_pending = start_pending || ends_sentence;
  }
};

struct Worker {
  text::Tokenizer tokenizer;
  WordCounter counter;
  text::Chunk chunk;
  Stretch stretch;

  void turn_chunk_into_ids() {
    const std::span<const text::Token> tokens = tokenizer.split(chunk);
    std::vector<std::uint32_t>& ids = stretch.ids;
    counter.count(chunk.text(), tokens, ids);

    std::size_t next = 0;
    stretch.ends_sentence = false;
    for (const std::uint32_t end : tokenizer.sentence_ends(chunk)) {
      constexpr std::size_t kStride = 16;
      while (next + kStride < ids.size() && tokens[next + kStride].begin < end) next += kStride;
      while (next < ids.size() && (tokens[next].begin < end || ids[next] == kDropped)) ++next;
      if (next < ids.size()) ids[next] |= base::kSentenceStart;
      stretch.ends_sentence = next == ids.size();
    }
    if (counter.has_skipped()) std::erase(ids, kDropped);
  }
};

/// Fills `shared` and the id stream, with ids in no useful order.
void tokenize_all(text::ChunkReader& reader, const TextOptions& options, const Context& context,
                  const ReadingGrain& grain, SharedWords& shared, CorpusData& corpus) {
  const unsigned threads = base::thread_count(context);
  const auto normalize = [&](std::string_view token) { return text::normalize(token, options); };
  std::vector<std::unique_ptr<Worker>> workers;
  workers.reserve(threads);
  for (unsigned i = 0; i < threads; ++i) {
    workers.push_back(std::make_unique<Worker>(
        Worker{text::Tokenizer(options), {shared, normalize, grain.remembered_spellings}}));
  }

  std::string sample;
  bool start_pending = false;
  const auto append = [&](unsigned index) {
    Worker& worker = *workers[index];
    start_pending = start_pending || worker.chunk.document;
    worker.stretch.follow(start_pending);
    corpus.storage->append(base::bytes_of(worker.stretch.ids));
    corpus.text_bytes += worker.chunk.size;
    sample += worker.chunk.text().substr(0, kAdviceSampleBytes - sample.size());
  };
  base::run_pipeline(threads,
                     {.produce = [&](unsigned i) { return reader.next(workers[i]->chunk); },
                      .transform = [&](unsigned i) { workers[i]->turn_chunk_into_ids(); },
                      .consume = append});
  for (const auto& worker : workers) worker->counter.flush();

  warn_of_overlong_tokens(shared.overlong_tokens, context);
  if (const auto advice = text::prose_advice(sample, options)) {
    base::tell(context, Severity::kNote, *advice);
  }
}

/// Builds the vocabulary, and returns each shared id's place in it.
std::vector<std::uint32_t> rank_words(const SharedWords& shared, const CorpusOptions& options,
                                      Vocabulary& vocabulary) {
  const base::WordList& words = shared.table.words();
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  for (std::uint32_t id = 0; id < words.size(); ++id) {
    if (shared.counts[id] >= options.min_count) order.emplace_back(shared.counts[id], id);
  }
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : words[a.second] < words[b.second];
  });
  if (options.max_vocabulary > 0)
    order.resize(std::min<std::uint64_t>(order.size(), options.max_vocabulary));
  std::vector<std::uint32_t> ranks(words.size(), kDropped);
  for (const auto& [count, id] : order) {
    ranks[id] = static_cast<std::uint32_t>(vocabulary.counts.size());
    vocabulary.words.push_back(words[id]);
    vocabulary.counts.push_back(count);
  }
  return ranks;
}

void renumber_stretch(std::span<const std::uint32_t> ranks, Stretch& stretch) {
  std::size_t kept = 0;
  std::uint32_t start = 0;
  for (const std::uint32_t token : stretch.ids) {
    const std::uint32_t rank = ranks[base::word_of(token)];
    start |= token & base::kSentenceStart;
    stretch.ids[kept] = rank | start;
    // The top bit of kDropped keeps the start pending, with no branch to mispredict.
    kept += rank != kDropped ? 1 : 0;
    start &= rank;
  }
  stretch.ids.resize(kept);
  stretch.ends_sentence = start != 0;
}

/// Rewrites the stream in place with ranks for ids, leaving out the words that have none.
void renumber(std::span<const std::uint32_t> ranks, const Context& context,
              const ReadingGrain& grain, CorpusData& corpus) {
  constexpr std::size_t kIdBytes = sizeof(std::uint32_t);
  const unsigned threads = base::thread_count(context);
  std::vector<Stretch> stretches(threads);
  std::vector<std::uint64_t> firsts(threads);
  std::uint64_t taken = 0;
  std::uint64_t written = 0;
  bool start_pending = false;

  const auto take = [&](unsigned i) {
    base::throw_if_cancelled(context);
    stretches[i].ids.resize(
        std::min<std::uint64_t>(grain.renumbered_at_once, corpus.tokens_read - taken));
    firsts[i] = std::exchange(taken, taken + stretches[i].ids.size());
    return !stretches[i].ids.empty();
  };
  const auto translate = [&](unsigned i) {
    corpus.storage->read(firsts[i] * kIdBytes, base::writable_bytes_of(stretches[i].ids));
    renumber_stretch(ranks, stretches[i]);
  };
  const auto put_back = [&](unsigned i) {
    stretches[i].follow(start_pending);
    corpus.storage->overwrite(written * kIdBytes, base::bytes_of(stretches[i].ids));
    written += stretches[i].ids.size();
  };
  base::run_pipeline(threads, {take, translate, put_back});
  corpus.ids = base::values_in<std::uint32_t>(corpus.storage->seal(written * kIdBytes));
}

std::string name_inputs(std::span<const std::string> paths) {
  const std::string first = paths.front() == "-" ? "standard input" : paths.front();
  return paths.size() == 1 ? first
                           : first + " and " + base::count_of(paths.size() - 1, "other path");
}

}  // namespace

void warn_of_overlong_tokens(std::uint64_t count, const Context& context) {
  if (count == 0) return;
  base::tell(context, Severity::kWarning,
             fmt::format("skipped {} longer than {} bytes", base::count_of(count, "token"),
                         base::format_count(text::kMaxWordBytes)));
}

void throw_no_words(std::span<const std::string> paths) {
  if (paths.empty()) throw UsageError("no text to read; name a file or a folder with --corpus");
  throw InputError(fmt::format("found no words in {}; the input is empty or holds no plain text",
                               name_inputs(paths)));
}

CorpusData read_corpus(std::span<const std::string> paths, const CorpusOptions& options,
                       const Context& context, const ReadingGrain& grain) {
  text::ChunkReader reader(paths, options.text, context, grain.chunk_bytes);
  CorpusData corpus;
  corpus.storage = std::make_unique<io::Spool>(options.memory_bytes, context.temp_directory);
  SharedWords shared;
  tokenize_all(reader, options.text, context, grain, shared, corpus);

  corpus.tokens_read = corpus.storage->size() / sizeof(std::uint32_t);
  if (corpus.tokens_read == 0) throw_no_words(paths);
  const std::vector<std::uint32_t> ranks = rank_words(shared, options, corpus.vocabulary);
  if (corpus.vocabulary.counts.empty()) {
    throw InputError(fmt::format(
        "no word in {} reaches --min-count {} (of {}, the commonest occurs {}); lower --min-count "
        "or give more text",
        name_inputs(paths), options.min_count, base::count_of(corpus.tokens_read, "token"),
        base::count_of(std::ranges::max(shared.counts), "time")));
  }
  renumber(ranks, context, grain, corpus);
  return corpus;
}

}  // namespace wordwarp::corpus

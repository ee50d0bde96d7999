#include "corpus/read_corpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/format.hpp"
#include "base/parallel.hpp"
#include "base/token_id.hpp"
#include "corpus/vocabulary.hpp"
#include "text/normalize.hpp"
#include "text/prose_advice.hpp"
#include "text/tokenizer.hpp"

namespace wordwarp::corpus {
namespace {

constexpr std::size_t kAdviceSampleBytes = std::size_t{128} << 10;
constexpr std::uint32_t kDropped = WordCounter::kSkipped;

/// A piece of the id stream, made without knowledge of what came before it.
struct Piece {
  std::vector<std::uint32_t> ids;
  /// A sentence starts after the last id.
  bool ends_sentence = false;

  /// Hands a sentence start that no token has carried yet from one piece to the next.
  void follow(bool& start_pending) {
    if (!ids.empty() && std::exchange(start_pending, false)) ids.front() |= base::kSentenceStart;
    start_pending = start_pending || ends_sentence;
  }
};

struct Worker {
  text::Tokenizer tokenizer;
  WordCounter counter;
  text::Chunk chunk;
  Piece piece;

  void turn_chunk_into_ids() {
    const std::span<const text::Token> tokens = tokenizer.split(chunk);
    std::vector<std::uint32_t>& ids = piece.ids;
    counter.count(chunk.text(), tokens, ids);

    std::size_t next = 0;
    piece.ends_sentence = false;
    for (const std::uint32_t end : tokenizer.sentence_ends(chunk)) {
      constexpr std::size_t kStride = 16;
      while (next + kStride < ids.size() && tokens[next + kStride].begin < end) next += kStride;
      while (next < ids.size() && (tokens[next].begin < end || ids[next] == kDropped)) ++next;
      if (next < ids.size()) ids[next] |= base::kSentenceStart;
      piece.ends_sentence = next == ids.size();
    }
    if (counter.has_skipped()) std::erase(ids, kDropped);
  }
};

void renumber_piece(std::span<const std::uint32_t> ranks, Piece& piece) {
  std::size_t kept = 0;
  std::uint32_t start = 0;
  for (const std::uint32_t token : piece.ids) {
    const std::uint32_t rank = ranks[base::word_of(token)];
    start |= token & base::kSentenceStart;
    piece.ids[kept] = rank | start;
    // The top bit of kDropped keeps the start pending, with no branch to mispredict.
    kept += rank != kDropped ? 1 : 0;
    start &= rank;
  }
  piece.ids.resize(kept);
  piece.ends_sentence = start != 0;
}

}  // namespace

void warn_of_overlong_tokens(std::uint64_t count, const Context& context) {
  if (count == 0) return;
  base::tell(context, Severity::kWarning,
             fmt::format("skipped {} longer than {} bytes", base::count_of(count, "token"),
                         base::format_count(text::kMaxWordBytes)));
}

Draft::Draft(const CorpusOptions& options, const Context& context) : context_(&context) {
  corpus_.options = options;
  corpus_.storage = std::make_unique<io::Spool>(options.memory_bytes, context.temp_directory);
}

void Draft::add_sentence(std::span<const std::string_view> tokens) {
  std::uint32_t start = base::kSentenceStart;
  for (const std::string_view token : tokens) {
    const std::uint32_t id = words_.table.intern(token);
    if (id == words_.counts.size()) words_.counts.push_back(0);
    ++words_.counts[id];
    corpus_.text_bytes += token.size() + 1;
    pending_.push_back(id | std::exchange(start, 0));
  }
  if (pending_.size() >= grain_.renumbered_at_once) store_pending();
}

void Draft::store_pending() {
  corpus_.storage->append(base::bytes_of(pending_));
  corpus_.tokens_read += pending_.size();
  pending_.clear();
}

/// The ids are at first in no useful order.
Draft::Draft(text::ChunkReader& reader, const CorpusOptions& options, const Context& context,
             const ReadingGrain& grain)
    : Draft(options, context) {
  grain_ = grain;
  const unsigned threads = base::thread_count(context);
  const auto normalize = [&](std::string_view token) {
    return text::normalize(token, options.text);
  };
  std::vector<std::unique_ptr<Worker>> workers;
  workers.reserve(threads);
  for (unsigned i = 0; i < threads; ++i) {
    workers.push_back(std::make_unique<Worker>(
        Worker{text::Tokenizer(options.text), {words_, normalize, grain.remembered_spellings}}));
  }

  std::string sample;
  const auto append = [&](unsigned index) {
    Worker& worker = *workers[index];
    ends_sentence_ = ends_sentence_ || worker.chunk.starts_document();
    worker.piece.follow(ends_sentence_);
    corpus_.storage->append(base::bytes_of(worker.piece.ids));
    corpus_.text_bytes += worker.chunk.size;
    sample += worker.chunk.text().substr(0, kAdviceSampleBytes - sample.size());
  };
  base::run_pipeline(threads,
                     {.produce = [&](unsigned i) { return reader.next(workers[i]->chunk); },
                      .transform = [&](unsigned i) { workers[i]->turn_chunk_into_ids(); },
                      .consume = append});
  for (const auto& worker : workers) worker->counter.flush();
  corpus_.tokens_read = corpus_.storage->size() / sizeof(std::uint32_t);

  warn_of_overlong_tokens(words_.overlong_tokens, context);
  if (const auto advice = text::prose_advice(sample, options.text)) {
    base::tell(context, Severity::kNote, *advice);
  }
}

/// Rewrites the stream in place with ranks for ids, leaving out the words that have none.
void Draft::renumber(std::span<const std::uint32_t> ranks) {
  constexpr std::size_t kIdBytes = sizeof(std::uint32_t);
  const unsigned threads = base::thread_count(*context_);
  std::vector<Piece> pieces(threads);
  std::vector<std::uint64_t> firsts(threads);
  std::uint64_t taken = 0;
  std::uint64_t written = 0;
  bool start_pending = false;

  const auto take = [&](unsigned i) {
    base::throw_if_cancelled(*context_);
    pieces[i].ids.resize(
        std::min<std::uint64_t>(grain_.renumbered_at_once, corpus_.tokens_read - taken));
    firsts[i] = std::exchange(taken, taken + pieces[i].ids.size());
    return !pieces[i].ids.empty();
  };
  const auto translate = [&](unsigned i) {
    corpus_.storage->read(firsts[i] * kIdBytes, base::writable_bytes_of(pieces[i].ids));
    renumber_piece(ranks, pieces[i]);
  };
  const auto put_back = [&](unsigned i) {
    pieces[i].follow(start_pending);
    corpus_.storage->overwrite(written * kIdBytes, base::bytes_of(pieces[i].ids));
    written += pieces[i].ids.size();
  };
  base::run_pipeline(threads, {take, translate, put_back});
  corpus_.ids = base::values_in<std::uint32_t>(corpus_.storage->seal(written * kIdBytes));
  corpus_.shard = Shard::whole(written);
  ends_sentence_ = ends_sentence_ || start_pending;
}

CorpusData Draft::finish(Vocabulary vocabulary) {
  store_pending();
  std::vector<std::uint32_t> ranks(words_.table.size(), kDropped);
  for (std::uint32_t rank = 0; rank < vocabulary.words.size(); ++rank) {
    if (const auto id = words_.table.find(vocabulary.words[rank])) ranks[*id] = rank;
  }
  corpus_.vocabulary = std::move(vocabulary);
  renumber(ranks);
  return std::move(corpus_);
}

CorpusData read_corpus(std::span<const std::string> paths, const CorpusOptions& options,
                       const Context& context, const ReadingGrain& grain) {
  text::ChunkReader reader(paths, {options.text, options.layer}, context, grain.chunk_bytes);
  Draft draft(reader, options, context, grain);
  const SharedWords& counted = draft.words();
  return draft.finish(choose_vocabulary(counted.table.words(), counted.counts, options, paths));
}

}  // namespace wordwarp::corpus

#include "corpus/read_corpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <utility>

#include "base/bytes.hpp"
#include "base/pages.hpp"
#include "base/parallel.hpp"
#include "base/token_id.hpp"
#include "corpus/vocabulary.hpp"
#include "text/tokens/normalize.hpp"
#include "text/tokens/prose_advice.hpp"
#include "text/tokens/tokenizer.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::corpus {
namespace {

/// One thread's means of turning chunks into ids.
struct alignas(128) ChunkCounter {
  static constexpr std::size_t kOpeningBytes = std::size_t{128} << 10;

  text::Tokenizer tokenizer;
  text::Chunk chunk;
  /// The thread's earliest chunks, as far as they can be among the first `kOpeningBytes` of all the
  /// text.
  std::map<text::ChunkPlace, std::string> opening;
  std::size_t opening_bytes = 0;

  /// Returns whether a sentence starts after the last id.
  bool count(WordCounter& counter, std::vector<std::uint32_t>& ids) {
    const std::span<const text::Token> tokens = tokenizer.split(chunk);
    counter.count(chunk.text(), tokens, ids);
    std::size_t next = 0;
    bool ends_sentence = false;
    for (const std::uint32_t end : tokenizer.sentence_ends(chunk)) {
      constexpr std::size_t kStride = 16;
      while (next + kStride < ids.size() && tokens[next + kStride].begin < end) next += kStride;
      while (next < ids.size() && tokens[next].begin < end) ++next;
      if (next < ids.size()) ids[next] |= base::kSentenceStart;
      ends_sentence = next == ids.size();
    }
    return ends_sentence;
  }

  void remember_opening(const text::ChunkPlace& place) {
    const bool is_latest = opening.empty() || opening.rbegin()->first < place;
    if (is_latest && opening_bytes >= kOpeningBytes) return;
    opening_bytes +=
        opening.emplace(place, chunk.text().substr(0, kOpeningBytes)).first->second.size();
  }
};

void advise_on_prose(std::span<ChunkCounter> counters, const TextOptions& options,
                     const Context& context) {
  std::map<text::ChunkPlace, std::string> all;
  for (ChunkCounter& counter : counters) all.merge(counter.opening);
  std::string sample;
  for (const auto& [place, text] : all)
    sample += std::string_view(text).substr(0, ChunkCounter::kOpeningBytes - sample.size());
  if (const auto advice = text::prose_advice(sample, options))
    tell(context, Severity::kNote, *advice);
}

}  // namespace

void warn_of_overlong_tokens(std::uint64_t count, const Context& context) {
  if (count == 0) return;
  tell(context, Severity::kWarning,
       fmt::format("skipped {} longer than {} bytes", count_of(count, "token"),
                   format_count(text::kMaxWordBytes)));
}

Draft::Draft(const CorpusOptions& options, const Context& context)
    : context_(&context), totals_(std::nullopt) {
  corpus_.options = options;
  add_workers(1, {});
}

Draft::Draft(std::span<const io::FilePart> files, const CorpusOptions& options,
             const Context& context, const ReadingGrain& grain)
    : context_(&context), totals_(options.text) {
  corpus_.options = options;
  add_workers(thread_count(context), grain);
  const auto tagging = tagger::Tagging::of(options.text, {}, context);
  if (tagging && options.layer == Layer::kLemma && tagging->model().lemmas.keys.size() == 0)
    throw InputError(options.text.tagger + " gives no lemmas, as its treebank had none");
  text::ShardedReader reader(files,
                             {options.text, tagging ? std::nullopt : std::optional(options.layer)},
                             context, grain.chunk_bytes);
  read(reader, tagging.get());
}

void Draft::add_workers(unsigned count, const ReadingGrain& grain) {
  for (unsigned i = 0; i < count; ++i) {
    workers_.push_back({WordCounter(grain.remembered_spellings),
                        DraftIds(corpus_.options.memory_bytes / count, context_->temp_directory)});
  }
}

void Draft::read(text::ShardedReader& reader, tagger::Tagging* tagging) {
  const auto threads = static_cast<unsigned>(workers_.size());
  std::vector<ChunkCounter> counters;
  while (counters.size() < threads) counters.push_back({text::Tokenizer(corpus_.options.text)});
  std::deque<tagger::Annotator> annotators;
  while (tagging != nullptr && annotators.size() < threads)
    annotators.emplace_back(*tagging, corpus_.options.text.sentences);
  std::atomic<bool> some_is_full = true;
  const auto read_until_full = [&](unsigned i) {
    Worker& worker = workers_[i];
    ChunkCounter& own = counters[i];
    while (!some_is_full) {
      const std::optional<text::ChunkPlace> place = reader.next(i, own.chunk);
      if (!place) return;
      worker.text_bytes += own.chunk.size;
      if (tagging != nullptr) {
        annotators[i].annotate(own.chunk);
        text::keep_only_layer({corpus_.options.text, corpus_.options.layer}, own.chunk);
      }
      const bool ends_sentence = own.count(worker.counter, worker.ids);
      worker.stored.add({*place, own.chunk.starts_document(), ends_sentence}, worker.ids);
      worker.ids.clear();
      own.remember_opening(*place);
      if (worker.counter.is_full()) some_is_full = true;
    }
  };
  while (some_is_full.exchange(false)) {
    base::parallel_for(threads, threads, [&](std::size_t i, unsigned) {
      try {
        read_until_full(static_cast<unsigned>(i));
      } catch (...) {
        reader.stop();
        throw;
      }
    });
    if (!some_is_full) reader.finish();
    add_up_counts();
  }
  warn_of_overlong_tokens(totals_.overlong_tokens(), *context_);
  if (tagging == nullptr) advise_on_prose(counters, corpus_.options.text, *context_);
}

void Draft::add_sentence(std::span<const std::string_view> tokens) {
  constexpr std::size_t kIdsInPassage = std::size_t{1} << 16;
  Worker& worker = workers_.front();
  std::uint32_t start = base::kSentenceStart;
  for (const std::string_view token : tokens) {
    worker.ids.push_back(worker.counter.count(token) | std::exchange(start, 0));
    worker.text_bytes += token.size() + 1;
  }
  if (worker.ids.size() < kIdsInPassage) return;
  store_sentences();
  if (worker.counter.is_full()) add_up_counts();
}

void Draft::store_sentences() {
  Worker& worker = workers_.front();
  worker.stored.add({.place = {0, worker.stored.passages().size()}}, worker.ids);
  worker.ids.clear();
}

void Draft::add_up_counts() {
  const unsigned threads = thread_count(*context_);
  std::vector<const WordCounter*> counters(workers_.size());
  std::ranges::transform(workers_, counters.begin(), [](Worker& each) { return &each.counter; });
  const std::vector<std::vector<std::uint32_t>> word_ids = totals_.add(counters, threads);
  base::parallel_for(workers_.size(), threads, [&](std::size_t i, unsigned) {
    workers_[i].stored.define(word_ids[i]);
    workers_[i].counter.clear();
  });
}

Vocabulary Draft::count_words() {
  if (!workers_.front().ids.empty()) store_sentences();
  if (!workers_.front().counter.counts().empty()) add_up_counts();
  Vocabulary all = totals_.list();
  corpus_.tokens_read = std::reduce(all.counts.begin(), all.counts.end());
  for (const Worker& worker : workers_) corpus_.text_bytes += worker.text_bytes;
  return all;
}

std::uint64_t Draft::place_passages() {
  std::vector<DraftIds::Passage*> all;
  for (Worker& worker : workers_) {
    for (DraftIds::Passage& passage : worker.stored.passages()) all.push_back(&passage);
  }
  std::ranges::sort(all, {}, &DraftIds::Passage::place);
  std::uint64_t size = 0;
  for (DraftIds::Passage* passage : all) {
    passage->first = std::exchange(size, size + passage->kept);
    // A start that no id has carried yet passes from one passage to the next.
    passage->starts_sentence = passage->starts_sentence || ends_sentence_;
    ends_sentence_ = passage->ends_sentence || (passage->starts_sentence && passage->kept == 0);
  }
  return size;
}

CorpusData Draft::finish(Vocabulary vocabulary) {
  const unsigned threads = thread_count(*context_);
  const std::vector<std::uint32_t> final_ids = totals_.final_ids_in(vocabulary.words, threads);
  corpus_.vocabulary = std::move(vocabulary);
  base::parallel_for(workers_.size(), threads, [&](std::size_t i, unsigned) {
    workers_[i].stored.count_kept(final_ids, *context_);
  });
  corpus_.shard = Shard::whole(place_passages());

  corpus_.storage =
      std::make_unique<io::Spool>(corpus_.options.memory_bytes, context_->temp_directory);
  io::Spool& stream = *corpus_.storage;
  stream.grow_to(corpus_.shard.all_ids * sizeof(std::uint32_t));
  base::parallel_for(workers_.size(), threads, [&](std::size_t i, unsigned) {
    workers_[i].stored.move_into(stream, final_ids, *context_);
  });
  corpus_.ids = base::values_in<std::uint32_t>(stream.seal(stream.size()));
  return std::move(corpus_);
}

CorpusData read_corpus(std::span<const std::string> paths, const CorpusOptions& options,
                       const Context& context, const ReadingGrain& grain) {
  CorpusData corpus = [&] {
    Draft draft(io::list_files(paths, context), options, context, grain);
    const Vocabulary counted = draft.count_words();
    return draft.finish(choose_vocabulary(counted.words, counted.counts, options, paths));
  }();
  base::trim_heap();
  return corpus;
}

}  // namespace wordwarp::corpus

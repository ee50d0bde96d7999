#include "tagger/annotator.hpp"

#include <algorithm>

#include "device/choose.hpp"
#include "tagger/languages.hpp"
#include "text/tokens/sentence_breaks.hpp"
#include "text/tokens/tokenizer.hpp"
#include "text/tokens/word_edges.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::tagger {
namespace {

using text::SentenceMark;

/// The budget for the word caches of all threads together. Each gets at least `kLeastCacheBytes`.
constexpr std::size_t kCacheBytes = std::size_t{384} << 20;
constexpr std::size_t kLeastCacheBytes = std::size_t{32} << 20;

/// How many tokens ahead memory is prefetched.
constexpr std::size_t kAhead = 8;

/// Whether the first letter or digit of the run that starts here is a small letter.
bool starts_small(std::string_view text, std::size_t at) {
  for (const std::size_t end = std::min(text.size(), at + 16); at < end;) {
    const char32_t code = text::next_code_point(text, at);
    if (text::is_separator(code) || text::is_letter_or_digit(code))
      return text::is_lower_case(code);
  }
  return false;
}

}  // namespace

Tagging::Tagging(std::shared_ptr<const Model> model, const Placement& placement,
                 const Context& context)
    : model_(std::move(model)),
      context_(&context),
      insists_on_gpu_(placement.backend == Backend::kCuda) {
  const std::vector<Gpu> gpus = device::choose_gpus(placement, false, context);
  if (gpus.empty()) return;
  device::note_if_several(gpus, context);
  try {
    on_gpu_ = upload_model(*model_, gpus[0]);
  } catch (const DeviceError& error) {
    give_up_gpu(error.what());
  }
}

std::unique_ptr<Tagging> Tagging::of(const TextOptions& options, const Placement& placement,
                                     const Context& context) {
  if (options.tagger.empty()) return nullptr;
  return std::make_unique<Tagging>(Model::load(path_of_tagger(options.tagger), context), placement,
                                   context);
}

void Tagging::give_up_gpu(std::string_view cause) {
  if (insists_on_gpu_) throw;
  if (!has_failed_.exchange(true))
    tell(*context_, Severity::kNote, "running on the CPU: " + std::string(cause));
}

Annotator::Annotator(Tagging& tagging, SentenceUnit sentences)
    : tagging_(&tagging), sentences_(sentences) {}

void Annotator::annotate(text::Chunk& chunk) {
  if (!cache_ || cache_->bytes() >
                     std::max(kLeastCacheBytes, kCacheBytes / thread_count(*tagging_->context_))) {
    cache_.reset();
    cache_ = std::make_unique<WordCache>(tagging_->model());
    scored_words_ = 0;
  }
  given_.clear();
  words_.clear();
  std::size_t done = 0;
  for (const text::GivenToken& own : chunk.given) {
    cut_text(chunk, std::exchange(done, own.token.end), own.token.begin);
    given_.push_back(own);
    words_.push_back(cache_->add_word(chunk.labels.value(own.first_label)));
  }
  cut_text(chunk, done, chunk.size);
  mark_sentences(chunk.text());
  arrange_stretches();
  if (!given_.empty()) score();
  write_labels(chunk);
}

void Annotator::cut_text(const text::Chunk& chunk, std::size_t begin, std::size_t end) {
  const std::string_view text = chunk.text().substr(0, end);
  if (chunk.given.empty()) {
    const std::span<const text::Token> all = by_spaces_.split(chunk);
    runs_.assign(all.begin(), all.end());
    text::join_broken_words(text, runs_);
  } else {
    runs_.clear();
    text::split_at_separators(text, text::make_token(begin, end), runs_);
  }
  if (runs_.empty()) return;
  cache_->find_runs(text, runs_, run_numbers_);
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    cache_->prefetch_run(run_numbers_[std::min(i + (2 * kAhead), runs_.size() - 1)]);
    cache_->prefetch_parts(run_numbers_[std::min(i + kAhead, runs_.size() - 1)]);
    if (i + kAhead < runs_.size() && run_numbers_[i + kAhead] == base::WordTable::kMissing)
      cache_->prefetch_new_run(runs_[i + kAhead].in(text));
    const text::Token run = runs_[i];
    if (run_numbers_[i] == base::WordTable::kMissing) {
      const bool goes_on =
          i + 1 < runs_.size() &&
          !text::ends_paragraph(text::Token{run.end, runs_[i + 1].begin}.in(text), sentences_);
      run_numbers_[i] = cache_->add_run(
          run.in(text), what_follows(run.in(text), goes_on ? runs_[i + 1].in(text) : ""));
    }
    for (const WordCache::Part& part : cache_->parts_of(run_numbers_[i])) {
      given_.push_back({{run.begin + part.written.begin, run.begin + part.written.end},
                        SentenceMark::kUnknown,
                        part.starts_contraction,
                        kNoLabels});
      words_.push_back(part.word);
    }
  }
}

/// A sentence ends with its paragraph, or with a stop and any marks that cling to it, unless the
/// text goes on in lower case. The model has kept the stops of the abbreviations that it knows.
void Annotator::mark_sentences(std::string_view text) {
  bool follows_stop = false;
  for (std::size_t i = 0; i < given_.size(); ++i) {
    const text::Token token = given_[i].token;
    cache_->prefetch_word(words_[std::min(i + kAhead, words_.size() - 1)]);
    const WordCache::Facts& facts = cache_->facts(words_[i]);
    const std::string_view gap =
        text::Token{i > 0 ? given_[i - 1].token.end : 0, token.begin}.in(text);
    const bool clings =
        gap.empty() && (facts.initial == Spelling::kPunctuation || token.begin == token.end);
    const bool starts = i == 0 || (follows_stop && !clings && !starts_small(text, token.begin)) ||
                        (!gap.empty() && gap != " " && text::ends_paragraph(gap, sentences_));
    if (given_[i].mark == SentenceMark::kUnknown)
      given_[i].mark = starts ? SentenceMark::kStarts : SentenceMark::kContinues;
    follows_stop = (follows_stop && clings) ||
                   (facts.is_stop && !(i > 0 && token.in(text) == "." &&
                                       cache_->facts(words_[i - 1]).is_abbreviation));
  }
}

void Annotator::arrange_stretches() {
  tokens_.assign(kEdgeTokens, kEdgeWord);
  stretches_.clear();
  std::string initials;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    tokens_.push_back(words_[i]);
    initials += cache_->facts(words_[i]).initial;
    if (i + 1 < words_.size() && given_[i + 1].mark != SentenceMark::kStarts &&
        initials.size() < kLongestStretch)
      continue;
    const auto size = static_cast<std::uint32_t>(initials.size());
    stretches_.push_back(
        {static_cast<std::uint32_t>(tokens_.size()) - size, size, style_of(initials)});
    tokens_.resize(tokens_.size() + kEdgeTokens, kEdgeWord);
    initials.clear();
  }
}

void Annotator::score() {
  tags_.resize(tokens_.size());
  const Batch batch{cache_->rows(), std::exchange(scored_words_, cache_->rows().size()), tokens_,
                    stretches_};
  try {
    if (!scorer_)
      scorer_ = tagging_->on_gpu_ ? tagging_->on_gpu_() : make_cpu_scorer(tagging_->model());
    scorer_->score(batch, tags_);
  } catch (const DeviceError& error) {
    tagging_->give_up_gpu(error.what());
    scorer_ = make_cpu_scorer(tagging_->model());
    scorer_->score(batch, tags_);
  }
}

/// Tokens with the same word and tags share their labels, unless their file gave them more.
void Annotator::label(text::GivenToken& given, std::uint32_t word, Tags tags,
                      const text::Labels& old_labels) {
  const Model& model = tagging_->model();
  WordCache::Reading& reading = cache_->reading(word, tags);
  const std::uint32_t old =
      std::exchange(given.first_label, static_cast<std::uint32_t>(labels_.size()));
  if (old == kNoLabels) {
    if (std::exchange(reading.chunk, chunks_) == chunks_) {
      given.first_label = reading.first_label;
      return;
    }
    reading.first_label = given.first_label;
  }
  labels_.add(text::kWordLayer, cache_->spelling(word));
  labels_.add(text::kLemmaLayer, cache_->lemma(reading));
  labels_.add(text::kPosLayer, model.upos_names[tags.upos]);
  if (const std::string& name = model.xpos_names[tags.upos][tags.xpos]; !name.empty())
    labels_.add(xpos_layer_, name);
  if (old == kNoLabels) return;
  for (std::size_t at = old, end = old_labels.end_of_word(old); at < end; ++at) {
    const text::LayerId layer = old_labels.layer(at);
    if (layer > text::kPosLayer && layer != xpos_layer_ && layer != upos_layer_)
      labels_.add(layer, old_labels.value(at));
  }
}

void Annotator::write_labels(text::Chunk& chunk) {
  if (chunk.given.empty()) {
    chunk.layer_names.clear();
    for (const std::string_view name : text::kUsualLayers) chunk.layer_names.push_back(name);
  }
  xpos_layer_ =
      chunk.find_layer("xpos").value_or(static_cast<text::LayerId>(chunk.layer_names.size()));
  if (xpos_layer_ == chunk.layer_names.size()) chunk.layer_names.push_back("xpos");
  // Where a file has both, `upos` would hide the model's tags.
  upos_layer_ = chunk.find_layer("upos").value_or(text::kPosLayer);
  ++chunks_;
  labels_.clear();
  auto given = given_.begin();
  for (const Stretch& stretch : stretches_) {
    for (std::size_t at = stretch.first; at < stretch.first + stretch.size; ++at, ++given) {
      cache_->prefetch_word(tokens_[std::min(at + (2 * kAhead), tokens_.size() - 1)]);
      cache_->prefetch_reading(tokens_[std::min(at + kAhead, tokens_.size() - 1)]);
      cache_->prefetch_texts(tokens_[std::min(at + (kAhead / 2), tokens_.size() - 1)]);
      label(*given, tokens_[at], tags_[at], chunk.labels);
    }
  }
  std::swap(chunk.given, given_);
  std::swap(chunk.labels, labels_);
  chunk.is_all_given = true;
}

}  // namespace wordwarp::tagger

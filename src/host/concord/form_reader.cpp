#include "concord/form_reader.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/word_table.hpp"
#include "corpus/read_corpus.hpp"
#include "text/normalize.hpp"
#include "text/tokenizer.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

using base::WordTable;
using text::Token;

/// The forms and types that all threads have met.
struct SharedForms {
  std::shared_mutex mutex;
  WordTable forms;
  WordTable types;
  std::vector<std::uint16_t> token_sizes;
  std::vector<std::uint32_t> type_of_form;

  std::uint32_t intern(std::string_view form, const WordTable::Key& form_key,
                       std::size_t token_size, std::string_view type,
                       const WordTable::Key& type_key) {
    const std::uint32_t id = forms.intern(form, form_key);
    if (id == token_sizes.size()) {
      token_sizes.push_back(static_cast<std::uint16_t>(token_size));
      type_of_form.push_back(types.intern(type, type_key));
    }
    return id;
  }
};

/// A chunk as forms. Its last token's form goes on into the next chunk, and so is left open.
class Worker {
 public:
  Worker(SharedForms& shared, const TextOptions& options)
      : shared_(&shared), options_(&options), tokenizer_(options) {}

  text::Chunk chunk;
  std::vector<std::uint32_t> ids;
  /// Where the first token starts, or the chunk's size.
  std::size_t head_size = 0;
  std::optional<Token> last_token;
  std::uint64_t overlong_tokens = 0;

  void turn_chunk_into_forms() {
    std::span<const Token> tokens = without_overlong(tokenizer_.split(chunk));
    head_size = tokens.empty() ? chunk.size : tokens.front().begin;
    last_token = tokens.empty() ? std::nullopt : std::optional(tokens.back());
    ids.resize(std::max<std::size_t>(tokens.size(), 1) - 1);
    find_known_forms(tokens);
    add_new_forms(tokens);
  }

 private:
  struct NewForm {
    std::size_t place;
    WordTable::Key form_key;
    WordTable::Key type_key;
  };

  [[nodiscard]] std::string_view form_at(std::span<const Token> tokens, std::size_t place) const {
    return Token{tokens[place].begin, tokens[place + 1].begin}.in(chunk.text());
  }

  /// A skipped token stays in the text, as part of the form before it.
  std::span<const Token> without_overlong(std::span<const Token> tokens) {
    const auto fits = [](Token token) { return token.end - token.begin <= text::kMaxWordBytes; };
    if (std::ranges::all_of(tokens, fits)) return tokens;
    kept_.clear();
    std::ranges::copy_if(tokens, std::back_inserter(kept_), fits);
    overlong_tokens += tokens.size() - kept_.size();
    return kept_;
  }

  void find_known_forms(std::span<const Token> tokens) {
    constexpr std::size_t kFormsPerLock = 2048;  // A thread with forms to add waits for so many.
    for (std::size_t first = 0; first < ids.size(); first += kFormsPerLock) {
      const std::shared_lock lock(shared_->mutex);
      shared_->forms.find_all(
          std::min(kFormsPerLock, ids.size() - first),
          [&](std::size_t i) { return form_at(tokens, first + i); }, &ids[first]);
    }
  }

  /// Types and keys are worked out before the lock is taken.
  void add_new_forms(std::span<const Token> tokens) {
    new_forms_.clear();
    new_types_.clear();
    for (std::size_t place = 0; place < ids.size(); ++place) {
      if (ids[place] != WordTable::kMissing) continue;
      const std::string type = type_of_token(tokens[place].in(chunk.text()), *options_);
      new_types_.push_back(type);
      new_forms_.push_back(
          {place, WordTable::padded_key(form_at(tokens, place)), WordTable::key_of(type)});
    }
    constexpr std::size_t kAhead = 12;
    const std::scoped_lock lock(shared_->mutex);
    for (std::size_t i = 0; i < new_forms_.size(); ++i) {
      const NewForm& later = new_forms_[std::min(i + kAhead, new_forms_.size() - 1)];
      shared_->forms.prefetch(later.form_key);
      shared_->types.prefetch(later.type_key);
      const auto& [place, form_key, type_key] = new_forms_[i];
      ids[place] =
          shared_->intern(form_at(tokens, place), form_key, tokens[place].end - tokens[place].begin,
                          new_types_[i], type_key);
    }
  }

  SharedForms* shared_;
  const TextOptions* options_;
  text::Tokenizer tokenizer_;
  std::vector<Token> kept_;
  std::vector<NewForm> new_forms_;
  base::WordList new_types_;
};

/// Joins chunks into documents, closing the form that each leaves open.
class Stitcher {
 public:
  Stitcher(SharedForms& shared, const TextOptions& options, Dictionary& dictionary,
           const std::function<void(std::span<const std::uint32_t>)>& take_forms)
      : shared_(&shared), options_(&options), dictionary_(&dictionary), take_forms_(&take_forms) {}

  void add(const Worker& worker) {
    const std::string_view text = worker.chunk.text();
    if (worker.chunk.document) {
      end_document();
      dictionary_->names.push_back(text::printable(*worker.chunk.document));
    }
    open_ += text.substr(0, worker.head_size);
    if (!worker.last_token) return;
    close();
    emit(worker.ids);
    open_ = text.substr(worker.last_token->begin);
    open_token_size_ = worker.last_token->in(text).size();
  }

  void end_document() {
    if (dictionary_->names.size() > 0) close();
    dictionary_->document_starts.push_back(tokens_);
  }

 private:
  void close() {
    if (open_token_size_ == 0) {
      dictionary_->preambles.push_back(open_);
    } else {
      const std::string type =
          type_of_token(std::string_view(open_).substr(0, open_token_size_), *options_);
      std::unique_lock lock(shared_->mutex);
      const std::uint32_t id = shared_->intern(open_, WordTable::key_of(open_), open_token_size_,
                                               type, WordTable::key_of(type));
      lock.unlock();
      emit({&id, 1});
    }
    open_.clear();
    open_token_size_ = 0;
  }

  void emit(std::span<const std::uint32_t> ids) {
    (*take_forms_)(ids);
    tokens_ += ids.size();
  }

  SharedForms* shared_;
  const TextOptions* options_;
  Dictionary* dictionary_;
  const std::function<void(std::span<const std::uint32_t>)>* take_forms_;
  std::uint64_t tokens_ = 0;
  /// A form, or with no token the document's preamble.
  std::string open_;
  std::size_t open_token_size_ = 0;
};

}  // namespace

std::string type_of_token(std::string_view token, const TextOptions& options) {
  if (text::is_ascii(token) && !options.zero_digits) return text::fold_case(token);
  return text::fold_case(text::normalize(token, options));
}

Dictionary read_forms(text::ChunkReader& reader, const IndexOptions& options,
                      const Context& context,
                      const std::function<void(std::span<const std::uint32_t>)>& take_forms) {
  const unsigned threads = base::thread_count(context);
  SharedForms shared;
  std::vector<std::unique_ptr<Worker>> workers(threads);
  for (auto& worker : workers) worker = std::make_unique<Worker>(shared, options.text);
  Dictionary dictionary;
  Stitcher stitcher(shared, options.text, dictionary, take_forms);
  base::run_pipeline(threads, {[&](unsigned i) { return reader.next(workers[i]->chunk); },
                               [&](unsigned i) { workers[i]->turn_chunk_into_forms(); },
                               [&](unsigned i) { stitcher.add(*workers[i]); }});
  stitcher.end_document();

  std::uint64_t overlong = 0;
  for (const auto& worker : workers) overlong += worker->overlong_tokens;
  corpus::warn_of_overlong_tokens(overlong, context);
  dictionary.forms = std::move(shared.forms).take_words();
  dictionary.types = std::move(shared.types).take_words();
  dictionary.token_sizes = std::move(shared.token_sizes);
  dictionary.type_of_form = std::move(shared.type_of_form);
  return dictionary;
}

}  // namespace wordwarp::concord

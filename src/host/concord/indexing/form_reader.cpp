#include "concord/indexing/form_reader.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>

#include "base/parallel.hpp"
#include "base/word_table.hpp"
#include "concord/indexing/keyed_chunk.hpp"
#include "corpus/read_corpus.hpp"
#include "text/tokens/normalize.hpp"
#include "text/tokens/tokenizer.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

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

std::string type_of_key(std::string_view token, const TextOptions& options) {
  return type_of_token(FormKey(token, token.size()).labels[text::kWordLayer], options);
}

/// The part of one document that lies in a chunk. Its last form is left open, since that may go on
/// in the next chunk.
struct Part {
  /// Null if the document started in an earlier chunk.
  const text::DocumentStart* start;
  /// The text before the first token.
  std::string_view head;
  std::span<const std::uint32_t> closed_forms;
  std::string_view open_form;
  std::size_t open_token_size = 0;
};

/// Turns one chunk at a time into forms.
class Worker {
 public:
  Worker(SharedForms& shared, const TextOptions& options, tagger::Tagging* tagging)
      : shared_(&shared), options_(&options), tokenizer_(options) {
    if (tagging != nullptr) annotator_.emplace(*tagging, options.sentences);
  }

  text::Chunk chunk;
  std::vector<Part> parts;
  ChunkAnnotations annotations;
  std::uint64_t overlong_tokens = 0;

  void turn_chunk_into_forms() {
    if (annotator_) annotator_->annotate(chunk);
    std::span<const Token> tokens = without_overlong(tokenizer_.split(chunk));
    annotations.take(chunk, tokens);
    const bool has_labels = !chunk.given.empty();
    if (has_labels) tokens = keyed_.take(chunk, tokens);
    ids_.resize(tokens.size());
    parts.clear();
    const text::DocumentStart* start = nullptr;
    for (std::size_t next = 0, first = 0;; start = &chunk.documents[next++]) {
      const std::size_t end =
          next < chunk.documents.size() ? chunk.documents[next].offset : chunk.size;
      const auto rest = tokens.subspan(first);
      const auto own =
          rest.first(std::ranges::lower_bound(rest, end, {}, &Token::begin) - rest.begin());
      add_part(start, end, own, ids_.data() + first);
      first += own.size();
      if (next == chunk.documents.size()) break;
    }
    if (has_labels) add_repeats();
  }

 private:
  struct NewForm {
    std::size_t place;
    WordTable::Key form_key;
    WordTable::Key type_key;
  };

  void add_part(const text::DocumentStart* start, std::size_t end, std::span<const Token> tokens,
                std::uint32_t* ids) {
    const std::size_t begin = start == nullptr ? 0 : start->offset;
    const std::string_view text = chunk.text().substr(0, end);
    if (tokens.empty()) {
      parts.push_back({start, text.substr(begin)});
      return;
    }
    const std::span closed(ids, tokens.size() - 1);
    find_known_forms(tokens, closed);
    add_new_forms(tokens, closed);
    parts.push_back({start, text.substr(begin, tokens.front().begin - begin), closed,
                     text.substr(tokens.back().begin), tokens.back().in(text).size()});
  }

  /// So far the parts list only the tokens that got keys. This puts back the tokens that repeat
  /// those.
  void add_repeats() {
    const std::span<const std::uint32_t> keys = keyed_.key_of_token();
    all_ids_.resize(keys.size());
    std::ranges::transform(keys, all_ids_.begin(), [&](std::uint32_t key) { return ids_[key]; });
    std::size_t first = 0;
    std::size_t open_key = 0;
    for (Part& part : parts) {
      if (part.open_token_size == 0) continue;
      open_key += part.closed_forms.size();
      const std::size_t count =
          std::ranges::find(keys.subspan(first), open_key++) - keys.subspan(first).begin();
      part.closed_forms = std::span(all_ids_).subspan(first, count);
      first += count + 1;
    }
  }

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

  void find_known_forms(std::span<const Token> tokens, std::span<std::uint32_t> ids) {
    constexpr std::size_t kFormsPerLock = 2048;  // Short turns let writers in.
    for (std::size_t first = 0; first < ids.size(); first += kFormsPerLock) {
      const std::shared_lock lock(shared_->mutex);
      shared_->forms.find_all(
          std::min(kFormsPerLock, ids.size() - first),
          [&](std::size_t i) { return form_at(tokens, first + i); }, &ids[first]);
    }
  }

  /// Types and keys are worked out before the lock is taken.
  void add_new_forms(std::span<const Token> tokens, std::span<std::uint32_t> ids) {
    new_forms_.clear();
    new_types_.clear();
    for (std::size_t place = 0; place < ids.size(); ++place) {
      if (ids[place] != WordTable::kMissing) continue;
      const std::string type = type_of_key(tokens[place].in(chunk.text()), *options_);
      new_types_.push_back(type);
      new_forms_.push_back(
          {place, WordTable::padded_key(form_at(tokens, place)), WordTable::key_of(type)});
    }
    if (new_forms_.empty()) return;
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
  std::optional<tagger::Annotator> annotator_;
  std::vector<Token> kept_;
  KeyedChunk keyed_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::uint32_t> all_ids_;
  std::vector<NewForm> new_forms_;
  base::WordList new_types_;
};

/// Joins chunks into documents, closing the form that each leaves open.
class Stitcher {
 public:
  Stitcher(SharedForms& shared, const IndexOptions& options, Dictionary& dictionary,
           const std::function<void(std::span<const std::uint32_t>)>& take_forms)
      : shared_(&shared), options_(&options), dictionary_(&dictionary), take_forms_(&take_forms) {}

  void add(const Part& part) {
    if (part.start != nullptr) {
      end_document();
      const std::string_view name = part.start->name;
      const std::string& prefix = options_->common_prefix;
      dictionary_->names.push_back(
          printable(name.substr(name.starts_with(prefix) ? prefix.size() : 0)));
      dictionary_->fields.add_row(part.start->metadata);
    }
    open_ += part.head;
    if (part.open_token_size == 0) return;
    close();
    emit(part.closed_forms);
    open_ = part.open_form;
    open_token_size_ = part.open_token_size;
  }

  void end_document() {
    if (dictionary_->names.size() > 0 || open_token_size_ > 0) close();
    dictionary_->document_starts.push_back(tokens_);
  }

 private:
  void close() {
    if (open_token_size_ == 0) {
      dictionary_->preambles.push_back(open_);
    } else {
      const std::string type =
          type_of_key(std::string_view(open_).substr(0, open_token_size_), options_->text);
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
  const IndexOptions* options_;
  Dictionary* dictionary_;
  const std::function<void(std::span<const std::uint32_t>)>* take_forms_;
  std::uint64_t tokens_ = 0;
  /// The text of the form that is still open, or the document's preamble if it has no token yet.
  std::string open_;
  std::size_t open_token_size_ = 0;
};

}  // namespace

Dictionary read_forms(text::ChunkReader& reader, tagger::Tagging* tagging,
                      const IndexOptions& options, const Context& context, Annotations& annotations,
                      const std::function<void(std::span<const std::uint32_t>)>& take_forms) {
  const unsigned threads = thread_count(context);
  SharedForms shared;
  std::vector<std::unique_ptr<Worker>> workers(threads);
  for (auto& worker : workers) worker = std::make_unique<Worker>(shared, options.text, tagging);
  Dictionary dictionary;
  dictionary.fields = AttributeRows(options.memory_bytes / 8, context.temp_directory);
  Stitcher stitcher(shared, options, dictionary, take_forms);
  base::run_pipeline(threads, {[&](unsigned i) { return reader.next(workers[i]->chunk); },
                               [&](unsigned i) { workers[i]->turn_chunk_into_forms(); },
                               [&](unsigned i) {
                                 for (const Part& part : workers[i]->parts) stitcher.add(part);
                                 annotations.add(workers[i]->annotations);
                               }});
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

#include "triples/rdf_reader.hpp"

#include <fmt/core.h>
#include <serd/serd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <map>
#include <memory>
#include <utility>

#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "triples/iri.hpp"
#include "triples/terms.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::triples {
namespace {

std::string_view text_of(const SerdNode* node) {
  if (node == nullptr || node->buf == nullptr) return {};
  return {reinterpret_cast<const char*>(node->buf), node->n_bytes};
}

const std::uint8_t* bytes_for_serd(const std::string& text) {
  return reinterpret_cast<const std::uint8_t*>(text.c_str());
}

/// In Turtle, serd renames `_:b1` to `_:B1` to keep clear of the labels that it makes up. A real
/// `_:B1` must stay another node, so `kLabelMark` is put before its digit and taken out later.
constexpr std::string_view kBeforeDigit = "_:B";
constexpr std::string_view kLabelMark = "\U000EFFFF";

/// Returns whether the text had a mark.
bool remove_marks(std::string& text) {
  const std::size_t size = text.size();
  for (std::size_t at = text.find(kLabelMark); at != std::string::npos;
       at = text.find(kLabelMark, at + 1)) {
    if (at > 0 && text[at - 1] == kBeforeDigit.back()) text.erase(at, kLabelMark.size());
  }
  return text.size() < size;
}

/// A fault whose line is not known where it is thrown.
struct Unplaced : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class RdfReader {
 public:
  /// Gives more text, or none at the end.
  using Source = std::function<std::string_view()>;

  RdfReader(SerdSyntax syntax, const Origin& origin, const TripleSink& sink)
      : syntax_(syntax), origin_(&origin), sink_(&sink) {}

  /// Feeding serd `by_the_byte` is slower, but gives the line of any fault.
  void read(Source source, bool by_the_byte) {
    source_ = std::move(source);
    const std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader(
        serd_reader_new(syntax_, this, nullptr, on_base, on_prefix, on_statement, nullptr),
        serd_reader_free);
    serd_reader_set_strict(reader.get(), true);
    serd_reader_set_error_sink(reader.get(), on_error, this);
    const SerdStatus status = serd_reader_read_source(
        reader.get(), by_the_byte ? feed_byte : feed_page, [](void*) { return 0; }, this,
        bytes_for_serd(origin_->name), by_the_byte ? 1 : 4096);
    try {
      if (failure_) std::rethrow_exception(failure_);
      if (status > SERD_FAILURE || !is_at_end_) throw Unplaced("the syntax is wrong here");
    } catch (const Unplaced& fault) {
      if (!by_the_byte) throw;
      throw_at(*origin_, line_, fault.what());
    }
  }

 private:
  /// No exception may cross serd's frames. The first is kept.
  template <typename Work>
  static SerdStatus guarded(void* handle, const Work& work) {
    RdfReader& self = *static_cast<RdfReader*>(handle);
    try {
      if (!self.failure_) work(self);
    } catch (const std::exception&) {
      self.failure_ = std::current_exception();
    }
    return self.failure_ ? SERD_ERR_UNKNOWN : SERD_SUCCESS;
  }

  bool has_text() {
    if (unread_.empty() && !is_at_end_) unread_ = source_();
    is_at_end_ = unread_.empty();
    return !is_at_end_;
  }

  static std::size_t feed_page(void* out, std::size_t /*one*/, std::size_t most, void* handle) {
    std::size_t given = 0;
    guarded(handle, [&](RdfReader& self) {
      while (given < most && self.has_text()) {
        const std::size_t size = self.unread_.copy(static_cast<char*>(out) + given, most - given);
        self.unread_.remove_prefix(size);
        given += size;
      }
    });
    return given;
  }

  static std::size_t feed_byte(void* out, std::size_t /*one*/, std::size_t /*most*/, void* handle) {
    std::size_t given = 0;
    guarded(handle, [&](RdfReader& self) {
      if (!self.has_text()) return;
      const char byte = self.unread_.front();
      if (self.label_bytes_ == kBeforeDigit.size() && byte >= '0' && byte <= '9' &&
          self.syntax_ == SERD_TURTLE) {
        self.unread_mark_ = kLabelMark;
        self.label_bytes_ = 0;
        self.has_marked_ = true;
      }
      if (!self.unread_mark_.empty()) {
        *static_cast<char*>(out) = self.unread_mark_.front();
        self.unread_mark_.remove_prefix(given = 1);
        return;
      }
      if (!kBeforeDigit.substr(self.label_bytes_).starts_with(byte)) self.label_bytes_ = 0;
      if (byte == kBeforeDigit[self.label_bytes_]) ++self.label_bytes_;
      self.line_ += self.last_byte_ == '\n' || (self.last_byte_ == '\r' && byte != '\n') ? 1 : 0;
      *static_cast<char*>(out) = self.last_byte_ = byte;
      self.unread_.remove_prefix(given = 1);
    });
    return given;
  }

  static SerdStatus on_error(void* handle, const SerdError* error) {
    return guarded(handle, [&](RdfReader&) {
      std::array<char, 200> message{};
      // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): serd has started it.
      static_cast<void>(std::vsnprintf(message.data(), message.size(), error->fmt, *error->args));
      throw Unplaced(std::string(trim(printable(trim(message.data())))));
    });
  }

  static SerdStatus on_base(void* handle, const SerdNode* iri) {
    return guarded(handle, [&](RdfReader& self) { self.base_ = self.expand(iri); });
  }

  static SerdStatus on_prefix(void* handle, const SerdNode* name, const SerdNode* iri) {
    return guarded(handle, [&](RdfReader& self) {
      self.prefixes_[std::string(text_of(name))] = self.expand(iri);
    });
  }

  static SerdStatus on_statement(void* handle, SerdStatementFlags /*flags*/, const SerdNode* graph,
                                 const SerdNode* subject, const SerdNode* predicate,
                                 const SerdNode* object, const SerdNode* datatype,
                                 const SerdNode* language) {
    return guarded(handle, [&](RdfReader& self) {
      self.check_depth();
      if (graph != nullptr) throw Unplaced("named graphs are not supported");
      auto& [s, p, o] = self.terms_;
      self.spell(subject, nullptr, nullptr, s);
      self.spell(predicate, nullptr, nullptr, p);
      self.spell(object, datatype, language, o);
      (*self.sink_)(s, p, o);
    });
  }

  /// serd recurses for each bracket, with no limit of its own.
  void check_depth() {
    constexpr std::ptrdiff_t kMostStackBytes = 512 << 10;
    const auto* here = static_cast<const char*>(__builtin_frame_address(0));
    if (first_frame_ == nullptr) first_frame_ = here;
    if (first_frame_ - here > kMostStackBytes) throw Unplaced("the brackets are nested too deeply");
  }

  /// Valid until the next call.
  std::string_view expand(const SerdNode* node) {
    const std::string_view text = text_of(node);
    if (node->type == SERD_URI && has_scheme(text)) return text;
    if (syntax_ == SERD_NTRIPLES) throw Unplaced("N-Triples takes only whole IRIs, in < and >");
    if (node->type == SERD_CURIE) {
      const std::string_view name = text.substr(0, text.find(':'));
      const auto found = prefixes_.find(name);
      if (found == prefixes_.end() || name.size() == text.size())
        throw Unplaced(fmt::format("the prefix \"{}\" has not been declared", name));
      return expanded_.assign(found->second).append(text.substr(name.size() + 1));
    }
    if (base_.empty()) return expanded_.assign(kWordNamespace).append(text);
    return expanded_ = resolve_iri(text, base_);
  }

  void spell(const SerdNode* node, const SerdNode* datatype, const SerdNode* language,
             std::string& term) {
    term.clear();
    if (node->type == SERD_BLANK) {
      term.append("_:").append(origin_->blank_prefix).append(text_of(node));
    } else if (node->type == SERD_LITERAL) {
      append_literal(text_of(node), text_of(language),
                     text_of(datatype).empty() ? "" : expand(datatype), term);
    } else {
      append_iri(expand(node), term);
    }
    // The dash keeps a marked label apart, since no label in a file starts with one.
    if (has_marked_ && remove_marks(term) && node->type == SERD_BLANK)
      term.insert(2 + origin_->blank_prefix.size(), "-");
    if (!text::is_utf8(term)) throw Unplaced("an escape names half of a character");
  }

  SerdSyntax syntax_;
  const Origin* origin_;
  const TripleSink* sink_;
  Source source_;
  std::string_view unread_;
  bool is_at_end_ = false;
  char last_byte_ = 0;
  /// How much of `kBeforeDigit` has just been read.
  std::size_t label_bytes_ = 0;
  std::string_view unread_mark_;
  bool has_marked_ = false;
  std::uint64_t line_ = 0;
  std::exception_ptr failure_;
  const char* first_frame_ = nullptr;
  std::string base_;
  std::map<std::string, std::string, std::less<>> prefixes_;
  std::string expanded_;
  std::array<std::string, 3> terms_;
};

}  // namespace

void throw_at(const Origin& origin, std::uint64_t line, std::string_view cause) {
  throw InputError(fmt::format("{}, line {}: {}", origin.name, origin.first_line + line, cause));
}

void read_ntriples(std::string_view text, const Origin& origin, const TripleSink& sink) {
  const auto source = [rest = text]() mutable { return std::exchange(rest, {}); };
  try {
    RdfReader(SERD_NTRIPLES, origin, sink).read(source, false);
  } catch (const Unplaced&) {
    RdfReader(SERD_NTRIPLES, origin, sink).read(source, true);
  }
}

void read_turtle(io::ByteStream& stream, const Origin& origin, const TripleSink& sink) {
  const auto source = [&] {
    const std::string_view text = stream.peek(1);
    stream.skip(text.size());
    return text;
  };
  RdfReader(SERD_TURTLE, origin, sink).read(source, true);
}

std::string read_term(std::string_view text, const Origin& origin) {
  std::string term;
  int triples = 0;
  read_ntriples(fmt::format("_:s <a:p> {} .\n", text), origin,
                [&](std::string_view, std::string_view, std::string_view object) {
                  term = object;
                  ++triples;
                });
  if (triples != 1) throw_at(origin, 0, "that is not one term");
  return term;
}

}  // namespace wordwarp::triples

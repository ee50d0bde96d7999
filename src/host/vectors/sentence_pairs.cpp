#include "vectors/sentence_pairs.hpp"

#include <expat.h>
#include <fmt/core.h>

#include <exception>
#include <memory>
#include <new>

#include "text/tables/cells.hpp"
#include "text/tables/delimited.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::vectors {
namespace {

class PairParser {
 public:
  explicit PairParser(const std::string& name) : name_(&name) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), handler<&PairParser::open>, handler<&PairParser::close>);
    XML_SetCharacterDataHandler(parser_.get(), handler<&PairParser::add_text>);
  }

  std::vector<RatedPair> parse(std::string_view xml) {
    constexpr std::size_t kBytesAtOnce = std::size_t{1} << 20;
    do {
      const std::string_view part = xml.substr(0, kBytesAtOnce);
      xml.remove_prefix(part.size());
      const XML_Status status =
          XML_Parse(parser_.get(), part.data(), static_cast<int>(part.size()), xml.empty() ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    } while (!xml.empty());
    if (pairs_.empty()) fail("there is no pair");
    return std::move(pairs_);
  }

 private:
  /// An exception may not pass through Expat.
  template <auto kMember, typename... Arguments>
  static void handler(void* data, Arguments... arguments) {
    auto* self = static_cast<PairParser*>(data);
    try {
      if (!self->failure_) (self->*kMember)(arguments...);
    } catch (...) {
      self->failure_ = std::current_exception();
      XML_StopParser(self->parser_.get(), XML_FALSE);
    }
  }

  void open(std::string_view element, const char** attributes) {
    if (element == "t" || element == "h") sentence_ = element == "t" ? &pair_.first : &pair_.second;
    if (element != "pair") return;
    while (*attributes != nullptr && std::string_view(*attributes) != "similarity") attributes += 2;
    const auto rating =
        *attributes != nullptr ? text::number_in(std::string(trim(attributes[1]))) : std::nullopt;
    if (!rating) fail("a pair has no number for its similarity");
    pair_ = {.rating = *rating};
  }

  void close(std::string_view element) {
    if (element == "t" || element == "h") sentence_ = nullptr;
    if (element != "pair") return;
    if (pair_.first.empty() || pair_.second.empty()) fail("a pair lacks a sentence");
    pairs_.push_back(pair_);
  }

  void add_text(const char* text, int size) {
    if (sentence_ != nullptr) sentence_->append(text, size);
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(
        fmt::format("{}, line {}: {}; it should be ASSIN's XML, of pairs such as "
                    "<pair similarity=\"3.5\"><t>...</t><h>...</h></pair>",
                    *name_, XML_GetCurrentLineNumber(parser_.get()), problem));
  }

  const std::string* name_;
  /// Naming the encoding overrides the file's declaration, which is of the text before decoding.
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate("UTF-8"),
                                                                       XML_ParserFree};
  std::exception_ptr failure_;
  RatedPair pair_;
  std::string* sentence_ = nullptr;
  std::vector<RatedPair> pairs_;
};

}  // namespace

std::vector<RatedPair> parse_sentence_pairs(std::string_view xml, const std::string& name) {
  return PairParser(name).parse(text::trim_start(xml));
}

}  // namespace wordwarp::vectors

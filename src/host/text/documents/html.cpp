#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>

#include <climits>
#include <exception>
#include <new>

#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

constexpr std::string_view kBlocks =
    " address article aside blockquote body button caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre "
    "section summary table td textarea th tr ul ";
constexpr std::string_view kUnseen = " script style template noscript svg rt rp title ";

std::string_view view(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

/// The text that a browser would show. A page is read whole, as libxml2's parser for streams loses
/// its way in scripts.
class HtmlReader final : public FormatReader {
 public:
  HtmlReader(io::ByteStream text, DocumentSink& sink) : text_(std::move(text)), sink_(&sink) {}

  bool read_some() override {
    std::string page(text_.peek(INT_MAX));
    if (page.size() >= INT_MAX)
      throw InputError(text_.name() + " is a page of over 2 GB; split it");
    std::ranges::replace(page, '\0', ' ');
    const std::unique_ptr<htmlParserCtxt, void (*)(htmlParserCtxt*)> parser(htmlNewParserCtxt(),
                                                                            htmlFreeParserCtxt);
    if (!parser) throw std::bad_alloc();
    *parser->sax = {};
    parser->sax->startElement = [](void* data, const xmlChar* name, const xmlChar** attributes) {
      guarded(data, [&](HtmlReader& reader) { reader.start(view(name), attributes); });
    };
    parser->sax->endElement = [](void* data, const xmlChar* name) {
      guarded(data, [&](HtmlReader& reader) { reader.end(view(name)); });
    };
    parser->sax->characters = parser->sax->ignorableWhitespace = [](void* data, const xmlChar* text,
                                                                    int size) {
      guarded(data, [&](HtmlReader& reader) {
        reader.characters({reinterpret_cast<const char*>(text), static_cast<std::size_t>(size)});
      });
    };
    parser->_private = this;
    xmlFreeDoc(htmlCtxtReadMemory(parser.get(), page.data(), static_cast<int>(page.size()), nullptr,
                                  "UTF-8",
                                  HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                      HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC));
    if (error_) std::rethrow_exception(error_);
    return false;
  }

 private:
  /// An exception may not pass through libxml2.
  template <typename Work>
  static void guarded(void* parser, const Work& work) {
    HtmlReader& reader = *static_cast<HtmlReader*>(static_cast<htmlParserCtxt*>(parser)->_private);
    try {
      if (!reader.error_) work(reader);
    } catch (...) {
      reader.error_ = std::current_exception();
    }
  }

  void start(std::string_view name, const xmlChar** attributes) {
    in_title_ = name == "title" && unseen_depth_ == 0;
    unseen_depth_ += is_among(name, kUnseen) ? 1 : 0;
    pre_depth_ += name == "pre" ? 1 : 0;
    if (is_among(name, kBlocks)) sink_->add_gap(Gap::kParagraph);
    if (name == "br")
      sink_->add_gap(std::exchange(follows_break_, true) ? Gap::kParagraph : Gap::kLine);
    std::string_view field;
    std::string_view content;
    for (; attributes != nullptr && *attributes != nullptr; attributes += 2) {
      const std::string_view key = view(attributes[0]);
      if (name == "html" && key == "lang") describe("lang", view(attributes[1]));
      if (name == "meta" && key == "name") field = view(attributes[1]);
      if (key == "content") content = view(attributes[1]);
    }
    if (is_among(field, " author date ")) describe(field, content);
  }

  void end(std::string_view name) {
    if (std::exchange(in_title_, false)) describe("title", std::exchange(title_, {}));
    unseen_depth_ -= is_among(name, kUnseen) && unseen_depth_ > 0 ? 1 : 0;
    pre_depth_ -= name == "pre" && pre_depth_ > 0 ? 1 : 0;
    if (is_among(name, kBlocks)) sink_->add_gap(Gap::kParagraph);
  }

  void characters(std::string_view text) {
    if (in_title_) title_ += text;
    if (unseen_depth_ > 0) return;
    if (!trim_start(text).empty()) {
      follows_break_ = false;
      has_text_ = true;
    }
    if (pre_depth_ > 0 && has_text_) {
      sink_->add_text(text);
    } else {
      sink_->add_flowing_text(text);
    }
  }

  void describe(std::string_view field, std::string_view value) {
    if (has_text_) return;
    metadata_.emplace_back(field, trim(valid_prefix(value)));
    sink_->start_document(metadata_);
  }

  io::ByteStream text_;
  DocumentSink* sink_;
  Metadata metadata_;
  std::string title_;
  int unseen_depth_ = 0;
  int pre_depth_ = 0;
  bool in_title_ = false;
  bool has_text_ = false;
  bool follows_break_ = false;
  std::exception_ptr error_;
};

}  // namespace

std::unique_ptr<FormatReader> open_html(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<HtmlReader>(std::move(text), *setting.sink);
}

}  // namespace wordwarp::text

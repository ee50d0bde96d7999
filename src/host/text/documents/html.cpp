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

constexpr std::string_view kHtmlBlocks =
    " address article aside blockquote body button caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre "
    "section summary table td textarea th tr ul ";
constexpr std::string_view kUnseen = " script style template noscript svg rt rp title datalist ";

std::string_view view(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

/// Whether an attribute keeps a browser from showing its element.
bool hides(std::string_view key, std::string_view value) {
  if (key != "style") return key == "hidden" && value != "until-found";
  std::string style = to_lower(valid_prefix(value));
  std::erase(style, ' ');
  return style.find("display:none") != style.npos || style.find("visibility:hidden") != style.npos;
}

/// The text that a browser would show. libxml2's parser for streams loses its way in scripts, so
/// the whole page is parsed in one call, and its text is set aside to be given in fragments.
class HtmlReader final : public FormatReader {
 public:
  HtmlReader(io::ByteStream text, const FormatSetting& setting, bool is_whole_document)
      : text_(std::move(text)),
        sink_(setting.sink),
        fragments_(std::make_shared<io::Spool>(4 << 20, setting.log->context().temp_directory)) {
    parse();
    flush();
    if (is_whole_document) sink_->start_document(std::move(metadata_));
    text_ = io::open_spooled(text_.name(), fragments_, 0, fragments_->size());
  }

  bool read_some() override {
    Fragment fragment{};
    if (text_.peek(sizeof fragment).copy(reinterpret_cast<char*>(&fragment), sizeof fragment) == 0)
      return false;
    const std::string_view text =
        text_.peek(sizeof fragment + fragment.size).substr(sizeof fragment, fragment.size);
    sink_->add_gap(fragment.gap);
    if (fragment.is_preformatted) {
      sink_->add_text(text);
    } else {
      sink_->add_flowing_text(text);
    }
    text_.skip(sizeof fragment + fragment.size);
    return true;
  }

 private:
  /// The header that stands before each fragment of text in the spool.
  struct Fragment {
    std::uint32_t size;
    Gap gap;
    bool is_preformatted;
  };

  void flush() { fragments_->append(std::exchange(unwritten_, {})); }

  static int read_bytes(void* self, char* out, int size) {
    auto& reader = *static_cast<HtmlReader*>(self);
    try {
      // A character that is cut between two reads makes libxml2 take the page for Latin-1.
      const std::string_view seen = valid_prefix(reader.text_.peek(size).substr(0, size));
      std::ranges::replace_copy(seen, out, '\0', ' ');
      reader.text_.skip(seen.size());
      return static_cast<int>(seen.size());
    } catch (...) {
      reader.error_ = std::current_exception();
      return -1;
    }
  }

  void parse() {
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
    xmlFreeDoc(htmlCtxtReadIO(parser.get(), read_bytes, nullptr, this, nullptr, "UTF-8",
                              HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                  HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE));
    if (error_) std::rethrow_exception(error_);
    if (!text_.peek(1).empty())
      throw InputError(text_.name() +
                       " cannot be read to its end as HTML; give --input-format text");
  }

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

  void add_gap(Gap gap) {
    if (unseen_depth_ == 0) gap_ = std::max(gap_, gap);
  }

  void start(std::string_view name, const xmlChar** attributes) {
    in_title_ = name == "title" && unseen_depth_ == 0;
    bool is_unseen = is_among(name, kUnseen);
    std::string_view field;
    std::string_view content;
    for (; attributes != nullptr && *attributes != nullptr; attributes += 2) {
      const std::string_view key = view(attributes[0]);
      if (name == "html" && key == "lang") describe("lang", view(attributes[1]));
      if (name == "meta" && key == "name") field = view(attributes[1]);
      if (key == "content") content = view(attributes[1]);
      // A page that hides itself whole is shown by its scripts.
      is_unseen =
          is_unseen || (hides(key, view(attributes[1])) && name != "html" && name != "body");
    }
    if (is_among(field, " author date ")) describe(field, content);
    unseen_depth_ += is_unseen || unseen_depth_ > 0 ? 1 : 0;
    pre_depth_ += name == "pre" ? 1 : 0;
    if (is_among(name, kHtmlBlocks)) add_gap(Gap::kParagraph);
    if (name == "br") add_gap(std::exchange(follows_break_, true) ? Gap::kParagraph : Gap::kLine);
  }

  void end(std::string_view name) {
    if (std::exchange(in_title_, false)) describe("title", std::exchange(title_, {}));
    if (is_among(name, kHtmlBlocks)) add_gap(Gap::kParagraph);
    unseen_depth_ -= unseen_depth_ > 0 ? 1 : 0;
    pre_depth_ -= name == "pre" && pre_depth_ > 0 ? 1 : 0;
  }

  void characters(std::string_view text) {
    if (in_title_) title_ += text;
    if (unseen_depth_ > 0) return;
    if (!trim_start(text).empty()) {
      follows_break_ = false;
      has_text_ = true;
    }
    const Fragment fragment{static_cast<std::uint32_t>(text.size()),
                            std::exchange(gap_, Gap::kNone), pre_depth_ > 0 && has_text_};
    unwritten_.append(reinterpret_cast<const char*>(&fragment), sizeof fragment).append(text);
    if (unwritten_.size() >= 1 << 16) flush();
  }

  void describe(std::string_view field, std::string_view value) {
    if (!has_text_) metadata_.emplace_back(field, trim(valid_prefix(value)));
  }

  io::ByteStream text_;
  DocumentSink* sink_;
  std::shared_ptr<io::Spool> fragments_;
  std::string unwritten_;
  Gap gap_ = Gap::kNone;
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
  return std::make_unique<HtmlReader>(std::move(text), setting, true);
}

std::unique_ptr<FormatReader> open_html_part(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<HtmlReader>(std::move(text), setting, false);
}

}  // namespace wordwarp::text

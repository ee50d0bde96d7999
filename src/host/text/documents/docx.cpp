#include <fmt/core.h>

#include <algorithm>

#include <set>

#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/documents/packed_document.hpp"
#include "text/tables/delimited.hpp"
#include "text/xml/xml_stream.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

/// Collects a document's title and author.
class Properties final : public XmlHandler {
 public:
  void start(std::string_view /*name*/, const Metadata& /*attributes*/) override { text_.clear(); }
  void characters(std::string_view text) override { text_ += text; }
  void end(std::string_view name) override {
    if (is_among(name, " title creator ") && !trim(text_).empty())
      fields.emplace_back(name == "title" ? "title" : "author", trim(text_));
  }

  Metadata fields;

 private:
  std::string text_;
};

bool is_switched_on(const Metadata& attributes) {
  return !is_among(find_attribute(attributes, {"val"}), " 0 false off ");
}

/// Collects the styles that hide their text.
class HiddenStyles final : public XmlHandler {
 public:
  void start(std::string_view name, const Metadata& attributes) override {
    if (name == "style") style_ = find_attribute(attributes, {"styleId"});
    if (name == "vanish" && is_switched_on(attributes)) names.insert(style_);
  }
  void characters(std::string_view /*text*/) override {}
  void end(std::string_view /*name*/) override {}

  std::set<std::string, std::less<>> names;

 private:
  std::string style_;
};

/// What a reader sees of the body and then of the notes, with tracked changes accepted.
class DocxReader final : public FormatReader, private XmlHandler {
 public:
  DocxReader(io::ByteStream bytes, const FormatSetting& setting)
      : parts_(std::move(bytes), *setting.log), setting_(setting) {}

  /// False if there is no body.
  bool open() {
    Properties properties;
    parts_.read_xml("docProps/core.xml", properties);
    parts_.read_xml("word/styles.xml", hidden_styles_);
    setting_.sink->start_document(std::move(properties.fields));
    // Word on the web numbers the body.
    return open_part("word/document.xml") || open_part("word/document2.xml");
  }

  bool read_some() override {
    if (stream_ && stream_->read_some()) return true;
    if (notes_.empty()) return false;
    open_part(notes_.back());
    notes_.pop_back();
    return true;
  }

 private:
  bool open_part(const std::string& path) {
    stream_.reset();
    if (std::optional<io::ByteStream> text = parts_.open(path))
      stream_.emplace(std::move(*text), static_cast<XmlHandler&>(*this));
    return stream_.has_value();
  }

  void start(std::string_view name, const Metadata& attributes) override {
    const auto has_hidden_style = [&] {
      return hidden_styles_.names.contains(find_attribute(attributes, {"val"}));
    };
    if (name == "p" || name == "pStyle") is_hidden_paragraph_ = name != "p" && has_hidden_style();
    // A fallback repeats a text box, paragraph properties hold tab stops, and `rt` is a ruby
    // reading.
    if (hidden_depth_ > 0 || is_among(name, " Fallback moveFrom del pPr rPrChange rt "))
      ++hidden_depth_;
    if (hidden_depth_ > 0) return;
    if (name == "r") is_hidden_run_ = is_hidden_paragraph_;
    if (name == "rStyle" && has_hidden_style()) is_hidden_run_ = true;
    if (name == "vanish") is_hidden_run_ = is_switched_on(attributes);
    if (name == "p") setting_.sink->add_gap(Gap::kParagraph);
    if (is_hidden_run_) return;
    in_text_ = name == "t";
    if (name == "br" || name == "cr") setting_.sink->add_gap(Gap::kLine);
    if (is_among(name, " tab ptab sym ")) setting_.sink->add_gap(Gap::kSpace);
    if (name == "noBreakHyphen") setting_.sink->add_text("-");
  }

  void end(std::string_view name) override {
    in_text_ = false;
    if (hidden_depth_ > 0) {
      --hidden_depth_;
    } else if (name == "p") {
      setting_.sink->add_gap(Gap::kParagraph);
    }
  }

  void characters(std::string_view text) override {
    if (in_text_) setting_.sink->add_flowing_text(text);
  }

  PackedDocument parts_;
  HiddenStyles hidden_styles_;
  FormatSetting setting_;
  std::vector<std::string> notes_{"word/endnotes.xml", "word/footnotes.xml"};
  std::optional<XmlStream> stream_;
  std::size_t hidden_depth_ = 0;
  bool is_hidden_paragraph_ = false;
  bool is_hidden_run_ = false;
  bool in_text_ = false;
};

}  // namespace

std::unique_ptr<FormatReader> open_docx(io::Input input, const FormatSetting& setting) {
  const std::string name = input.stream.name();
  std::string_view what = "not a docx file";
  if (input.stream.peek(2).starts_with("PK")) {
    auto reader = std::make_unique<DocxReader>(std::move(input.stream), setting);
    if (reader->open()) return reader;
    what = "an office document; save it as docx, CSV or plain text";
  }
  refuse_or_skip(name, input.named_directly, what, *setting.log);
  return nullptr;
}

}  // namespace wordwarp::text

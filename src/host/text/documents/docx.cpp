#include <fmt/core.h>

#include <algorithm>

#include "io/archive.hpp"
#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/encoding/decode.hpp"
#include "text/tables/delimited.hpp"
#include "text/xml/xml_stream.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

/// The title and the author.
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

/// The body, then the notes, with tracked changes accepted.
class DocxReader final : public FormatReader, private XmlHandler {
 public:
  DocxReader(std::string name, io::UnpackedArchive archive, const FormatSetting& setting)
      : name_(std::move(name)), archive_(std::move(archive)), setting_(setting) {}

  /// False if there is no body.
  bool open() {
    Properties properties;
    open_member("docProps/core.xml", properties);
    while (stream_ && stream_->read_some()) {
    }
    setting_.sink->start_document(std::move(properties.fields));
    // Word on the web numbers the body.
    return open_member("word/document.xml", *this) || open_member("word/document2.xml", *this);
  }

  bool read_some() override {
    if (stream_ && stream_->read_some()) return true;
    if (notes_.empty()) return false;
    open_member(notes_.back(), *this);
    notes_.pop_back();
    return true;
  }

 private:
  bool open_member(const std::string& path, XmlHandler& handler) {
    stream_.reset();
    const auto member =
        std::ranges::find(archive_.members, path, &io::UnpackedArchive::Member::path);
    if (member == archive_.members.end()) return false;
    std::optional<io::ByteStream> text = decode(
        {io::open_spooled(name_ + "/" + path, archive_.contents, member->offset, member->size),
         true},
        "", *setting_.log);
    if (text) stream_.emplace(std::move(*text), handler);
    return stream_.has_value();
  }

  void start(std::string_view name, const Metadata& /*attributes*/) override {
    // A fallback repeats a text box, and paragraph properties hold tab stops.
    if (hidden_depth_ > 0 || is_among(name, " Fallback moveFrom del pPr ")) ++hidden_depth_;
    if (hidden_depth_ > 0) return;
    in_text_ = name == "t";
    if (name == "p") setting_.sink->add_gap(Gap::kParagraph);
    if (name == "br" || name == "cr") setting_.sink->add_gap(Gap::kLine);
    if (name == "tab") setting_.sink->add_gap(Gap::kSpace);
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

  std::string name_;
  io::UnpackedArchive archive_;
  FormatSetting setting_;
  std::vector<std::string> notes_{"word/endnotes.xml", "word/footnotes.xml"};
  std::optional<XmlStream> stream_;
  std::size_t hidden_depth_ = 0;
  bool in_text_ = false;
};

}  // namespace

std::unique_ptr<FormatReader> open_docx(io::Input input, const FormatSetting& setting) {
  const std::string name = input.stream.name();
  std::string_view what = "not a docx file";
  if (input.stream.peek(2).starts_with("PK")) {
    auto reader = std::make_unique<DocxReader>(
        name, io::unpack_archive(std::move(input.stream), setting.log->context()), setting);
    if (reader->open()) return reader;
    what = "an office document; save it as docx or plain text";
  }
  if (input.named_directly) throw InputError(fmt::format("{} is {}", name, what));
  setting.log->skipped(name, what);
  return nullptr;
}

}  // namespace wordwarp::text

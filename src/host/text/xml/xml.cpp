#include <algorithm>

#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/xml/tei_filters.hpp"
#include "text/xml/tei_header.hpp"
#include "text/xml/xml_stream.hpp"
#include "text/xml/xml_token.hpp"

namespace wordwarp::text {
namespace {

constexpr std::string_view kXmlBlocks =
    " p head div ab lg item list note kinesic vocal incident sp speaker stage u cell row trailer "
    "label figure title s sentence paragraph ";
constexpr std::string_view kInlines =
    " hi emph foreign name persName placeName orgName rs ref date num term q said seg supplied "
    "unclear add corr reg expan ex choice pb cb milestone anchor g c mw b i em strong span a "
    "l lb br ";
/// Elements whose contents are no part of the running text.
constexpr std::string_view kNotRead = " del fw rdg figDesc standOff facsimile gap linkGrp ";
constexpr std::string_view kNotChosen = " sic orig abbr ";
/// Elements that make no region if they have no attribute, as a query could not use them.
constexpr std::string_view kBareWrappers = " s text doc body choice desc g ";

/// TEI, and any other XML by the same rules. An unknown element starts a paragraph unless it lies
/// in a sentence or follows text of its parent's own. An element that holds text is a region.
class XmlReader final : public FormatReader, private XmlHandler {
 public:
  XmlReader(io::ByteStream text, const FormatSetting& setting)
      : sink_(setting.sink),
        tag_(setting.options->document_tag),
        token_(*setting.sink),
        links_(*this),
        notes_(links_),
        stream_(std::move(text), notes_) {}

  bool read_some() override { return stream_.read_some(); }

 private:
  enum class Role : std::uint8_t { kInline, kBlock, kOpener, kLeftOut, kHeader, kToken, kInner };
  struct Element {
    Role role;
    bool is_choice = false;
    bool is_document = false;
    bool is_region = false;
    bool has_text = false;
  };

  void start(std::string_view name, const Metadata& attributes) override {
    if (in_header_) header_.start(name, attributes);
    if (in_header_ || left_out_depth_ > 0) {
      open_.push_back({Role::kInner});
      return;
    }
    const Role role = role_of(name, attributes);
    Element element{role, name == "choice"};
    if (role == Role::kLeftOut) left_out_depth_ = open_.size() + 1;
    if (!in_token_) {
      element.is_document =
          !in_record_ && (tag_.empty() ? is_among(name, " TEI TEI.2 doc text ") : name == tag_);
      if (element.is_document || open_.empty()) start_document(attributes, element.is_document);
      element.is_region = role < Role::kLeftOut && is_region(name, attributes, element);
      if (element.is_region) sink_->start_region(name, attributes);
    }
    open_.push_back(element);
    start_role(role, name, attributes);
  }

  void start_role(Role role, std::string_view name, const Metadata& attributes) {
    if (role == Role::kBlock || role == Role::kOpener) sink_->add_gap(Gap::kParagraph);
    if (role == Role::kHeader) {
      header_ = {};
      in_header_ = true;
    }
    if (role == Role::kToken) {
      token_.start(name, attributes);
      in_token_ = true;
    }
    if (role == Role::kInner && name == "w") token_.start_inner_word(attributes);
    if (is_among(name, " lb br pb cb ") && find_attribute(attributes, {"break"}) == "no") {
      rejoin();
    } else if (!in_token_ && is_among(name, " l lb br ")) {
      sink_->add_gap(name == "l" ? Gap::kLine : Gap::kSpace);
    }
    if (!in_token_ && is_among(name, " s sentence ")) mark_ = SentenceMark::kStarts;
  }

  /// The spaces around a break inside a word are only the file's layout.
  void rejoin() {
    joins_word_ = true;
    if (in_token_) {
      token_.rejoin();
    } else {
      sink_->glue();
    }
  }

  [[nodiscard]] Role role_of(std::string_view name, const Metadata& attributes) const {
    const bool in_choice = !open_.empty() && open_.back().is_choice;
    if (is_among(name, kNotRead) || (in_choice && is_among(name, kNotChosen)))
      return Role::kLeftOut;
    if (in_token_) return Role::kInner;
    if (name == "teiHeader") return Role::kHeader;
    if (is_among(name, " w pc tok ") ||
        (name == "c" && !find_attribute(attributes, {"c5", "pos"}).empty()))
      return Role::kToken;
    const bool beside_text =
        (!open_.empty() && open_.back().has_text) || mark_ == SentenceMark::kContinues;
    if (is_among(name, kXmlBlocks) && !(name == "title" && beside_text)) return Role::kBlock;
    return beside_text || is_among(name, kInlines) ? Role::kInline : Role::kOpener;
  }

  /// The attributes of the root and of a usual document are the document's fields already.
  [[nodiscard]] bool is_region(std::string_view name, const Metadata& attributes,
                               const Element& element) const {
    if (open_.empty()) return is_among(name, kXmlBlocks) && name != "s";
    if (element.is_document && is_among(name, " TEI TEI.2 doc text ")) return false;
    return !attributes.empty() || !is_among(name, kBareWrappers);
  }

  /// What the root says holds for every document inside it.
  void start_document(const Metadata& attributes, bool is_document) {
    if (open_.empty()) inherited_ = attributes;
    metadata_ = inherited_;
    if (!open_.empty())
      std::erase_if(metadata_, [](const auto& field) { return field.first == "id"; });
    if (!open_.empty()) std::ranges::copy(attributes, std::back_inserter(metadata_));
    in_record_ = is_document;
    is_whole_file_ = open_.empty() && !std::exchange(has_root_, true);
    announce(metadata_);
  }

  void announce(Metadata metadata) {
    if (is_whole_file_) {
      sink_->start_document(std::move(metadata));
    } else {
      sink_->start_record(std::move(metadata));
    }
  }

  void end(std::string_view name) override {
    const Element element = open_.back();
    open_.pop_back();
    if (in_header_) header_.end(name);
    if (open_.size() < left_out_depth_) left_out_depth_ = 0;
    if (element.role == Role::kInner) {
      if (in_token_ && name == "w") token_.end_inner_word();
      return;
    }
    if (element.role == Role::kBlock) sink_->add_gap(Gap::kParagraph);
    if (element.role == Role::kToken) finish_token();
    if (element.role == Role::kHeader) {
      in_header_ = false;
      std::ranges::copy(header_.fields(), std::back_inserter(metadata_));
      announce(metadata_);
    }
    if (element.is_region) sink_->end_region(name);
    if (element.is_document) in_record_ = false;
    if (is_among(name, " s sentence ")) mark_ = SentenceMark::kUnknown;
  }

  void finish_token() {
    in_token_ = joins_word_ = false;
    token_.finish(mark_);
    if (mark_ == SentenceMark::kStarts) mark_ = SentenceMark::kContinues;
    if (!open_.empty()) open_.back().has_text = true;
  }

  void characters(std::string_view text) override {
    if (in_header_) header_.characters(text);
    if (in_header_ || left_out_depth_ > 0 || open_.empty() || open_.back().is_choice) return;
    if (joins_word_) text = trim_start(text);
    const bool is_blank = trim_start(text).empty();
    joins_word_ = joins_word_ && is_blank;
    if (in_token_) return token_.characters(text);
    if (!is_blank) {
      open_.back().has_text = true;
      token_.forget_last();
    }
    sink_->add_flowing_text(text);
  }

  DocumentSink* sink_;
  std::string tag_;
  std::vector<Element> open_;
  /// The depth of the open element whose contents are not read, or 0.
  std::size_t left_out_depth_ = 0;
  Metadata inherited_;
  Metadata metadata_;
  TeiHeader header_;
  bool has_root_ = false;
  bool is_whole_file_ = false;
  bool in_record_ = false;
  bool in_header_ = false;
  bool in_token_ = false;
  bool joins_word_ = false;
  SentenceMark mark_ = SentenceMark::kUnknown;
  XmlToken token_;
  LinkResolver links_;
  NoteMover notes_;
  XmlStream stream_;
};

}  // namespace

std::unique_ptr<FormatReader> open_xml(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<XmlReader>(std::move(text), setting);
}

}  // namespace wordwarp::text

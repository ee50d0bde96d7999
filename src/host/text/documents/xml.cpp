#include <algorithm>

#include "text/delimited.hpp"
#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/documents/xml_stream.hpp"

namespace wordwarp::text {
namespace {

constexpr std::string_view kBlocks =
    " p head div ab lg item list note sp speaker stage u cell row trailer label figure title s "
    "sentence paragraph ";
constexpr std::string_view kInlines =
    " hi emph foreign name persName placeName orgName rs ref date num term q said seg supplied "
    "unclear add corr reg expan ex choice pb cb milestone anchor gap g c mw b i em strong span a ";
/// What is not the text as it is to be read.
constexpr std::string_view kNotRead = " del fw rdg figDesc standOff facsimile ";
constexpr std::string_view kNotChosen = " sic orig abbr ";

std::string attribute(const Metadata& attributes, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(attributes, name, &Metadata::value_type::first);
    if (found != attributes.end()) return found->second;
  }
  return {};
}

/// Takes a title, an author and a date from a TEI header.
class Header {
 public:
  void start(std::string_view name, const Metadata& attributes) {
    // The edition's own date is not the text's.
    in_source_ = in_source_ || name == "sourceDesc";
    const bool is_wanted = is_among(name, " title author ") || (name == "date" && in_source_);
    if (!field_.empty() || !is_wanted || !attribute(fields_, {name}).empty()) return;
    field_ = name;
    when_ = attribute(attributes, {"when"});
  }

  void end(std::string_view name) {
    in_source_ = in_source_ && name != "revisionDesc" && name != "fileDesc";
    if (name != field_) return;
    const std::string value = when_.empty() ? std::string(trim(text_)) : when_;
    if (!value.empty()) fields_.emplace_back(field_, value);
    field_.clear();
    text_.clear();
  }

  void characters(std::string_view text) {
    if (field_.empty()) return;
    for (const char byte : text) {
      const bool is_space = static_cast<unsigned char>(byte) <= ' ';
      if (!is_space || !text_.ends_with(' ')) text_ += is_space ? ' ' : byte;
    }
  }

  [[nodiscard]] const Metadata& fields() const { return fields_; }

 private:
  Metadata fields_;
  std::string field_;
  std::string when_;
  std::string text_;
  bool in_source_ = false;
};

/// TEI, and any other XML by the same rules. An unknown element starts a paragraph unless it
/// follows text of its parent's own.
class XmlReader final : public FormatReader, private XmlHandler {
 public:
  XmlReader(io::ByteStream text, const FormatSetting& setting)
      : sink_(setting.sink), tag_(setting.options->document_tag), stream_(std::move(text), *this) {}

  bool read_some() override { return stream_.read_some(); }

 private:
  enum class Role : std::uint8_t { kInline, kBlock, kOpener, kLeftOut, kHeader, kToken, kWithin };
  struct Element {
    Role role;
    bool is_choice = false;
    bool is_document = false;
    bool has_text = false;
  };

  void start(std::string_view name, const Metadata& attributes) override {
    if (within_ == Role::kHeader) header_.start(name, attributes);
    if (within_ != Role::kInline) {
      open_.push_back({Role::kWithin});
      return;
    }
    const Role role = role_of(name, attributes);
    const bool is_document =
        !in_record_ && (tag_.empty() ? is_among(name, " TEI TEI.2 doc text ") : name == tag_);
    if (is_document || open_.empty()) start_document(attributes, is_document);
    open_.push_back({role, name == "choice", is_document});
    if (role >= Role::kLeftOut) within_ = role;
    if (role == Role::kBlock || role == Role::kOpener) sink_->add_gap(Gap::kParagraph);
    if (role == Role::kHeader) header_ = {};
    if (role == Role::kToken) {
      lemma_ = attribute(attributes, {"lemma", "hw"});
      pos_ = attribute(attributes, {"pos", "c5", "type", "ana"});
    }
    if (name == "l") sink_->add_gap(Gap::kLine);
    if (name == "lb" || name == "br") {
      joins_word_ = attribute(attributes, {"break"}) == "no";
      if (!joins_word_) sink_->add_gap(Gap::kSpace);
    }
    if (is_among(name, " s sentence ")) mark_ = SentenceMark::kStarts;
  }

  [[nodiscard]] Role role_of(std::string_view name, const Metadata& attributes) const {
    if (name == "teiHeader") return Role::kHeader;
    if (is_among(name, " w pc tok ") ||
        (name == "c" && !attribute(attributes, {"c5", "pos"}).empty()))
      return Role::kToken;
    const bool in_choice = !open_.empty() && open_.back().is_choice;
    if (is_among(name, kNotRead) || (in_choice && is_among(name, kNotChosen)))
      return Role::kLeftOut;
    const bool beside_text = !open_.empty() && open_.back().has_text;
    if (is_among(name, kBlocks) && !(name == "title" && beside_text)) return Role::kBlock;
    return beside_text || is_among(name, kInlines) || is_among(name, " l lb br ") ? Role::kInline
                                                                                  : Role::kOpener;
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
    if (within_ == Role::kHeader) header_.end(name);
    if (element.role == Role::kWithin) return;
    within_ = Role::kInline;
    if (element.role == Role::kBlock) sink_->add_gap(Gap::kParagraph);
    if (element.role == Role::kToken) finish_token(name);
    if (element.role == Role::kHeader) {
      std::ranges::copy(header_.fields(), std::back_inserter(metadata_));
      announce(metadata_);
    }
    if (element.is_document) in_record_ = false;
    if (is_among(name, " s sentence ")) mark_ = SentenceMark::kUnknown;
  }

  void finish_token(std::string_view name) {
    if (name != "pc" && name != "c" && follows_word_) sink_->add_gap(Gap::kSpace);
    sink_->add_token({token_, lemma_, pos_}, mark_);
    if (mark_ == SentenceMark::kStarts) mark_ = SentenceMark::kContinues;
    follows_word_ = name != "pc" && name != "c";
    if (trim_end(token_).size() < token_.size()) sink_->add_gap(Gap::kSpace);
    token_.clear();
  }

  void characters(std::string_view text) override {
    if (within_ == Role::kHeader) header_.characters(text);
    if (within_ == Role::kToken) token_ += text;
    if (within_ != Role::kInline || open_.empty() || open_.back().is_choice) return;
    if (joins_word_) text = trim_start(text);
    if (!trim_start(text).empty()) {
      open_.back().has_text = true;
      joins_word_ = follows_word_ = false;
    }
    sink_->add_flowing_text(text);
  }

  DocumentSink* sink_;
  std::string tag_;
  std::vector<Element> open_;
  /// The role of the element that takes all inside it for itself, if any.
  Role within_ = Role::kInline;

  Metadata inherited_;
  Metadata metadata_;
  Header header_;
  bool has_root_ = false;
  bool is_whole_file_ = false;
  bool in_record_ = false;

  bool follows_word_ = false;
  bool joins_word_ = false;
  SentenceMark mark_ = SentenceMark::kUnknown;
  std::string token_;
  std::string lemma_;
  std::string pos_;
  XmlStream stream_;
};

}  // namespace

std::unique_ptr<FormatReader> open_xml(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<XmlReader>(std::move(text), setting);
}

}  // namespace wordwarp::text

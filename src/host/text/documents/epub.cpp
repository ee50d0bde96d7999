#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/documents/packed_document.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::text {
namespace {

/// An address in the book, as a member's path.
std::string resolved(const std::filesystem::path& folder, std::string_view address) {
  std::string path;
  for (std::size_t at = 0; at < address.size() && address[at] != '#'; ++at) {
    unsigned byte = 0;
    const std::string_view digits = address.substr(at + 1, 2);
    const bool is_escape =
        address[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    path += is_escape ? static_cast<char>(byte) : address[at];
    at += is_escape ? 2 : 0;
  }
  return (folder / path).lexically_normal();
}

/// What the container, the list of encrypted files and the package say.
class Contents final : public XmlHandler {
 public:
  void start(std::string_view name, const Metadata& attributes) override {
    const auto attribute = [&](std::string_view key) { return find_attribute(attributes, {key}); };
    text_.clear();
    if (name == "rootfile" && package.empty()) package = attribute("full-path");
    if (name == "CipherReference") encrypted.push_back(resolved("", attribute("URI")));
    // The table of contents and pictures are no part of the text.
    if (name == "item" && !is_among("nav", fmt::format(" {} ", attribute("properties"))) &&
        !attribute("media-type").starts_with("image/"))
      paths_[std::string(attribute("id"))] = resolved(package.parent_path(), attribute("href"));
    if (const auto found = paths_.find(attribute("idref"));
        name == "itemref" && found != paths_.end())
      spine.push_back(found->second);
  }
  void characters(std::string_view text) override { text_ += text; }
  void end(std::string_view name) override {
    const std::string_view field = name == "creator"    ? "author"
                                   : name == "language" ? "lang"
                                                        : name;
    if (is_among(field, " title author date lang ") && find_attribute(fields, {field}).empty())
      fields.emplace_back(field, trim(text_));
  }

  std::filesystem::path package;
  std::vector<std::string> encrypted;
  std::vector<std::string> spine;
  Metadata fields;

 private:
  std::map<std::string, std::string, std::less<>> paths_;
  std::string text_;
};

/// A book is one document, with a region `section` for each file of its spine.
class EpubReader final : public FormatReader {
 public:
  EpubReader(PackedDocument book, std::vector<std::string> spine, const FormatSetting& setting)
      : book_(std::move(book)), spine_(std::move(spine)), setting_(setting) {}

  bool read_some() override {
    if (page_ && page_->read_some()) return true;
    setting_.sink->end_region("section");
    if (next_ == spine_.size()) return false;
    const std::string& path = spine_[next_++];
    std::optional<io::ByteStream> text = book_.open(path);
    if (!text)
      throw InputError(fmt::format("{} lacks its part {}; get the book again", book_.name(), path));
    setting_.sink->add_gap(Gap::kParagraph);
    setting_.sink->start_region("section", {{"n", std::to_string(next_)}, {"file", path}});
    page_ = open_html_part(std::move(*text), setting_);
    return true;
  }

 private:
  PackedDocument book_;
  std::vector<std::string> spine_;
  FormatSetting setting_;
  std::size_t next_ = 0;
  std::unique_ptr<FormatReader> page_;
};

}  // namespace

std::unique_ptr<FormatReader> open_epub(io::Input input, const FormatSetting& setting) {
  const std::string name = input.stream.name();
  std::string_view what = "not an EPUB book";
  if (input.stream.peek(2).starts_with("PK")) {
    PackedDocument book(std::move(input.stream), *setting.log);
    Contents contents;
    book.read_xml("META-INF/container.xml", contents);
    book.read_xml("META-INF/encryption.xml", contents);
    book.read_xml(contents.package, contents);
    if (std::ranges::find_first_of(contents.spine, contents.encrypted) != contents.spine.end()) {
      what = "a book that is locked by DRM; use a copy without it";
    } else if (!contents.spine.empty()) {
      setting.sink->start_document(std::move(contents.fields));
      return std::make_unique<EpubReader>(std::move(book), std::move(contents.spine), setting);
    }
  }
  refuse_or_skip(name, input.named_directly, what, *setting.log);
  return nullptr;
}

}  // namespace wordwarp::text

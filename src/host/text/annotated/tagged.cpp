#include "text/documents/detect.hpp"
#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

/// Line ends are kept, and sentences are found as in plain text.
class TaggedReader final : public FormatReader {
 public:
  TaggedReader(io::ByteStream text, DocumentSink& sink) : lines_(std::move(text)), sink_(&sink) {}

  bool read_some() override {
    if (rest_.empty()) {
      if (!lines_.next(rest_)) return false;
      rest_ = trim(rest_);
      sink_->add_gap(rest_.empty() ? Gap::kParagraph : Gap::kLine);
    }
    std::size_t end = 0;
    for (std::size_t at = 0; at < rest_.size() && !is_separator(next_code_point(rest_, at));)
      end = at;
    const std::string_view token = rest_.substr(0, end);
    const std::size_t tag = find_tag(token);
    labels_.clear();
    labels_.add(kWordLayer, token.substr(0, tag));
    labels_.add(kPosLayer, token.substr(std::min(tag + 1, end)));
    sink_->add_words(token.substr(0, tag), labels_, SentenceMark::kUnknown);
    sink_->add_gap(Gap::kSpace);
    rest_ = trim_start(rest_.substr(end));
    return true;
  }

 private:
  LineReader lines_;
  DocumentSink* sink_;
  std::string_view rest_;
  Labels labels_;
};

}  // namespace

std::unique_ptr<FormatReader> open_tagged(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<TaggedReader>(std::move(text), *setting.sink);
}

}  // namespace wordwarp::text

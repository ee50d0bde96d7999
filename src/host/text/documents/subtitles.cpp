#include <algorithm>
#include <optional>

#include "text/documents/detect.hpp"
#include "text/documents/entities.hpp"
#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::text {
namespace {

/// Without tags such as <i>, <00:01.000> and {\an8}. The name in <v Name> goes to `voice`.
std::string spoken_text(std::string_view line, std::string& voice) {
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    const bool opens_tag =
        rest.size() > 2 && ((rest[0] == '<' && rest[1] != ' ') || rest.starts_with("{\\"));
    const std::size_t end =
        opens_tag ? rest.substr(0, 256).find(rest[0] == '<' ? '>' : '}') : rest.npos;
    if (end == std::string_view::npos) {
      text += rest[0];
      continue;
    }
    const std::string_view tag = rest.substr(0, end);
    if (tag.starts_with("<v") && tag.find(' ') != tag.npos) voice = trim(tag.substr(tag.find(' ')));
    if (tag.starts_with("<br")) text += ' ';
    at += end;
  }
  return std::string(trim(replace_entities(text)));
}

/// SRT and WebVTT. Each cue is a region, with its times and its speaker.
class SubtitleReader final : public FormatReader {
 public:
  SubtitleReader(io::ByteStream text, const FormatSetting& setting)
      : lines_(std::move(text)), setting_(setting) {}

  bool read_some() override {
    std::string_view line;
    const bool goes_on = lines_.next(line);
    const bool is_blank = line.empty();
    line = trim(line);
    // The line before a cue's times is its number or its name.
    const bool is_number = held_ && held_->find_first_not_of("0123456789") == std::string::npos;
    if (is_cue_timing(line) && (starts_block_ || is_number)) held_.reset();
    if (held_) add_line(*held_);
    held_.reset();
    if (is_cue_timing(line)) {
      start_cue(line);
    } else if (!line.empty()) {
      starts_block_ = follows_blank_;
      const std::string_view word = line.substr(0, line.find_first_of(" \t"));
      is_vtt_ = is_vtt_ || (starts_block_ && word == "WEBVTT");
      if (starts_block_) is_comment_ = is_vtt_ && is_among(word, " WEBVTT NOTE STYLE REGION ");
      if (!is_comment_) held_ = line;
    }
    // WebVTT's own cues may hold a line of spaces.
    follows_blank_ = is_blank || (line.empty() && !is_vtt_);
    return goes_on;
  }

 private:
  void start_cue(std::string_view timing) {
    setting_.sink->end_region("cue");
    const std::size_t arrow = timing.find("-->");
    const std::string_view rest = trim(timing.substr(arrow + 3));
    cue_ = {{"start", std::string(trim(timing.substr(0, arrow)))},
            {"end", std::string(rest.substr(0, rest.find_first_of(" \t")))}};
    is_comment_ = false;
  }

  void add_line(const std::string& line) {
    std::string voice;
    const std::string text = spoken_text(line, voice);
    if (text.empty()) return;
    // Automatic captions time each word, and show each line again while the next rolls in.
    is_rolling_ = is_rolling_ || line.find("><c>") != std::string::npos;
    if (std::exchange(last_text_, text) == text && is_rolling_) {
      setting_.log->add({Severity::kNote, "left out the repeats of rolling captions in "},
                        lines_.name(), lines_.number() - 1);
      return;
    }
    setting_.sink->add_gap(Gap::kLine);
    if (!cue_.empty()) {
      cue_.emplace_back("who", voice);
      setting_.sink->start_region("cue", std::exchange(cue_, {}));
    }
    setting_.sink->add_text(text);
  }

  LineReader lines_;
  FormatSetting setting_;
  /// The last line, until the next shows what it is.
  std::optional<std::string> held_;
  /// The attributes of a cue that has had no text yet.
  Metadata cue_;
  std::string last_text_;
  bool follows_blank_ = true;
  bool starts_block_ = false;
  bool is_vtt_ = false;
  bool is_comment_ = false;
  bool is_rolling_ = false;
};

}  // namespace

bool is_cue_timing(std::string_view line) {
  const std::size_t arrow = line.find_first_not_of("0123456789:,. ");
  return arrow != line.npos && line.substr(arrow).starts_with("-->") && line.find(':') < arrow;
}

std::unique_ptr<FormatReader> open_subtitles(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<SubtitleReader>(std::move(text), setting);
}

}  // namespace wordwarp::text

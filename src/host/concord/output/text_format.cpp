#include <algorithm>
#include <array>
#include <mutex>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "concord/output/formatter.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

constexpr int kPlain = -1;
constexpr int kNode = -2;
constexpr int kDetail = -3;
/// Caps a column's width, so that one freak line does not push all the others far aside.
constexpr int kMostPadding = 400;

struct Glyph {
  char32_t code;
  int width;
  int style;  ///< A key's number, or kPlain, kNode or kDetail.
};
using Glyphs = std::vector<Glyph>;

int width_of(std::span<const Glyph> glyphs) {
  int width = 0;
  for (const Glyph& glyph : glyphs) width += glyph.width;
  return width;
}

/// These would reorder the columns on the screen.
bool steers_direction(char32_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

/// Controls become spaces, and runs of spaces one.
void append_glyphs(std::string_view text, int style, Glyphs& glyphs) {
  for (std::size_t at = 0; at < text.size();) {
    const int checked = text::next_checked(text, at);
    const char32_t code = checked < 0 ? 0xFFFD : checked;
    if (steers_direction(code)) continue;
    if (!text::is_separator(code)) {
      glyphs.push_back({code, text::display_width(code), style});
    } else if (!glyphs.empty() && glyphs.back().code != ' ') {
      glyphs.push_back({' ', 1, style});
    }
  }
}

std::string_view escape_code(int style) {
  constexpr std::array<std::string_view, 3> kKeyColours{"\x1B[0;31m", "\x1B[0;32m", "\x1B[0;36m"};
  if (style >= 0) return kKeyColours.at(std::min<std::size_t>(style, kKeyColours.size() - 1));
  if (style == kPlain) return "\x1B[0m";
  return style == kNode ? "\x1B[0;1m" : "\x1B[0;2m";
}

/// Each line shows its other columns joined into one label, and then left, node and right.
class Text final : public Formatter {
 public:
  Text(const Listing& listing, const Context& context)
      : columns_(&listing.lines->columns()), keys_(listing.keys), style_(listing.style) {
    std::mutex mutex;
    base::parallel_ranges(listing.order.size(), 2048, thread_count(context),
                          [&](std::size_t begin, std::size_t end) {
                            base::throw_if_cancelled(context);
                            Line line;
                            Parts parts;
                            Widths widest{};
                            for (std::size_t i = begin; i < end; ++i) {
                              listing.lines->fill(listing.order[i], listing.order.subspan(i + 1),
                                                  listing.request(), line);
                              lay_out(line, parts);
                              for (std::size_t p = 0; p < parts.size(); ++p)
                                widest[p] = std::max(widest[p], width_of(parts[p]));
                            }
                            const std::scoped_lock lock(mutex);
                            for (std::size_t p = 0; p < widest.size(); ++p)
                              widths_[p] = std::clamp(widest[p], widths_[p], kMostPadding);
                          });
    if (style_.columns && fit_into(*style_.columns)) {
      tell(context, Severity::kNote,
           "lines are cropped to the terminal; --format tsv shows them whole");
    }
  }

  void append(const Line& line, std::string& out) const override {
    thread_local Parts parts;
    lay_out(line, parts);
    for (std::size_t p = 0; p < parts.size(); ++p) {
      const bool flush_right = p <= kLeft;
      const std::span<const Glyph> shown =
          style_.columns ? crop(parts[p], widths_[p], flush_right) : parts[p];
      const auto padding = static_cast<std::size_t>(std::max(0, widths_[p] - width_of(shown)));
      if (flush_right) out.append(padding, ' ');
      write(shown, out);
      if (p < kRight && widths_[p] > 0) out.append((flush_right ? 0 : padding) + kGap, ' ');
    }
    while (out.ends_with(' ')) out.pop_back();
    out += '\n';
  }

 private:
  enum Part : std::uint8_t { kLabel, kLeft, kMiddle, kRight };
  using Parts = std::array<Glyphs, 4>;
  using Widths = std::array<int, 4>;
  static constexpr int kGap = 2;

  void lay_out(const Line& line, Parts& parts) const {
    for (Glyphs& part : parts) part.clear();
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      if (i == columns_->node) {
        append_glyphs(line.cells[i], kNode, parts[kMiddle]);
      } else if (i == columns_->left || i == columns_->right) {
        Glyphs& part = parts[i == columns_->left ? kLeft : kRight];
        for_each_stretch(line.cells[i], line, keys_, [&](std::string_view stretch, int key) {
          append_glyphs(stretch, key, part);
        });
      } else {
        if (!parts[kLabel].empty()) append_glyphs(":", kDetail, parts[kLabel]);
        append_glyphs(line.cells[i], kDetail, parts[kLabel]);
      }
    }
    for (Glyphs& part : parts) {
      if (!part.empty() && part.back().code == ' ') part.pop_back();
    }
  }

  /// Narrows the parts to fit the terminal, and returns whether it had to.
  bool fit_into(int columns) {
    const Widths wanted = widths_;
    int room = columns - (3 * kGap);
    if (wanted[kLabel] + wanted[kLeft] + wanted[kMiddle] + wanted[kRight] <= room) return false;
    room -= widths_[kLabel] = std::min(wanted[kLabel], columns / 5);
    room -= widths_[kMiddle] = std::min(wanted[kMiddle], columns / 3);
    widths_[kLeft] = std::clamp(std::max(room / 2, room - wanted[kRight]), 0, wanted[kLeft]);
    widths_[kRight] = std::max(0, room - widths_[kLeft]);
    return true;
  }

  static std::span<const Glyph> crop(std::span<const Glyph> glyphs, int width, bool keep_end) {
    for (int excess = width_of(glyphs) - width; excess > 0;) {
      excess -= (keep_end ? glyphs.front() : glyphs.back()).width;
      glyphs = glyphs.subspan(keep_end ? 1 : 0, glyphs.size() - 1);
    }
    return glyphs;
  }

  void write(std::span<const Glyph> glyphs, std::string& out) const {
    int style = kPlain;
    for (const Glyph& glyph : glyphs) {
      if (style_.colour && glyph.style != style) out += escape_code(style = glyph.style);
      text::append_code_point(out, glyph.code);
    }
    if (style != kPlain) out += escape_code(kPlain);
  }

  const Columns* columns_;
  std::span<const SortKey> keys_;
  LineStyle style_;
  Widths widths_{};
};

}  // namespace

std::unique_ptr<Formatter> make_text_formatter(const Listing& listing, const Context& context) {
  return std::make_unique<Text>(listing, context);
}

}  // namespace wordwarp::concord

#include "text/reading/reading_log.hpp"

#include <fmt/core.h>

#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::uint64_t kSkipsNamed = 10;

}  // namespace

void ReadingLog::Tally::add(const std::string& file) {
  if (files++ == 0) first = file;
}

void ReadingLog::Tally::append(const Tally& later) {
  if (files == 0) first = later.first;
  files += later.files;
}

std::string ReadingLog::Tally::describe() const {
  return files == 1 ? first : first + " and " + count_of(files - 1, "other file");
}

void ReadingLog::skipped(const std::string& file, std::string_view what_it_is) {
  ++skipped_;
  name_skip(fmt::format("skipped {}: it is {}", file, what_it_is));
}

void ReadingLog::name_skip(const std::string& message) {
  if (named_skips_.size() == kSkipsNamed) return;
  named_skips_.push_back(message);
  tell(*context_, Severity::kWarning, message);
}

void ReadingLog::append(const ReadingLog& later) {
  skipped_ += later.skipped_;
  for (const std::string& message : later.named_skips_) name_skip(message);
  windows_1252_.append(later.windows_1252_);
  damaged_.append(later.damaged_);
  bad_bytes_ += later.bad_bytes_;
  if (guessed_.files == 0) guessed_column_ = later.guessed_column_;
  guessed_.append(later.guessed_);
  textless_.append(later.textless_);
  for (const auto& [names, files] : later.vertical_) vertical_[names].append(files);
}

void ReadingLog::read_as_windows_1252(const std::string& file) { windows_1252_.add(file); }

void ReadingLog::replaced(const std::string& file, std::uint64_t bad_bytes) {
  if (bad_bytes == 0) return;
  damaged_.add(file);
  bad_bytes_ += bad_bytes;
}

void ReadingLog::guessed_text_column(const std::string& file, const std::string& column) {
  if (guessed_.files == 0) guessed_column_ = column;
  guessed_.add(file);
}

void ReadingLog::guessed_vertical_columns(const std::string& file, const std::string& names) {
  vertical_[names].add(file);
}

void ReadingLog::passed_record_without_text(const std::string& file) { textless_.add(file); }

void ReadingLog::tell_user() const {
  if (guessed_.files > 0) {
    tell(*context_, Severity::kNote,
         fmt::format("took \"{}\" for the text in {}; if that is wrong, give --text-column",
                     guessed_column_, guessed_.describe()));
  }
  for (const auto& [names, files] : vertical_) {
    tell(*context_, Severity::kNote,
         fmt::format("took the columns of {} for {}; if that is wrong, give --vrt-columns",
                     files.describe(), names));
  }
  if (textless_.files > 0) {
    tell(*context_, Severity::kWarning,
         fmt::format("skipped {} without the text's field, the first in {}",
                     count_of(textless_.files, "record"), textless_.first));
  }
  if (skipped_ > kSkipsNamed) {
    tell(*context_, Severity::kWarning,
         fmt::format("skipped {} that held no plain text",
                     count_of(skipped_ - kSkipsNamed, "more file")));
  }
  if (windows_1252_.files > 0) {
    tell(*context_, Severity::kNote,
         fmt::format("read {} as Windows-1252 (Latin-1); if that is wrong, give --encoding",
                     windows_1252_.describe()));
  }
  if (damaged_.files > 0) {
    tell(*context_, Severity::kWarning,
         fmt::format("replaced {} with U+FFFD in {}", count_of(bad_bytes_, "bad byte"),
                     damaged_.describe()));
  }
}

}  // namespace wordwarp::text

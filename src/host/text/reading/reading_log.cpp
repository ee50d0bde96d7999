#include "text/reading/reading_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::uint64_t kSkipsNamed = 10;
constexpr std::size_t kMostKinds = 40;

}  // namespace

void ReadingLog::Tally::append(const Tally& later) {
  if (places == 0) first = later.first;
  places += later.places;
}

std::string ReadingLog::Tally::text() const {
  const std::string others = " and " + count_of(places - 1, "other " + message.noun);
  return message.before + first + (places > 1 ? others : "") + message.after;
}

void ReadingLog::add(const Tally& tally) {
  if (const auto same = std::ranges::find(tallies_, tally.message, &Tally::message);
      same != tallies_.end()) {
    same->append(tally);
  } else if (tallies_.size() < kMostKinds) {
    tallies_.push_back(tally);
  } else {
    untold_ += tally.places;
  }
}

void ReadingLog::add(const Message& message, const std::string& file) { add({message, file, 1}); }

void ReadingLog::add(const Message& message, const std::string& file, std::uint64_t line) {
  add({{message.severity, message.before, message.after, "line"},
       fmt::format("{}, line {}", file, line),
       1});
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

void ReadingLog::replaced(const std::string& file, std::uint64_t bad_bytes) {
  if (bad_bytes > 0) damaged_.append({{}, file, 1});
  bad_bytes_ += bad_bytes;
}

void ReadingLog::append(const ReadingLog& later) {
  skipped_ += later.skipped_;
  for (const std::string& message : later.named_skips_) name_skip(message);
  for (const Tally& tally : later.tallies_) add(tally);
  untold_ += later.untold_;
  damaged_.append(later.damaged_);
  bad_bytes_ += later.bad_bytes_;
}

void ReadingLog::tell_user() const {
  for (const Tally& tally : tallies_) tell(*context_, tally.message.severity, tally.text());
  if (untold_ > 0) {
    tell(*context_, Severity::kWarning,
         fmt::format("left out {}; read fewer files to see them",
                     count_of(untold_, "more message")));
  }
  if (skipped_ > kSkipsNamed) {
    tell(*context_, Severity::kWarning,
         fmt::format("skipped {} that held no plain text",
                     count_of(skipped_ - kSkipsNamed, "more file")));
  }
  if (bad_bytes_ > 0) {
    tell(*context_, Severity::kWarning,
         fmt::format("replaced {} with U+FFFD in {}", count_of(bad_bytes_, "bad byte"),
                     damaged_.text()));
  }
}

}  // namespace wordwarp::text

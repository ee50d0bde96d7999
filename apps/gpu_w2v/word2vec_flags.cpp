#include "gpu_w2v/word2vec_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <optional>

#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::cli {
namespace {

/// Holds word2vec.c's flags, each with its value. `finish` refuses any that were not translated.
class OldFlags {
 public:
  explicit OldFlags(const std::vector<std::string>& arguments) {
    for (auto at = arguments.begin(); at != arguments.end(); ++at) {
      const bool is_old = at->size() > 2 && at->starts_with('-') &&
                          at->find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) > 2;
      if (!is_old) {
        ours_.push_back(*at);
      } else if (at + 1 == arguments.end() || at[1].starts_with("--")) {
        throw UsageError(fmt::format("{} needs a value", *at));
      } else {
        old_.emplace(at[0], at[1]);  // As in word2vec.c, the first of several counts.
        ++at;
      }
    }
  }

  [[nodiscard]] bool has(const std::string& flag) const { return old_.contains(flag); }

  std::optional<std::uint64_t> take_number(const std::string& flag,
                                           std::uint64_t most = std::numeric_limits<int>::max()) {
    const auto entry = old_.extract(flag);
    if (!entry) return std::nullopt;
    typed_flags_[flag.substr(1)] = flag;
    return parse_integer(flag, entry.mapped(), 0, most);
  }

  void add(std::string flag) { ours_.push_back(std::move(flag)); }
  /// Adds the flag with this value, unless the user has given it already.
  void add(const std::string& flag, const std::string& value) {
    if (!is_given(flag)) ours_.push_back(fmt::format("{}={}", flag, value));
  }
  void rename(const std::string& old_flag, const std::string& flag) {
    const auto entry = old_.extract(old_flag);
    if (entry) ours_.insert(ours_.end(), {flag, entry.mapped()});
    if (!is_given(flag) || entry) typed_flags_[flag.substr(2)] = old_flag;
  }

  void take_common() {
    rename("-train", "--corpus");
    rename("-output", "--output");
    rename("-min-count", "--min-count");
    if (take_number("-debug") == 0) add("--quiet");
    // Old scripts ask for far more threads than there are CPUs, which would only slow us.
    if (const auto threads = take_number("-threads"))
      add("--threads", std::to_string(std::min<std::uint64_t>(*threads, usable_cpus())));
  }

  Translation finish(std::string_view program) {
    if (old_.empty()) return {std::move(ours_), std::move(typed_flags_)};
    throw UsageError(
        fmt::format("{} is not a flag of {} that this program takes; its own flags have two dashes",
                    old_.begin()->first, program));
  }

 private:
  [[nodiscard]] bool is_given(const std::string& flag) const {
    return std::ranges::any_of(ours_, [&](const std::string& word) {
      return word == flag || word.starts_with(flag + '=');
    });
  }

  std::map<std::string, std::string> old_;
  std::vector<std::string> ours_;
  std::map<std::string, std::string> typed_flags_;
};

void translate_model(OldFlags& flags) {
  constexpr std::array kTypes{"cbow", "skipgram", "cwindow", "structured"};
  const auto cbow = flags.take_number("-cbow");
  const auto type = flags.take_number("-type", kTypes.size() - 1);
  const auto batch = flags.take_number("-batch-size");
  if (cbow && type) throw UsageError("-cbow and -type both name the model; give one");
  // -batch-size comes from pWord2Vec, which has only skip-gram, so it changes the default model.
  flags.add("--model", kTypes.at(type.value_or(cbow.value_or(batch ? 0 : 1) != 0 ? 0 : 1)));
  if (batch) flags.add("--batching", batch == 1 ? "pair" : "window");
  if (flags.take_number("-hs").value_or(0) != 0) flags.add("--hs");
  flags.add("--negative", std::to_string(flags.take_number("-negative").value_or(5)));
  for (const char* flag : {"-nce", "-cap"}) {
    if (flags.take_number(flag).value_or(0) != 0)
      throw UsageError(fmt::format("wang2vec's {} can only be 0 here", flag));
  }
}

}  // namespace

Translation from_word2vec_flags(std::vector<std::string> arguments) {
  if (std::ranges::count(arguments, "-train") == 0) return {std::move(arguments)};
  OldFlags flags(arguments);
  if (!flags.has("-output")) {
    if (!flags.has("-save-vocab"))
      throw UsageError("name a file with -output, or with -save-vocab");
    flags.add("--count-only");
  }
  flags.take_common();
  translate_model(flags);
  flags.rename("-size", "--dim");
  flags.rename("-iter", "--epochs");
  flags.add("--epochs", "5");
  flags.add("--advise-epochs");
  for (const std::string same : {"-window", "-sample", "-alpha", "-save-vocab", "-read-vocab"})
    flags.rename(same, "-" + same);
  flags.add("--format", flags.take_number("-binary").value_or(0) != 0 ? "word2vec" : "text");
  if (const std::uint64_t classes = flags.take_number("-classes").value_or(0); classes > 0)
    flags.add("--classes", std::to_string(classes));
  flags.add("--end-marker");
  return flags.finish("word2vec.c");
}

Translation from_word2phrase_flags(std::vector<std::string> arguments) {
  if (std::ranges::count(arguments, "-train") == 0) return {std::move(arguments)};
  OldFlags flags(arguments);
  flags.take_common();
  flags.rename("-threshold", "--threshold");
  return flags.finish("word2phrase");
}

}  // namespace wordwarp::cli

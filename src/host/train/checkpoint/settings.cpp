#include "train/checkpoint/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>
#include <vector>

#include "text/option_names.hpp"
#include "text/unicode.hpp"
#include "train/options.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::training {
namespace {

using Values = std::map<std::string, std::string, std::less<>>;

Names<bool> switch_names() { return {{"off", false}, {"on", true}}; }

/// Settings that the first checkpoints did not have, each with the value that those were made with.
/// A missing line means that value.
Values later_settings() { return {{"reproducible", "off"}, {"tokenizer", "1"}, {"locale", "-"}}; }

/// Calls `visit(flag, number)` or `visit(flag, value, names)`. The flags are part of the format.
template <typename Visit>
void visit_plain(Settings& settings, const Visit& visit) {
  TrainOptions& training = settings.training;
  visit("model", training.model, model_names());
  visit("dim", training.dim);
  visit("window", training.window);
  visit("fixed-window", training.fixed_window, switch_names());
  visit("negative", training.negative);
  visit("ns-exponent", training.ns_exponent);
  visit("hs", training.hierarchical_softmax, switch_names());
  visit("sample", training.sample);
  visit("epochs", training.epochs);
  visit("seed", training.seed);
  visit("batching", training.batching, batching_names());
  visit("combine-windows", training.combine_windows);
  visit("combine-tokens", training.combine_tokens);
  visit("reproducible", training.reproducible, switch_names());
  visit("min-count", settings.reading.min_count);
  visit("max-vocab", settings.reading.max_vocabulary);
  TextOptions& text = settings.reading.text;
  visit("tokenize", text.tokenization, text::tokenization_names());
  visit("lowercase", text.lowercase, switch_names());
  visit("hyphens", text.keep_hyphens, text::hyphen_names());
  visit("digits", text.zero_digits, text::digit_names());
  visit("sentences", text.sentences, text::sentence_names());
  visit("layer", settings.reading.layer, text::layer_names());
}

Values values_of(Settings settings) {
  const TrainOptions& training = settings.training;
  const std::optional<SubwordOptions>& subwords = training.subwords;
  const TextOptions& text = settings.reading.text;
  Values values{
      {"alpha", fmt::to_string(training.effective_alpha())},
      {"min-alpha", fmt::to_string(training.effective_min_alpha())},
      {"subwords", subwords ? fmt::format("{}-{}", subwords->shortest, subwords->longest) : "off"},
      {"buckets", fmt::to_string(subwords ? subwords->buckets : 0)},
      // Cutting at whitespace is the same in every version of the tokenizer.
      {"tokenizer",
       fmt::to_string(text.tokenization == Tokenization::kWhitespace ? 1 : text.tokenizer_version)},
      {"locale", locale_changes_words(text) ? text::language_of(text.locale) : "-"}};
  visit_plain(settings, [&](const char* flag, const auto& value, const auto&... names) {
    if constexpr (sizeof...(names) == 0) {
      values[flag] = fmt::to_string(value);
    } else {
      values[flag] = name_of(names..., value);
    }
  });
  return values;
}

template <typename Number>
void parse(std::string_view text, Number& value) {
  std::from_chars(text.data(), text.data() + text.size(), value);
}

template <typename Value>
void parse(std::string_view text, Value& value, const Names<Value>& names) {
  for (const auto& [name, named] : names) value = name == text ? named : value;
}

}  // namespace

std::string Settings::to_text() const {
  std::string text;
  const Values implied = later_settings();
  for (const auto& [flag, value] : values_of(*this)) {
    if (!implied.contains(flag) || implied.at(flag) != value)
      text += fmt::format("{} {}\n", flag, value);
  }
  return text;
}

std::optional<Settings> Settings::from_text(std::string_view text) {
  Values values = later_settings();
  std::istringstream lines{std::string(text)};
  for (std::string flag, value; lines >> flag >> value;) values[flag] = value;

  Settings settings;
  TrainOptions& training = settings.training;
  visit_plain(settings, [&](const char* flag, auto& value, const auto&... names) {
    parse(values[flag], value, names...);
  });
  if (const std::string& lengths = values["subwords"]; lengths != "off") {
    SubwordOptions& subwords = training.subwords.emplace();
    parse(lengths, subwords.shortest);
    parse(lengths.substr(lengths.find('-') + 1), subwords.longest);
    parse(values["buckets"], subwords.buckets);
  }
  TextOptions& reading = settings.reading.text;
  if (reading.tokenization != Tokenization::kWhitespace)
    parse(values["tokenizer"], reading.tokenizer_version);
  reading.tokenizer_version = std::min(reading.tokenizer_version, kTokenizerVersion);
  if (values["locale"] != "-") reading.locale = values["locale"];
  parse(values["alpha"], training.alpha.emplace());
  // The usual last rate is left open, to follow the first if that is changed.
  if (values["min-alpha"] != fmt::to_string(training.effective_min_alpha()))
    parse(values["min-alpha"], training.min_alpha.emplace());
  // A line that was not understood shows as a difference when the settings are written out again.
  if (values_of(settings) != values) return std::nullopt;
  return settings;
}

std::string describe_changes(const Settings& before, const Settings& now,
                             std::span<const std::string_view> flags) {
  const Values old_values = values_of(before);
  std::vector<std::string> changes;
  for (const auto& [flag, value] : values_of(now)) {
    const bool matters = flags.empty() || std::ranges::find(flags, flag) != flags.end();
    if (matters && flag != "tokenizer" && old_values.at(flag) != value)
      changes.push_back(fmt::format("--{} was {} and is now {}", flag, old_values.at(flag), value));
  }
  return fmt::to_string(fmt::join(changes, ", "));
}

}  // namespace wordwarp::training

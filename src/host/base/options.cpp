#include "wordwarp/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

std::string ascii_lower(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

template <typename Number>
bool parse_whole(std::string_view typed, Number& value) {
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), value);
  return error == std::errc() && end == typed.data() + typed.size();
}

std::uint64_t parse_size(const std::string& subject, const std::string& typed) {
  const std::size_t digits = std::min(typed.size(), typed.find_first_not_of("0123456789."));
  const std::string unit = ascii_lower(typed.substr(digits));
  double value = 0;
  if (parse_whole(std::string_view(typed).substr(0, digits), value)) {
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
      const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
      if (matches && value < 0x1p60) return static_cast<std::uint64_t>(value);
      value *= 1024;
    }
  }
  throw UsageError(fmt::format("{} must be a size such as 512M or 2G, not \"{}\"", subject, typed));
}

std::string name_in(const std::string& flags) {
  const std::size_t dashes = flags.find("--");
  return dashes == std::string::npos ? flags : split_at_commas(flags.substr(dashes + 2)).front();
}

std::string flag_in(const std::string& flags) { return "--" + name_in(flags); }

template <typename T>
Option::Value or_nothing(const std::optional<T>& value) {
  return value ? Option::Value(*value) : Option::Value();
}

}  // namespace

std::uint64_t parse_integer(const std::string& subject, std::string_view typed, std::uint64_t least,
                            std::uint64_t most) {
  std::uint64_t value = 0;
  if (parse_whole(typed, value) && value >= least && value <= most) return value;
  throw UsageError(fmt::format("{} must be a whole number from {} to {}, not \"{}\"", subject,
                               least, most, typed));
}

double parse_real(const std::string& subject, std::string_view typed) {
  double value = 0;
  if (parse_whole(typed, value)) return value;
  throw UsageError(
      fmt::format("{} must be a number such as 0.025 or 1e-4, not \"{}\"", subject, typed));
}

std::vector<std::string> split_at_commas(std::string_view typed) {
  std::vector<std::string> items;
  do {
    const std::size_t comma = std::min(typed.find(','), typed.size());
    std::string& item = items.emplace_back(typed.substr(0, comma));
    item.erase(item.find_last_not_of(" \t") + 1).erase(0, item.find_first_not_of(" \t"));
    typed.remove_prefix(std::min(comma + 1, typed.size()));
  } while (!typed.empty());
  return items;
}

bool Option::names_file() const {
  return placeholder == "FILE" || placeholder == "PATH" || placeholder == "DIR";
}

Option::Value Option::value() const {
  if (get) return get();
  return given ? Value(fmt::to_string(fmt::join(*given, ","))) : Value();
}

Option::Texts Option::as_flags() const {
  Texts words;
  for (const std::string& own : given.value_or(Texts())) {
    if (kind == Kind::kSwitch) {
      if (own != "off") words.push_back("--" + name);
    } else if (own.starts_with('-')) {
      words.push_back(fmt::format("--{}={}", name, own));
    } else {
      words.insert(words.end(), {"--" + name, own});
    }
  }
  return words;
}

Option& Options::add(const std::string& flags, const std::string& placeholder,
                     const std::string& help) {
  return options_.emplace_back(Option{flags, name_in(flags), placeholder, help, section_});
}

Option& Options::toggle(const std::string& flags, bool& value, const std::string& help) {
  Option& option = choice(flags, value, {{"off", false}, {"on", true}}, help);
  option.kind = Option::Kind::kSwitch;
  option.help = help;
  option.choices.clear();
  option.get = [&value] { return value; };
  return option;
}

Option& Options::text(const std::string& flags, const std::string& placeholder, std::string& value,
                      const std::string& help) {
  const auto set = [flags, &value](const std::string& typed) {
    if (typed.empty()) throw UsageError(flag_in(flags) + " was given an empty value");
    value = typed;
  };
  Option& option = custom(flags, placeholder, set, help);
  option.get = [&value] { return value; };
  return option;
}

Option& Options::texts(const std::string& flags, const std::string& placeholder,
                       Option::Texts& values, const std::string& help) {
  Option& option = add(flags, placeholder, help);
  option.kind = Option::Kind::kSeveral;
  option.set = [&values](const Option::Texts& typed) { values = typed; };
  option.get = [&values] { return values; };
  return option;
}

Option& Options::custom(const std::string& flags, const std::string& placeholder,
                        const std::function<void(const std::string&)>& set,
                        const std::string& help) {
  Option& option = add(flags, placeholder, help);
  if (placeholder.find(',') != std::string::npos || placeholder == "KEYS")
    option.kind = Option::Kind::kCommaList;
  option.set = [set](const Option::Texts& parts) { set(fmt::to_string(fmt::join(parts, ","))); };
  return option;
}

Option& Options::add_integer(const std::string& flags, const Getter<std::uint64_t>& get,
                             const Setter<std::uint64_t>& set, std::uint64_t least,
                             std::uint64_t most, const std::string& help) {
  const std::optional<std::uint64_t> usual = get();
  Option& option = custom(
      flags, "N",
      [=](const std::string& typed) { set(parse_integer(flag_in(flags), typed, least, most)); },
      usual && *usual >= least ? fmt::format("{} [{}]", help, *usual) : help);
  option.get = [=] { return or_nothing(get() >= least ? get() : std::nullopt); };
  option.check = [=] {
    const std::optional<std::uint64_t> now = get();
    if (!now || now == usual || (*now >= least && *now <= most)) return;
    throw UsageError(fmt::format("{} must be from {} to {}, not {}", flag_in(flags), least, most,
                                 static_cast<std::int64_t>(*now)));
  };
  return option;
}

Option& Options::add_real(const std::string& flags, const Getter<double>& get,
                          const Setter<double>& set, const std::optional<Range>& range,
                          const std::string& help) {
  Option& option = custom(
      flags, "X", [=](const std::string& typed) { set(parse_real(flag_in(flags), typed)); }, help);
  option.get = [=] { return or_nothing(get()); };
  option.check = [=] {
    const std::optional<double> now = get();
    if (!now || !range || (*now >= range->least && *now <= range->most)) return;
    throw UsageError(fmt::format("{} must be from {} to {}, and is usually {}; not {}",
                                 flag_in(flags), range->least, range->most, range->usually, *now));
  };
  return option;
}

Option& Options::add_size(const std::string& flags, const Getter<std::uint64_t>& get,
                          const Setter<std::uint64_t>& set, const std::string& help) {
  Option& option = custom(
      flags, "SIZE", [=](const std::string& typed) { set(parse_size(flag_in(flags), typed)); },
      help);
  option.get = [=] { return or_nothing(get()); };
  return option;
}

Option& Options::add_choice(const std::string& flags, Option::Texts choices,
                            const std::function<std::string()>& get, const Setter<std::size_t>& set,
                            const std::string& help) {
  const auto find_and_set = [=](const std::string& typed) {
    const auto found = std::ranges::find(choices, ascii_lower(typed));
    if (found == choices.end()) {
      throw UsageError(fmt::format("{} must be one of {}, not \"{}\"", flag_in(flags),
                                   fmt::join(choices, ", "), typed));
    }
    set(static_cast<std::size_t>(found - choices.begin()));
  };
  const std::string usual = get().empty() ? choices.front() : get();
  Option& option = custom(flags, fmt::to_string(fmt::join(choices, "|")), find_and_set,
                          fmt::format("{} [{}]", help, usual));
  option.choices = std::move(choices);
  option.get = get;
  return option;
}

const Option* Options::find(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

Option& Options::at(std::string_view name) {
  const auto found = std::ranges::find(options_, name, &Option::name);
  if (found == options_.end()) throw UsageError(fmt::format("there is no option \"{}\"", name));
  return *found;
}

void Options::set(std::string_view name, const Option::Texts& values) {
  Option& option = at(name);
  const bool takes_several =
      option.kind == Option::Kind::kCommaList || option.kind == Option::Kind::kSeveral;
  if (values.size() != 1 && !takes_several)
    throw UsageError(fmt::format("--{} takes one value, not {}", name, values.size()));
  option.set(values);
  if (option.check) option.check();
  option.given = values;
}

bool Options::is_given(std::string_view name) const {
  const Option* option = find(name);
  return option != nullptr && option->given;
}

void Options::set_again() {
  for (const Option& option : options_) {
    if (option.given) option.set(*option.given);
  }
}

void Options::check() const {
  for (const Option& option : options_) {
    if (option.check) option.check();
  }
}

}  // namespace wordwarp

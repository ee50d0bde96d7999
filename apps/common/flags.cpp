#include "common/flags.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>

#include "common/console.hpp"
#include "text/encoding/decode.hpp"
#include "text/tables/delimited.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

/// `flag = value` lines, in any encoding that text may have. A `[section]` names a command.
class ConfigReader final : public CLI::ConfigTOML {
 public:
  ConfigReader(const CLI::App& app, std::string command)
      : app_(&app), command_(std::move(command)) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& /*undecoded*/) const override {
    const auto path = app_->get_config_ptr()->as<std::string>();
    std::string decoded = text::read_text_file(path, {});
    std::ranges::replace(decoded, '\r', '\n');
    std::istringstream lines(decoded);
    std::vector<CLI::ConfigItem> settings;
    for (CLI::ConfigItem& item : CLI::ConfigTOML::from_config(lines)) {
      const bool marks_section = item.name == "++" || item.name == "--";
      if (marks_section || (!item.parents.empty() && item.parents.front() != command_)) continue;
      item.parents.clear();
      item.name = CLI::detail::to_lower(std::string(text::trim(item.name)));
      std::ranges::replace(item.name, '_', '-');
      for (std::string& value : item.inputs) value = std::string(text::trim(value));
      if (app_->get_option_no_throw("--" + item.name) == nullptr) {
        throw UsageError(
            fmt::format("{}: there is no setting \"{}\"; settings are named as the "
                        "flags in `{} --help`",
                        path, item.name, app_->get_name()));
      }
      settings.push_back(std::move(item));
    }
    return settings;
  }

 private:
  const CLI::App* app_;
  std::string command_;
};

template <typename Number>
bool parse_whole(std::string_view typed, Number& value) {
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), value);
  return error == std::errc() && end == typed.data() + typed.size();
}

}  // namespace

struct Flags::Parser {
  CLI::App app;
  std::string version;
  std::map<std::string, std::vector<std::string>> choices;
};

Flags::Flags(const std::string& program, const std::string& command,
             const std::string& introduction)
    : parser_(std::make_unique<Parser>()) {
  CLI::App& app = parser_->app;
  parser_->version = program + " " WORDWARP_VERSION;
  app.name(program + " " + command)->description(introduction);
  app.get_formatter()->column_width(32);
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", parser_->version, "Show the version");
  app.set_config("--config", "", "Read `flag = value` lines; flags given here win")
      ->option_text("FILE");
  app.config_formatter(std::make_shared<ConfigReader>(app, command));
}

Flags::~Flags() = default;

void Flags::toggle(const std::string& name, bool& value, const std::string& help) {
  parser_->app.add_flag(name, value, help)->group(section_);
}

void Flags::text(const std::string& name, const std::string& placeholder, std::string& value,
                 const std::string& help) {
  const auto set = [name, &value](const std::string& typed) {
    if (typed.empty()) throw UsageError(name + " was given an empty value");
    value = typed;
  };
  custom(name, placeholder, set, help);
}

void Flags::texts(const std::string& name, const std::string& placeholder,
                  std::vector<std::string>& values, const std::string& help) {
  const auto set = [&values](const CLI::results_t& typed) {
    values = typed;
    return true;
  };
  parser_->app.add_option(name, set, help)
      ->expected(1, -1)
      ->allow_extra_args()
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->option_text(placeholder + "...")
      ->group(section_);
}

void Flags::custom(const std::string& name, const std::string& placeholder, const Setter& set,
                   const std::string& help) {
  // A config file's `devices = 0,1` arrives in parts.
  const auto join_and_set = [set](const CLI::results_t& parts) {
    set(fmt::to_string(fmt::join(parts, ",")));
    return true;
  };
  CLI::Option* option = parser_->app.add_option(name, join_and_set, help);
  const bool is_list = placeholder.find(',') != std::string::npos || placeholder == "KEYS";
  option
      ->multi_option_policy(is_list ? CLI::MultiOptionPolicy::TakeAll
                                    : CLI::MultiOptionPolicy::Throw)
      ->option_text(placeholder)
      ->group(section_);
}

void Flags::choose_by_name(const std::string& name, const std::vector<std::string>& names,
                           const std::function<void(std::size_t)>& set, const std::string& help) {
  const auto find_and_set = [=](const std::string& typed) {
    const auto found = std::ranges::find(names, CLI::detail::to_lower(typed));
    if (found == names.end()) {
      throw UsageError(
          fmt::format("{} must be one of {}, not \"{}\"", name, fmt::join(names, ", "), typed));
    }
    set(static_cast<std::size_t>(found - names.begin()));
  };
  parser_->choices[name] = names;
  custom(name, fmt::to_string(fmt::join(names, "|")), find_and_set,
         fmt::format("{} [{}]", help, names.front()));
}

void Flags::suggest(const std::string& name, std::vector<std::string> values) {
  parser_->choices[name] = std::move(values);
}

bool Flags::parse(std::span<const std::string> arguments) {
  CLI::App& app = parser_->app;
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    return true;
  } catch (const CLI::CallForHelp&) {
    print(app.help());
  } catch (const CLI::CallForVersion&) {
    print(parser_->version + "\n");
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see `{} --help`", error.what(), app.get_name()));
  }
  return false;
}

void Flags::apply_again() {
  for (CLI::Option* option : parser_->app.get_options()) {
    if (option->count() > 0) option->run_callback();
  }
}

std::vector<std::pair<std::string, std::vector<std::string>>> Flags::given() const {
  std::vector<std::pair<std::string, std::vector<std::string>>> flags;
  for (const CLI::Option* option : parser_->app.get_options()) {
    if (option->count() == 0 || option == parser_->app.get_config_ptr()) continue;
    if (option->get_expected_min() > 0) {
      flags.emplace_back(option->get_name(), option->results());
    } else if (option->as<bool>()) {
      flags.emplace_back(option->get_name(), std::vector<std::string>());
    }
  }
  return flags;
}

std::vector<std::string> Flags::candidates(const std::string& before,
                                           const std::string& typed) const {
  if (const auto found = parser_->choices.find(before); found != parser_->choices.end())
    return found->second;
  std::vector<std::string> names;
  if (!typed.starts_with('-')) return names;
  for (const CLI::Option* option : parser_->app.get_options()) names.push_back(option->get_name());
  return names;
}

std::uint64_t Flags::parse_integer(const std::string& name, const std::string& typed,
                                   std::uint64_t least, std::uint64_t most) {
  std::uint64_t value = 0;
  if (parse_whole(typed, value) && value >= least && value <= most) return value;
  throw UsageError(
      fmt::format("{} must be a whole number from {} to {}, not \"{}\"", name, least, most, typed));
}

std::vector<std::uint64_t> Flags::parse_integers(const std::string& name, const std::string& typed,
                                                 std::uint64_t least, std::uint64_t most) {
  std::vector<std::uint64_t> values;
  for (std::string& item : CLI::detail::split(typed, ',')) {
    values.push_back(parse_integer(name, CLI::detail::trim(item), least, most));
  }
  return values;
}

double Flags::parse_real(const std::string& name, const std::string& typed) {
  double value = 0;
  if (parse_whole(typed, value)) return value;
  throw UsageError(
      fmt::format("{} must be a number such as 0.025 or 1e-4, not \"{}\"", name, typed));
}

std::uint64_t Flags::parse_size(const std::string& name, const std::string& typed) {
  const std::size_t digits = std::min(typed.size(), typed.find_first_not_of("0123456789."));
  const std::string unit = CLI::detail::to_lower(typed.substr(digits));
  double value = 0;
  if (parse_whole(std::string_view(typed).substr(0, digits), value)) {
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
      const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
      if (matches && value < 0x1p60) return static_cast<std::uint64_t>(value);
      value *= 1024;
    }
  }
  throw UsageError(fmt::format("{} must be a size such as 512M or 2G, not \"{}\"", name, typed));
}

}  // namespace wordwarp::cli

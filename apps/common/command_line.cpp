#include "common/command_line.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <sstream>

#include "common/console.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::cli {
namespace {

/// CLI11 reads a value in square brackets as a list, which would break a CQL query. A null byte at
/// the end hides the brackets from CLI11, and `unshielded` takes it off again.
void shield_brackets(const Options& options, std::vector<std::string>& values) {
  const Option* query = options.find("query");
  if (query == nullptr || query->kind != Option::Kind::kSeveral) return;
  for (std::string& value : values) value.append(value.ends_with(']') ? 1 : 0, '\0');
}

Option::Texts unshielded(Option::Texts values) {
  for (std::string& value : values) std::erase(value, '\0');
  return values;
}

/// Reads `flag = value` lines in any text encoding. A `[section]` applies only to that command.
class ConfigReader final : public CLI::ConfigTOML {
 public:
  ConfigReader(const CLI::App& app, const Options& options, std::string command)
      : app_(&app), options_(&options), command_(std::move(command)) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& /*undecoded*/) const override {
    const auto path = app_->get_config_ptr()->as<std::string>();
    std::string decoded = read_text_file(path, {});
    std::ranges::replace(decoded, '\r', '\n');
    std::istringstream lines(decoded);
    std::vector<CLI::ConfigItem> settings;
    for (CLI::ConfigItem& item : CLI::ConfigTOML::from_config(lines)) {
      const bool marks_section = item.name == "++" || item.name == "--";
      if (marks_section || (!item.parents.empty() && item.parents.front() != command_)) continue;
      item.parents.clear();
      item.name = CLI::detail::to_lower(std::string(trim(item.name)));
      std::ranges::replace(item.name, '_', '-');
      for (std::string& value : item.inputs) value = std::string(trim(value));
      shield_brackets(*options_, item.inputs);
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
  const Options* options_;
  std::string command_;
};

CLI::Option* add_flag(CLI::App& app, const Option& option) {
  if (option.kind == Option::Kind::kSwitch) return app.add_flag(option.flags, option.help);
  CLI::Option* flag = app.add_option(option.flags, CLI::callback_t(), option.help);
  // CLI11 splits a config file's `devices = 0,1` into several values, so a list takes them all.
  flag->multi_option_policy(option.kind == Option::Kind::kSingle ? CLI::MultiOptionPolicy::Throw
                                                                 : CLI::MultiOptionPolicy::TakeAll);
  if (option.kind != Option::Kind::kSeveral) return flag->option_text(option.placeholder);
  return flag->expected(1, -1)->allow_extra_args()->option_text(option.placeholder + "...");
}

}  // namespace

bool parse_command_line(const std::string& program, const std::string& command,
                        const std::string& introduction, std::span<const std::string> arguments,
                        Options& options) {
  const std::string version = program + " " WORDWARP_VERSION;
  CLI::App app(introduction, program + " " + command);
  app.get_formatter()->column_width(32);
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", version, "Show the version");
  app.set_config("--config", "", "Read `flag = value` lines; flags given here win")
      ->option_text("FILE");
  app.config_formatter(std::make_shared<ConfigReader>(app, options, command));
  std::vector<std::pair<const Option*, const CLI::Option*>> flags;
  for (const Option& option : options.all())
    flags.emplace_back(&option, add_flag(app, option)->group(option.section));
  try {
    std::vector<std::string> last_first(arguments.rbegin(), arguments.rend());
    shield_brackets(options, last_first);
    app.parse(std::move(last_first));
    for (const auto& [option, flag] : flags) {
      if (flag->count() == 0) continue;
      const bool is_switch = option->kind == Option::Kind::kSwitch;
      options.set(option->name, is_switch ? Option::Texts{flag->as<bool>() ? "on" : "off"}
                                          : unshielded(flag->reduced_results()));
    }
    return true;
  } catch (const CLI::CallForHelp&) {
    print(app.help());
  } catch (const CLI::CallForVersion&) {
    print(version + "\n");
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see `{} --help`", error.what(), app.get_name()));
  }
  return false;
}

}  // namespace wordwarp::cli

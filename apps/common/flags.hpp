#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace wordwarp::cli {

/// One command's flags. It keeps CLI11, which is slow to compile, in one file.
/// A variable's value when it is declared here is shown as its default.
class Flags {
 public:
  using Setter = std::function<void(const std::string&)>;

  Flags(const std::string& program, const std::string& command, const std::string& introduction);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  ~Flags();

  /// The heading in the help for the flags that follow.
  void section(std::string title) { section_ = std::move(title); }

  void toggle(const std::string& name, bool& value, const std::string& help);
  void text(const std::string& name, const std::string& placeholder, std::string& value,
            const std::string& help);
  /// A name without dashes takes the arguments that belong to no flag.
  void texts(const std::string& name, const std::string& placeholder,
             std::vector<std::string>& values, const std::string& help);
  void custom(const std::string& name, const std::string& placeholder, const Setter& set,
              const std::string& help);

  template <typename Integer>
  void integer(const std::string& name, Integer& value, std::uint64_t least, std::uint64_t most,
               const std::string& help) {
    const auto set = [=, &value](const std::string& typed) {
      value = static_cast<Integer>(parse_integer(name, typed, least, most));
    };
    const bool has_default = static_cast<std::uint64_t>(value) >= least;
    custom(name, "N", set, has_default ? help + " [" + std::to_string(value) + "]" : help);
  }

  void optional_count(const std::string& name, std::optional<std::uint64_t>& value,
                      const std::string& help) {
    custom(
        name, "N",
        [=, &value](const std::string& typed) {
          value = parse_integer(name, typed, 0, UINT64_MAX);
        },
        help);
  }

  template <typename Real>
  void real(const std::string& name, Real& value, const std::string& help) {
    custom(
        name, "X", [=, &value](const std::string& typed) { value = parse_real(name, typed); },
        help);
  }

  template <typename Bytes>
  void size(const std::string& name, Bytes& value, const std::string& help) {
    custom(
        name, "SIZE", [=, &value](const std::string& typed) { value = parse_size(name, typed); },
        help);
  }

  /// The first choice is shown as the default.
  template <typename Value>
  void choice(const std::string& name, Value& value,
              const std::vector<std::pair<std::string, std::type_identity_t<Value>>>& choices,
              const std::string& help) {
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& each : choices) names.push_back(each.first);
    choose_by_name(name, names, [=, &value](std::size_t i) { value = choices[i].second; }, help);
  }

  /// What a shell offers for a flag that takes other values too.
  void suggest(const std::string& name, std::vector<std::string> values);

  /// Reads the arguments and any --config file. Returns false if it printed the help or the
  /// version instead. Throws `UsageError`.
  bool parse(std::span<const std::string> arguments);

  /// After `parse`: sets the variables of the flags that were given once more, over new defaults.
  void apply_again();

  /// After `parse`: the long name of each flag that was given, with its values.
  [[nodiscard]] std::vector<std::pair<std::string, std::vector<std::string>>> given() const;
  /// For a shell: the choices of the flag before, or else every flag if one is being typed.
  [[nodiscard]] std::vector<std::string> candidates(const std::string& before,
                                                    const std::string& typed) const;

  static std::uint64_t parse_integer(const std::string& name, const std::string& typed,
                                     std::uint64_t least, std::uint64_t most);
  /// With commas between them.
  static std::vector<std::uint64_t> parse_integers(const std::string& name,
                                                   const std::string& typed, std::uint64_t least,
                                                   std::uint64_t most);
  static double parse_real(const std::string& name, const std::string& typed);
  /// "512M", "2G" and the like, in powers of 1,024.
  static std::uint64_t parse_size(const std::string& name, const std::string& typed);

 private:
  void choose_by_name(const std::string& name, const std::vector<std::string>& names,
                      const std::function<void(std::size_t)>& set, const std::string& help);

  struct Parser;
  std::unique_ptr<Parser> parser_;
  std::string section_ = "Options";
};

}  // namespace wordwarp::cli

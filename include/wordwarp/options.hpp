#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

/// Options by name. Each is declared once, and the programs' flags, `--config`, reports, Python's
/// arguments and the page's routes all work from that declaration.
namespace wordwarp {

/// The values of an option, as users spell them.
template <typename Value>
using Names = std::vector<std::pair<std::string, Value>>;

/// Returns the name of `value`, or an empty string if it has none.
template <typename Value>
std::string name_of(const Names<Value>& names, const Value& value) {
  for (const auto& [name, named] : names) {
    if (named == value) return name;
  }
  return {};
}

/// One declared option: how users write it, and how its variable is read and set.
struct Option {
  using Texts = std::vector<std::string>;
  using Value = std::variant<std::monostate, bool, std::uint64_t, double, std::string, Texts>;
  /// A switch is set by "on" or "off". The parts of a `kCommaList` may come joined or apart.
  enum class Kind : std::uint8_t { kSwitch, kSingle, kCommaList, kSeveral };

  /// The option's flags, such as "-w,--word". A name with no dashes takes a program's arguments
  /// that belong to no flag.
  std::string flags;
  /// The first long flag, without its dashes.
  std::string name;
  /// What stands for the value in the help, such as "FILE".
  std::string placeholder;
  std::string help;
  /// The heading under which the help lists the option.
  std::string section;
  Kind kind = Kind::kSingle;
  /// The values that it takes, or the usual ones.
  Texts choices;

  /// Parses the texts into the variable, or throws `UsageError`.
  std::function<void(const Texts&)> set;
  /// Throws `UsageError` if the variable is out of range. It may be empty.
  std::function<void()> check;
  /// Reads the variable. It is empty for an option that cannot be read back.
  std::function<Value()> get;
  /// The texts that `Options::set` last gave the option, if it has been set.
  std::optional<Texts> given;

  /// Whether the placeholder is FILE, PATH or DIR. A request to the web page may not set such an
  /// option.
  [[nodiscard]] bool names_file() const;
  /// The variable's value where that can be read, else what was given.
  [[nodiscard]] Value value() const;
  /// The command-line arguments that would set the option as `given` did.
  [[nodiscard]] Texts as_flags() const;
};

/// A set of options, each bound to a variable that must outlive the set. A variable's value when it
/// is declared is its default.
class Options {
 public:
  /// The values that a real option may take, both ends included.
  struct Range {
    double least;
    double most;
    /// The usual values, in words that complete the error message's "and is usually ...".
    std::string usually;
  };

  /// Sets the heading under which the help lists the options that are declared next.
  void section(std::string title) { section_ = std::move(title); }

  /// Declares a switch.
  Option& toggle(const std::string& flags, bool& value, const std::string& help);
  /// Declares an option that takes one text, which may not be empty.
  Option& text(const std::string& flags, const std::string& placeholder, std::string& value,
               const std::string& help);
  /// Declares an option that takes any number of texts.
  Option& texts(const std::string& flags, const std::string& placeholder, Option::Texts& values,
                const std::string& help);
  /// Declares an option that `set` parses. A placeholder with a comma in it, or KEYS, makes it a
  /// `kCommaList`, whose parts `set` gets joined by commas.
  Option& custom(const std::string& flags, const std::string& placeholder,
                 const std::function<void(const std::string&)>& set, const std::string& help);

  /// Declares a whole number from `least` to `most`. A default below `least` means "not set". Here
  /// and in `real` and `size`, the variable may be a `std::optional`.
  template <typename Integer>
  Option& integer(const std::string& flags, Integer& value, std::uint64_t least, std::uint64_t most,
                  const std::string& help) {
    const auto get = [&value] { return std::optional<std::uint64_t>(value); };
    const auto set = [&value](std::uint64_t to) { value = static_cast<Plain<Integer>>(to); };
    return add_integer(flags, get, set, least, most, help);
  }

  /// Declares a real number.
  template <typename Real>
  Option& real(const std::string& flags, Real& value, const std::string& help,
               const std::optional<Range>& range = {}) {
    const auto get = [&value] { return std::optional<double>(value); };
    const auto set = [&value](double to) { value = static_cast<Plain<Real>>(to); };
    return add_real(flags, get, set, range, help);
  }

  /// Declares a number of bytes, written as "512M", "2G" and the like, in powers of 1,024.
  template <typename Bytes>
  Option& size(const std::string& flags, Bytes& value, const std::string& help) {
    const auto get = [&value] { return std::optional<std::uint64_t>(value); };
    return add_size(flags, get, [&value](std::uint64_t to) { value = to; }, help);
  }

  /// Declares an option that takes one of the `names`.
  template <typename Value>
  Option& choice(const std::string& flags, Value& value,
                 const Names<std::type_identity_t<Value>>& names, const std::string& help) {
    Option::Texts choices;
    choices.reserve(names.size());
    for (const auto& each : names) choices.push_back(each.first);
    const auto get = [=, &value] { return name_of(names, value); };
    return add_choice(
        flags, choices, get, [=, &value](std::size_t i) { value = names[i].second; }, help);
  }

  [[nodiscard]] const std::deque<Option>& all() const { return options_; }
  /// Returns the option with that `Option::name`, or null.
  [[nodiscard]] const Option* find(std::string_view name) const;
  /// As `find`, but throws `UsageError` if there is no such option.
  Option& at(std::string_view name);
  /// Sets an option from what the user typed. Throws `UsageError` for an unknown name or a bad
  /// value.
  void set(std::string_view name, const Option::Texts& values);

  /// Whether the option has been set through `set`.
  [[nodiscard]] bool is_given(std::string_view name) const;
  /// Applies every given value once more, for use after the variables have taken new defaults.
  void set_again();
  /// Throws `UsageError` if a variable is out of its range, as it may be after a direct assignment.
  void check() const;

 private:
  template <typename T>
  using Plain = typename decltype(std::optional(std::declval<T>()))::value_type;
  template <typename T>
  using Getter = std::function<std::optional<T>()>;
  template <typename T>
  using Setter = std::function<void(T)>;

  Option& add(const std::string& flags, const std::string& placeholder, const std::string& help);
  Option& add_integer(const std::string& flags, const Getter<std::uint64_t>& get,
                      const Setter<std::uint64_t>& set, std::uint64_t least, std::uint64_t most,
                      const std::string& help);
  Option& add_real(const std::string& flags, const Getter<double>& get, const Setter<double>& set,
                   const std::optional<Range>& range, const std::string& help);
  Option& add_size(const std::string& flags, const Getter<std::uint64_t>& get,
                   const Setter<std::uint64_t>& set, const std::string& help);
  Option& add_choice(const std::string& flags, Option::Texts choices,
                     const std::function<std::string()>& get, const Setter<std::size_t>& set,
                     const std::string& help);

  std::deque<Option> options_;
  std::string section_ = "Options";
};

/// This and `parse_real` parse values for custom options. They throw a `UsageError` whose message
/// starts with `subject`, such as "--dim".
std::uint64_t parse_integer(const std::string& subject, std::string_view typed, std::uint64_t least,
                            std::uint64_t most);
double parse_real(const std::string& subject, std::string_view typed);
/// Splits at commas, and trims spaces and tabs from each item.
std::vector<std::string> split_at_commas(std::string_view typed);

/// Gets an option's name and the word after it, which may be empty. Returns the caller's way to
/// write the two, or nothing if the caller has no such option or the word is not a value of it.
using Spelling =
    std::function<std::optional<std::string>(const std::string& name, const std::string& value)>;

/// Rewrites the options in one of the library's messages, which names them as `--flag` or
/// `--flag value`, in a caller's own way. What stands in double quotes or backticks is left alone.
std::string respell(std::string_view message, const Spelling& spelling);

struct CacheOptions;
struct CorpusOptions;
struct IndexOptions;
struct Ordering;
struct PhraseOptions;
struct Placement;
struct TextOptions;
struct TrainOptions;

/// Declares the options for how bytes become words. Like every `declare_` function, it binds them
/// to the members of its second argument.
void declare_text(Options& options, TextOptions& text);
/// Declares the options of `declare_text`, and those that find the text in structured files.
void declare_documents(Options& options, TextOptions& text);
void declare_placement(Options& options, Placement& placement);
void declare_gpu_memory(Options& options, std::optional<std::uint64_t>& bytes);
void declare_indexing(Options& options, IndexOptions& indexing);
void declare_cache(Options& options, CacheOptions& cache);
void declare_ordering(Options& options, Ordering& ordering);
void declare_corpus(Options& options, CorpusOptions& corpus);
void declare_phrases(Options& options, PhraseOptions& phrases);
/// Declares the options for the model, and for how it is trained.
void declare_training(Options& options, TrainOptions& training);
/// Declares the options for profiling, for several GPUs or ranks, and for checkpoints.
void declare_long_runs(Options& options, TrainOptions& training);

}  // namespace wordwarp

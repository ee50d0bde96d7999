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

/// Empty if it has none.
template <typename Value>
std::string name_of(const Names<Value>& names, const Value& value) {
  for (const auto& [name, named] : names) {
    if (named == value) return name;
  }
  return {};
}

struct Option {
  using Texts = std::vector<std::string>;
  using Value = std::variant<std::monostate, bool, std::uint64_t, double, std::string, Texts>;
  /// A switch is set by "on" or "off". The parts of a `kCommaList` may come joined or apart.
  enum class Kind : std::uint8_t { kSwitch, kSingle, kCommaList, kSeveral };

  /// Such as "-w,--word". A bare name takes a program's arguments that belong to no flag.
  std::string flags;
  /// The first long flag, without its dashes.
  std::string name;
  std::string placeholder;
  std::string help;
  std::string section;
  Kind kind = Kind::kSingle;
  /// The values that it takes, or the usual ones.
  Texts choices;

  /// Both throw `UsageError`.
  std::function<void(const Texts&)> set;
  std::function<void()> check;
  /// May be empty.
  std::function<Value()> get;
  /// What it was last set to.
  std::optional<Texts> given;

  /// Its placeholder is FILE, PATH or DIR. A request to the page may not set such an option.
  [[nodiscard]] bool names_file() const;
  /// The variable's value where that can be read, else what was given.
  [[nodiscard]] Value value() const;
  /// The words of a command line that would give it what it was given.
  [[nodiscard]] Texts as_flags() const;
};

/// Options that are bound to variables, which must outlive this. A variable's value when it is
/// declared is its default.
class Options {
 public:
  struct Range {
    double least;
    double most;
    /// Ends "and is usually ...".
    std::string usually;
  };

  /// The heading in the help for the options that follow.
  void section(std::string title) { section_ = std::move(title); }

  Option& toggle(const std::string& flags, bool& value, const std::string& help);
  Option& text(const std::string& flags, const std::string& placeholder, std::string& value,
               const std::string& help);
  Option& texts(const std::string& flags, const std::string& placeholder, Option::Texts& values,
                const std::string& help);
  /// A placeholder with a comma in it, or KEYS, makes it a `kCommaList`.
  Option& custom(const std::string& flags, const std::string& placeholder,
                 const std::function<void(const std::string&)>& set, const std::string& help);

  /// The variables of these three may be optionals. A default below `least` stands for none.
  template <typename Integer>
  Option& integer(const std::string& flags, Integer& value, std::uint64_t least, std::uint64_t most,
                  const std::string& help) {
    const auto get = [&value] { return std::optional<std::uint64_t>(value); };
    const auto set = [&value](std::uint64_t to) { value = static_cast<Plain<Integer>>(to); };
    return add_integer(flags, get, set, least, most, help);
  }

  template <typename Real>
  Option& real(const std::string& flags, Real& value, const std::string& help,
               const std::optional<Range>& range = {}) {
    const auto get = [&value] { return std::optional<double>(value); };
    const auto set = [&value](double to) { value = static_cast<Plain<Real>>(to); };
    return add_real(flags, get, set, range, help);
  }

  /// "512M", "2G" and the like, in powers of 1,024.
  template <typename Bytes>
  Option& size(const std::string& flags, Bytes& value, const std::string& help) {
    const auto get = [&value] { return std::optional<std::uint64_t>(value); };
    return add_size(flags, get, [&value](std::uint64_t to) { value = to; }, help);
  }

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
  /// Null if there is none.
  [[nodiscard]] const Option* find(std::string_view name) const;
  /// These throw `UsageError` if there is none.
  Option& at(std::string_view name);
  void set(std::string_view name, const Option::Texts& values);

  [[nodiscard]] bool is_given(std::string_view name) const;
  /// Sets all that were given once more, after their variables have taken new defaults.
  void set_again();
  /// Throws if a variable has been put out of its range in another way.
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

/// For custom options. `subject`, such as "--dim", starts the message of the `UsageError`.
std::uint64_t parse_integer(const std::string& subject, std::string_view typed, std::uint64_t least,
                            std::uint64_t most);
double parse_real(const std::string& subject, std::string_view typed);
std::vector<std::string> split_at_commas(std::string_view typed);

/// Takes an option's name, and the word after it or none. Gives the caller's way to write both, or
/// nothing if it has none or that word is no value.
using Spelling =
    std::function<std::optional<std::string>(const std::string& name, const std::string& value)>;

/// The library's messages name options as `--flag` or `--flag value`. This writes them in a
/// caller's own way. What stands in double quotes or backticks is left alone.
std::string respell(std::string_view message, const Spelling& spelling);

struct CacheOptions;
struct CorpusOptions;
struct IndexOptions;
struct Ordering;
struct PhraseOptions;
struct Placement;
struct TextOptions;
struct TrainOptions;

/// How bytes become words.
void declare_text(Options& options, TextOptions& text);
/// Those, and how to find the text in structured files.
void declare_documents(Options& options, TextOptions& text);
void declare_placement(Options& options, Placement& placement);
void declare_gpu_memory(Options& options, std::optional<std::uint64_t>& bytes);
void declare_indexing(Options& options, IndexOptions& indexing);
void declare_cache(Options& options, CacheOptions& cache);
void declare_ordering(Options& options, Ordering& ordering);
void declare_corpus(Options& options, CorpusOptions& corpus);
void declare_phrases(Options& options, PhraseOptions& phrases);
/// The model, and how it is trained.
void declare_training(Options& options, TrainOptions& training);
/// Profiling, several workers and checkpoints.
void declare_long_runs(Options& options, TrainOptions& training);

}  // namespace wordwarp

#include <nanobind/stl/pair.h>

#include <cmath>
#include <future>

#include "bindings/arrays.hpp"
#include "bindings/runner.hpp"
#include "bindings/tokens.hpp"
#include "corpus/phrase_counts.hpp"

namespace wordwarp::python {
namespace {

using corpus::JoinedWords;
using corpus::PhraseCounts;

struct Counted {
  std::uint64_t words = 0;
  /// The next pruning would remove the counts below this.
  std::uint64_t least = 1;
};

/// Counts words and pairs, and drops the rarest whenever there are more than `most` spellings.
Counted count_sentences(PhraseCounts& counts, const nb::iterable& sentences,
                        const JoinedWords& rules, std::uint64_t most) {
  constexpr std::size_t kBatch = std::size_t{1} << 20;
  const unsigned threads = thread_count(Context());
  PhraseCounts::Batch filled{rules};
  PhraseCounts::Batch counted_meanwhile{rules};
  std::future<void> counting;
  const auto wait = [&] {
    const nb::gil_scoped_release let_others_run;
    if (counting.valid()) counting.get();
  };
  Counted counted;
  // Starts counting the batch, and returns an upper bound on the number of spellings afterwards.
  const auto start_counting = [&] {
    wait();
    const std::size_t bound = counts.size() + filled.size;
    if (filled.size < kBatch / 64) {
      counts.count(filled, 1);
    } else {
      std::swap(filled, counted_meanwhile);
      counting = std::async(std::launch::async, [&] { counts.count(counted_meanwhile, threads); });
    }
    if (bound + kBatch <= most) return bound;
    wait();
    if (counts.size() > most) counts.remove_below(counted.least++);
    return counts.size();
  };
  SentenceReader reader(false);
  std::size_t room = std::min(most, kBatch);
  for (const nb::handle sentence : sentences) {
    const auto words = reader.read(sentence);
    filled.add_sentence(words);
    counted.words += words.size();
    if (filled.size > room || filled.text.bytes() > 64 * kBatch)
      room = std::min(most - std::min(most, start_counting()), kBatch);
  }
  if (filled.size > 0) start_counting();
  wait();
  return counted;
}

/// Has a bit for the hash of each phrase that may score. Unlike the counts, it fits in the cache.
class Sieve {
 public:
  void add(std::string_view phrase) { bits_[bit_of(phrase)] = true; }
  [[nodiscard]] bool passes(std::string_view phrase) const { return bits_[bit_of(phrase)]; }

 private:
  static constexpr std::size_t kBits = std::size_t{1} << 22;
  static std::size_t bit_of(std::string_view phrase) {
    return std::hash<std::string_view>()(phrase) % kBits;
  }

  std::vector<bool> bits_ = std::vector<bool>(kBits);
};

/// Scores phrases by their counts.
struct Scoring {
  const PhraseCounts* counts;
  double threshold;
  double min_count;
  double corpus_words;
  bool is_npmi;
  /// The user's scoring function, or None. It takes the three counts.
  nb::object own;
  double spellings = static_cast<double>(counts->size());

  [[nodiscard]] std::optional<double> operator()(std::string_view first, std::string_view last,
                                                 std::string_view phrase) const {
    const std::uint64_t count = counts->count_of(phrase);
    const auto together = static_cast<double>(count);
    if (count == 0 || is_too_rare(count)) return std::nullopt;
    const std::uint64_t a = counts->count_of(first);
    const std::uint64_t b = counts->count_of(last);
    if (a == 0 || b == 0) return std::nullopt;
    const double score = own.is_none()
                             ? usual(static_cast<double>(a), static_cast<double>(b), together)
                             : nb::cast<double>(own(a, b, count));
    return score > threshold ? std::optional(score) : std::nullopt;
  }
  void prefetch(std::string_view phrase) const { counts->prefetch(phrase); }
  [[nodiscard]] std::size_t size() const { return counts->size(); }
  void fill(Sieve& sieve, std::string_view delimiter) const {
    counts->for_each([&](std::string_view phrase, std::uint64_t count) {
      if (is_too_rare(count)) return;
      const std::size_t at = phrase.find(delimiter);
      if (at == std::string_view::npos) return;
      // With several delimiters the words' ends are unknown, so the phrase is let through.
      if (!own.is_none() || at != phrase.rfind(delimiter) ||
          (*this)(phrase.substr(0, at), phrase.substr(at + delimiter.size()), phrase))
        sieve.add(phrase);
    });
  }

  [[nodiscard]] bool is_too_rare(std::uint64_t count) const {
    return own.is_none() && static_cast<double>(count) < min_count && (is_npmi || threshold >= 0);
  }

  [[nodiscard]] double usual(double a, double b, double together) const {
    if (!is_npmi) return (together - min_count) / (a * b) * spellings;
    const double share = together / corpus_words;
    return std::log(share / ((a / corpus_words) * (b / corpus_words))) / -std::log(share);
  }
};

/// Looks up each phrase's score in a dictionary.
struct Lookup {
  nb::dict scores;
  double threshold;

  [[nodiscard]] std::optional<double> operator()(std::string_view /*first*/,
                                                 std::string_view /*last*/,
                                                 std::string_view phrase) const {
    PyObject* found = PyDict_GetItem(scores.ptr(), to_str(phrase).ptr());
    const double score = found != nullptr ? nb::cast<double>(nb::handle(found)) : -HUGE_VAL;
    return score > threshold ? std::optional(score) : std::nullopt;
  }
  void prefetch(std::string_view /*phrase*/) const {}
  [[nodiscard]] std::size_t size() const { return scores.size(); }
  void fill(Sieve& sieve, std::string_view /*delimiter*/) const {
    for (const auto [phrase, score] : scores) sieve.add(nb::cast<std::string_view>(phrase));
  }
};

/// Joins the phrases of each sentence from the left. With `with_scores`, each token becomes a pair
/// of its text and its score, which is None unless the token is a phrase.
template <typename Score>
class Joiner {
 public:
  Joiner(JoinedWords rules, const Score* score, bool with_scores)
      : rules_(std::move(rules)), score_(score), with_scores_(with_scores) {}

  nb::list join(nb::handle sentence) {
    SentenceReader reader(false);
    const auto words = reader.read(sentence);
    JoinedWords text = rules_;
    const std::vector<Pair> pairs = pairs_in(words, text);
    nb::list tokens;
    std::size_t next = 0;
    const auto append = [&](nb::handle token, std::optional<double> score) {
      tokens.append(with_scores_ ? nb::object(nb::make_tuple(token, score)) : nb::borrow(token));
    };
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (i + kAhead < pairs.size()) score_->prefetch(text[pairs[i + kAhead].phrase]);
      const auto [first, last, phrase] = pairs[i];
      if (first < next) continue;
      const std::optional<double> found = (*score_)(words[first], words[last], text[phrase]);
      if (!found) continue;
      for (; next < first; ++next) append(reader.items()[next], std::nullopt);
      append(to_str(text[phrase]), found);
      next = last + 1;
    }
    for (; next < words.size(); ++next) append(reader.items()[next], std::nullopt);
    return tokens;
  }

 private:
  static constexpr std::size_t kAhead = 8;
  static constexpr std::size_t kWordsBeforeSieve = 1000;

  struct Pair {
    std::size_t first;
    std::size_t last;
    JoinedWords::Span phrase;
  };

  /// Returns the pairs that may be phrases. The sieve is built once the text is long enough.
  std::vector<Pair> pairs_in(std::span<const std::string_view> words, JoinedWords& text) {
    words_seen_ += words.size();
    if (!sieve_ && words_seen_ > kWordsBeforeSieve + (score_->size() / 16)) {
      Sieve sieve;
      score_->fill(sieve, text.delimiter());
      sieve_ = std::move(sieve);
    }
    std::vector<Pair> pairs;
    std::optional<Pair> before;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const JoinedWords::Span span = text.append(words[i]);
      if (text.is_connector(words[i])) continue;
      if (before) pairs.push_back({before->first, i, {before->phrase.begin, span.end}});
      before = Pair{i, i, span};
    }
    if (sieve_)
      std::erase_if(pairs, [&](const Pair& pair) { return !sieve_->passes(text[pair.phrase]); });
    return pairs;
  }

  JoinedWords rules_;
  const Score* score_;
  bool with_scores_;
  std::size_t words_seen_ = 0;
  std::optional<Sieve> sieve_;
};

template <typename Score>
void bind_joiner(nb::module_& module, const char* name) {
  nb::class_<Joiner<Score>>(module, name).def("join", &Joiner<Score>::join);
  module.def(
      "joiner",
      [](const JoinedWords& rules, const Score* score, bool with_scores) {
        return Joiner<Score>(rules, score, with_scores);
      },
      nb::keep_alive<0, 2>());
}

/// Returns the phrases above the threshold. Each is scored by its first and its last part.
nb::dict export_phrases(const Scoring& score, std::string_view delimiter) {
  nb::dict scores;
  score.counts->for_each([&](std::string_view phrase, std::uint64_t count) {
    if (score.is_too_rare(count)) return;
    const std::size_t first = phrase.find(delimiter);
    std::size_t last = 0;
    for (std::size_t at = first; at != std::string_view::npos; at = phrase.find(delimiter, last))
      last = at + delimiter.size();
    if (last == 0) return;
    if (const auto found = score(phrase.substr(0, first), phrase.substr(last), phrase))
      scores[to_str(phrase)] = *found;
  });
  return scores;
}

std::pair<Strings, Given<std::uint64_t, 1>> items_of(const PhraseCounts& counts) {
  Strings spellings;
  std::vector<std::uint64_t> numbers;
  counts.for_each([&](std::string_view spelling, std::uint64_t count) {
    spellings.append(to_str(spelling));
    numbers.push_back(count);
  });
  return {spellings, to_array(std::move(numbers))};
}

void add_counts(PhraseCounts& counts, const PhraseCounts& more) {
  more.for_each([&](std::string_view spelling, std::uint64_t count) {
    counts.set(spelling, counts.count_of(spelling) + count);
  });
}

}  // namespace

void bind_phrases(nb::module_& module) {
  nb::class_<JoinedWords>(module, "JoinedWords")
      .def(nb::init<std::string, std::vector<std::string>>());
  nb::class_<Counted>(module, "Counted")
      .def_ro("words", &Counted::words)
      .def_ro("least", &Counted::least);
  nb::class_<PhraseCounts>(module, "PhraseCounts")
      .def(nb::init<>())
      .def("count_sentences", count_sentences)
      .def("size", &PhraseCounts::size)
      .def("count_of", &PhraseCounts::count_of)
      .def("set", &PhraseCounts::set)
      .def("add", add_counts)
      .def("remove_below", &PhraseCounts::remove_below)
      .def("items", items_of);
  nb::class_<Scoring>(module, "Scoring")
      .def(nb::init<const PhraseCounts*, double, double, double, bool, nb::object>(),
           nb::keep_alive<1, 2>(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none())
      .def("score", &Scoring::operator())
      .def("export", export_phrases);
  nb::class_<Lookup>(module, "Lookup").def(nb::init<nb::dict, double>());
  bind_joiner<Scoring>(module, "ScoringJoiner");
  bind_joiner<Lookup>(module, "LookupJoiner");
}

}  // namespace wordwarp::python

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

/// After any sentence that leaves more than `most` spellings, the rarest go.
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
  // Returns the most spellings that there can be when the counting is over.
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

/// Scores phrases by their counts.
struct Scoring {
  const PhraseCounts* counts;
  double threshold;
  double min_count;
  double corpus_words;
  bool is_npmi;
  /// If it is not None, it gets the three counts and gives the score.
  nb::object own;
  double spellings = static_cast<double>(counts->size());

  [[nodiscard]] std::optional<double> operator()(std::string_view first, std::string_view last,
                                                 std::string_view phrase) const {
    const std::uint64_t count = counts->count_of(phrase);
    const auto together = static_cast<double>(count);
    if (count == 0 || (own.is_none() && together < min_count && (is_npmi || threshold >= 0)))
      return std::nullopt;
    const std::uint64_t a = counts->count_of(first);
    const std::uint64_t b = counts->count_of(last);
    if (a == 0 || b == 0) return std::nullopt;
    const double score = own.is_none()
                             ? usual(static_cast<double>(a), static_cast<double>(b), together)
                             : nb::cast<double>(own(a, b, count));
    return score > threshold ? std::optional(score) : std::nullopt;
  }
  void prefetch(std::string_view phrase) const { counts->prefetch(phrase); }

  [[nodiscard]] double usual(double a, double b, double together) const {
    if (!is_npmi) return (together - min_count) / (a * b) * spellings;
    const double share = together / corpus_words;
    return std::log(share / ((a / corpus_words) * (b / corpus_words))) / -std::log(share);
  }
};

/// Scores the phrases that a dictionary has.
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
};

/// Joins the phrases of a sentence from the left. With `with_scores` each token is a pair of its
/// text and its score, or None.
template <typename Score>
nb::list join_sentence(nb::handle sentence, const JoinedWords& rules, const Score& score,
                       bool with_scores) {
  SentenceReader reader(false);
  JoinedWords text = rules;
  const auto words = reader.read(sentence);
  std::vector<JoinedWords::Span> spans(words.size());
  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i < words.size(); ++i) {
    spans[i] = text.append(words[i]);
    if (!text.is_connector(words[i])) ends.push_back(i);
  }
  const auto phrase_at = [&](std::size_t end) {
    return text[{spans[ends[end]].begin, spans[ends[end + 1]].end}];
  };
  nb::list tokens;
  std::size_t next = 0;
  const auto copy_up_to = [&](std::size_t end) {
    for (; next < end; ++next) {
      const nb::handle word = reader.items()[next];
      tokens.append(with_scores ? nb::object(nb::make_tuple(word, nb::none())) : nb::borrow(word));
    }
  };
  for (std::size_t end = 0, fetched = 0; end + 1 < ends.size(); ++end) {
    for (; fetched + 1 < ends.size() && fetched < end + 8; ++fetched)
      score.prefetch(phrase_at(fetched));
    const std::optional<double> found =
        score(words[ends[end]], words[ends[end + 1]], phrase_at(end));
    if (!found) continue;
    copy_up_to(ends[end]);
    const nb::str phrase = to_str(phrase_at(end));
    tokens.append(with_scores ? nb::object(nb::make_tuple(phrase, *found)) : nb::object(phrase));
    next = ends[++end] + 1;
  }
  copy_up_to(words.size());
  return tokens;
}

/// Every spelling with the delimiter in it that scores, by its first part and its last.
nb::dict export_phrases(const Scoring& score, std::string_view delimiter) {
  nb::dict scores;
  const bool needs_min_count = score.own.is_none() && (score.is_npmi || score.threshold >= 0);
  score.counts->for_each([&](std::string_view phrase, std::uint64_t count) {
    if (needs_min_count && static_cast<double>(count) < score.min_count) return;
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
  module.def("join_sentence", join_sentence<Scoring>);
  module.def("join_sentence", join_sentence<Lookup>);
}

}  // namespace wordwarp::python

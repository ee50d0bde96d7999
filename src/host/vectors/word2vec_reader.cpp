#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "vectors/load_errors.hpp"
#include "vectors/word2vec_format.hpp"
#include "vectors/word2vec_rows.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::vectors {
namespace {

class Word2vecReader {
 public:
  Word2vecReader(io::ByteStream stream, std::uint64_t limit, const Context& context)
      : stream_(std::move(stream)),
        context_(&context),
        format_(read_row_format(stream_)),
        cutter_(stream_, format_),
        wanted_(std::min(limit, format_.rows)),
        tasks_(thread_count(context)),
        table_{.rows = base::Matrix(0, format_.dim)} {}

  Table read() {
    base::run_pipeline(thread_count(*context_), {[&](unsigned i) { return cut(tasks_[i]); },
                                                 [&](unsigned i) { parse(tasks_[i]); },
                                                 [&](unsigned i) { add_words(tasks_[i]); }});
    check_end();
    base::report_progress(*context_, {"loading", "words", taken_, taken_});
    drop_repeats();
    return std::move(table_);
  }

 private:
  struct alignas(128) Task {
    RowCutter::Block block;
    std::uint64_t first = 0;
    std::vector<ParsedRow> parsed;
  };

  bool cut(Task& task) {
    if (taken_ == wanted_) return false;
    cutter_.next(task.block, wanted_ - taken_);
    is_cut_ = task.block.is_cut;
    task.first = std::exchange(taken_, taken_ + task.block.rows.size());
    // Rows are added as they arrive, so that a false header cannot claim the memory.
    if (taken_ > table_.rows.rows()) {
      const std::scoped_lock moving(rows_mutex_);
      table_.rows.resize_rows(std::min(wanted_, 2 * taken_));
    }
    return !task.block.rows.empty();
  }

  void parse(Task& task) {
    const std::shared_lock staying(rows_mutex_);
    task.parsed.clear();
    for (const std::string_view row : task.block.rows)
      task.parsed.push_back(
          parse_row(row, format_, table_.rows.row(task.first + task.parsed.size())));
  }

  void add_words(const Task& task) {
    for (const ParsedRow& parsed : task.parsed)
      table_.words.prefetch(base::WordTable::key_of(parsed.word));
    std::uint64_t row = task.first;
    for (const auto& [word, problem] : task.parsed) {
      if (!problem.empty()) fail(row, problem);
      // A header's false width puts binary rows out of step, and floats where a word should be.
      if (!format_.is_text &&
          word.find_first_of(std::string_view("\0\n", 2)) != std::string_view::npos)
        fail(row, "does not start with a word, so the header's dimensions may be wrong");
      const std::size_t id = table_.words.size();
      if (const std::size_t known = table_.words.intern(word); known != id) {
        if (repeats_.empty()) first_repeated_ = known;
        repeats_.push_back(row);
      }
      ++row;
    }
    base::report_progress(*context_, {"loading", "words", row, has_header() ? wanted_ : 0});
  }

  [[nodiscard]] bool has_header() const { return format_.rows != RowFormat::kUnknownRows; }

  void check_end() {
    if (is_cut_ || (has_header() && taken_ < wanted_))
      fail<CutShortError>(taken_, "is missing or cut short");
    if (taken_ != format_.rows) return;
    RowCutter::Block& rest = tasks_[0].block;
    cutter_.next(rest, 1);
    if (rest.is_cut || !rest.rows.empty()) fail(taken_, "is one more than the header announces");
  }

  void drop_repeats() {
    if (!repeats_.empty()) {
      tell(*context_, Severity::kWarning,
           fmt::format(
               "{}: row {} repeats \"{}\" of row {}; kept the first{}", stream_.name(),
               format_count(repeats_[0] + 1), printable(table_.words.words()[first_repeated_]),
               format_count(first_repeated_ + 1),
               repeats_.size() == 1 ? ""
                                    : ", as for " + count_of(repeats_.size() - 1, "more repeat")));
    }
    repeats_.push_back(taken_);
    for (std::size_t i = 1; i < repeats_.size(); ++i) {
      for (std::uint64_t row = repeats_[i - 1] + 1; row < repeats_[i]; ++row)
        std::ranges::copy(table_.rows.row(row), table_.rows.row(row - i).begin());
    }
    table_.rows.resize_rows(table_.words.size());
  }

  template <typename Kind = InputError>
  [[noreturn]] void fail(std::uint64_t row, std::string_view problem) const {
    throw Kind(fmt::format("{}: row {}{} {}; the file is damaged, so copy or write it again",
                           stream_.name(), format_count(row + 1),
                           has_header() ? " of " + format_count(format_.rows) : "", problem));
  }

  io::ByteStream stream_;
  const Context* context_;
  RowFormat format_;
  RowCutter cutter_;
  std::uint64_t wanted_;
  std::vector<Task> tasks_;
  std::uint64_t taken_ = 0;
  bool is_cut_ = false;

  Table table_;
  /// Growing may move the rows.
  std::shared_mutex rows_mutex_;
  std::vector<std::uint64_t> repeats_;
  std::size_t first_repeated_ = 0;
};

}  // namespace

Table read_word2vec(io::ByteStream stream, std::uint64_t limit, const Context& context) {
  return Word2vecReader(std::move(stream), limit, context).read();
}

}  // namespace wordwarp::vectors

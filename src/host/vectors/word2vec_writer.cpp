#include <fmt/compile.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "vectors/word2vec_format.hpp"

namespace wordwarp::vectors {
namespace {

constexpr std::size_t kValuesPerTask = std::size_t{1} << 16;

void append_row(const Table& table, std::size_t id, VectorFormat format, fmt::memory_buffer& out) {
  out.append(table.words.words()[id]);
  if (format == VectorFormat::kWord2vecBinary) {
    out.push_back(' ');
    out.append(base::bytes_of(table.rows.row(id)));
  } else {
    // The shortest text that reads back as the same float.
    for (const float value : table.rows.row(id)) {
      fmt::format_to(fmt::appender(out), FMT_COMPILE(" {}"), value);
    }
  }
  out.push_back('\n');
}

}  // namespace

void write_word2vec(const Table& table, VectorFormat format, OutputFile& file,
                    const Context& context) {
  struct Task {
    std::size_t begin = 0;
    std::size_t end = 0;
    fmt::memory_buffer bytes;
  };
  const std::size_t words = table.words.size();
  const std::size_t rows_per_task = (kValuesPerTask / table.rows.columns()) + 1;
  std::vector<Task> tasks(base::thread_count(context));
  std::size_t taken = 0;

  const auto take = [&](unsigned i) {
    tasks[i].begin = taken;
    tasks[i].end = taken = std::min(words, taken + rows_per_task);
    return tasks[i].begin < words;
  };
  const auto encode = [&](unsigned i) {
    Task& task = tasks[i];
    task.bytes.clear();
    for (std::size_t id = task.begin; id < task.end; ++id)
      append_row(table, id, format, task.bytes);
  };
  const auto write = [&](unsigned i) {
    file.write(base::bytes_of(tasks[i].bytes));
    base::report_progress(context, {"saving", "words", tasks[i].end, words});
  };
  file.write(fmt::format("{} {}\n", words, table.rows.columns()));
  base::run_pipeline(base::thread_count(context), {take, encode, write});
}

}  // namespace wordwarp::vectors

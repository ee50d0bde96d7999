#include "vectors/row_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::vectors {
namespace {

constexpr std::size_t kValuesPerTask = std::size_t{1} << 16;

/// Version 1.0: a magic string, the length of what follows, and a dictionary padded to 64 bytes.
std::string numpy_header(std::size_t rows, std::size_t columns) {
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  constexpr std::uint16_t kDictionaryBytes = 128 - kMagic.size() - 2;
  return fmt::format(
      "{}{}{:<{}}\n", kMagic, base::bytes_of(std::array{kDictionaryBytes}),
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns),
      kDictionaryBytes - 1);
}

std::string header_of(const Table& table, VectorFormat format) {
  if (format == VectorFormat::kGlove || format == VectorFormat::kProjector) return {};
  if (format == VectorFormat::kNumpy) return numpy_header(table.words.size(), table.rows.columns());
  return fmt::format("{} {}\n", table.words.size(), table.rows.columns());
}

std::string_view word_for_file(const Table& table, std::size_t id) {
  const std::string_view word = table.words.words()[id];
  if (word.find_first_of(" \n") == std::string_view::npos) return word;
  throw OutputError(fmt::format(
      "the word of row {}, \"{}\", holds a space or a line end, as this format's cannot; "
      "choose --format fasttext or npy",
      format_count(id + 1), printable(word)));
}

void append_row(const Table& table, std::size_t id, VectorFormat format, fmt::memory_buffer& out) {
  const std::span<const float> values = table.rows.row(id);
  if (format == VectorFormat::kNumpy) return out.append(base::bytes_of(values));
  if (format != VectorFormat::kProjector) {
    out.append(word_for_file(table, id));
    out.push_back(' ');
  }
  if (format == VectorFormat::kWord2vecBinary) {
    out.append(base::bytes_of(values));
  } else {
    // The shortest text that reads back as the same float.
    for (const float value : values) {
      fmt::format_to(fmt::appender(out), FMT_COMPILE("{}"), value);
      out.push_back(format == VectorFormat::kProjector ? '\t' : ' ');
    }
    out.resize(out.size() - 1);
  }
  out.push_back('\n');
}

}  // namespace

void write_rows(const Table& table, VectorFormat format, OutputFile& file, const Context& context) {
  struct Task {
    std::size_t begin = 0;
    std::size_t end = 0;
    fmt::memory_buffer bytes;
  };
  const std::size_t words = table.words.size();
  const std::size_t rows_per_task = (kValuesPerTask / table.rows.columns()) + 1;
  std::vector<Task> tasks(thread_count(context));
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
  file.write(header_of(table, format));
  base::run_pipeline(thread_count(context), {take, encode, write});
}

}  // namespace wordwarp::vectors

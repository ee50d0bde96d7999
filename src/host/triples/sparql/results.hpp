#pragma once

#include <functional>
#include <string>
#include <vector>

#include "wordwarp/triples.hpp"

namespace wordwarp::triples {

class ResultWriter {
 public:
  /// Gives a cell's term, or nothing for an unbound variable. Threads may call it at once.
  using Cells = std::function<std::string_view(std::size_t row, std::size_t column)>;

  ResultWriter(std::vector<std::string> names, ResultFormat format, const TextSink& sink,
               const Context& context)
      : names_(std::move(names)), format_(format), sink_(&sink), context_(&context) {}

  void write(std::size_t rows, const Cells& cells);
  void finish();

 private:
  /// Writes the header. As text, the columns take their widths from these first rows.
  void start(std::size_t rows, const Cells& cells);
  void append_row(std::size_t row, const Cells& cells, std::string& out) const;
  void append_padded(std::string_view text, std::size_t column, std::string& out) const;

  std::vector<std::string> names_;
  ResultFormat format_;
  const TextSink* sink_;
  const Context* context_;
  std::vector<std::size_t> widths_;
  std::uint64_t written_ = 0;
};

/// The answer to an ASK.
void write_truth(bool truth, ResultFormat format, const TextSink& sink);

}  // namespace wordwarp::triples

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "wordwarp/options.hpp"
#include "wordwarp/triples.hpp"

namespace wordwarp::cli {

/// Handles --store, --report and, for a command that prints, --output. Only rank 0 opens the files.
class StoreFlags {
 public:
  std::string store;
  std::string output = "-";

  void declare(Options& flags, bool has_output);
  void open_files(std::vector<std::string> inputs, const Context& context);
  [[nodiscard]] TextSink sink() const;
  /// Commits the output and writes the report. `own` holds the entries that the command adds.
  void finish(const TripleStore& opened, const Json& own, const Context& context);

 private:
  std::string report_;
  std::unique_ptr<OutputFile> output_file_;
  std::unique_ptr<OutputFile> report_file_;
};

std::string describe(const TripleStore& store);

}  // namespace wordwarp::cli

#include "gpu_triples/store_flags.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "common/file_names.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {

void StoreFlags::declare(Options& flags, bool has_output) {
  flags.text("--store", "FILE", store, "The triple store");
  if (has_output) flags.text("-o,--output", "FILE", output, "[standard output]");
  if (!has_output) output.clear();
  flags.text("--report", "FILE", report_, "Write settings and times as JSON");
}

void StoreFlags::open_files(std::vector<std::string> inputs, const Context& context) {
  if (store.empty()) throw UsageError("name the store with --store");
  if (!is_first_rank(context)) return;
  refuse_shared_outputs({output.empty() ? store : output, report_});
  if (std::error_code error; std::filesystem::exists(store, error)) inputs.push_back(store);
  if (!output.empty()) output_file_ = std::make_unique<OutputFile>(output, inputs);
  if (!report_.empty()) report_file_ = std::make_unique<OutputFile>(report_, inputs);
}

TextSink StoreFlags::sink() const {
  return [this](std::string_view text) { output_file_->write(text); };
}

void StoreFlags::finish(const TripleStore& opened, const Json& own, const Context& context) {
  if (output_file_) output_file_->commit();
  if (!report_file_) return;
  Json report{{"settings", {{"store", store}, {"threads", thread_count(context)}}},
              {"backend", "cpu"},
              {"triples", opened.size()},
              {"tokens", 3 * opened.size()},
              {"vocabulary", opened.terms()},
              {"predicates", opened.predicates()},
              {"store_bytes", opened.file_bytes()},
              {"dictionary_bytes", opened.dictionary_bytes()}};
  report.update(own, true);
  add_process_facts(report);
  report_file_->write(to_text(report));
  report_file_->commit();
}

std::string describe(const TripleStore& store) {
  return fmt::format("{}, {}, {}, {}", count_of(store.size(), "triple"),
                     count_of(store.terms(), "term"), count_of(store.predicates(), "predicate"),
                     format_bytes(store.file_bytes()));
}

}  // namespace wordwarp::cli

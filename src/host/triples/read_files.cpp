#include "triples/read_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "sync/communicator.hpp"
#include "text/encoding/decode.hpp"
#include "text/unicode.hpp"
#include "triples/tsv_reader.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::triples {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

std::string extension_of(const io::ByteStream& stream) {
  std::filesystem::path name = text::to_lower(printable(stream.name()));
  for (const char* packed : {".gz", ".bz2", ".xz", ".zst"}) {
    if (name.extension() == packed) name = name.stem();
  }
  return name.extension();
}

TripleFormat format_of(io::ByteStream& stream) {
  const std::string extension = extension_of(stream);
  if (extension == ".csv") return TripleFormat::kTsv;
  if (extension == ".nt") return TripleFormat::kNTriples;
  if (extension == ".ttl") return TripleFormat::kTurtle;
  const std::string_view head = text::valid_prefix(stream.peek(4096));
  if (head.starts_with("<?xml") || extension == ".jsonld" || extension == ".nq" ||
      extension == ".trig") {
    throw InputError(fmt::format(
        "{} is in none of N-Triples, Turtle, TSV and CSV; convert it to one", stream.name()));
  }
  return extension == ".tsv" || looks_like_tsv(head) ? TripleFormat::kTsv : TripleFormat::kTurtle;
}

/// About a chunk's worth of whole lines, or nothing at the end.
std::string_view take_lines(io::ByteStream& stream) {
  for (std::size_t wanted = kChunkBytes;; wanted *= 2) {
    std::string_view text = stream.peek(wanted).substr(0, wanted);
    if (text.size() == wanted) {
      // A last CR may have its LF still to come.
      const std::size_t end = text.find_last_of("\r\n", wanted - (text.ends_with('\r') ? 2 : 1));
      if (end == std::string_view::npos) continue;
      text = text.substr(0, end + 1);
    }
    stream.skip(text.size());
    return text;
  }
}

std::uint64_t count_lines(std::string_view text) {
  std::uint64_t lines = std::ranges::count(text, '\n');
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos;)
    lines += text.substr(++at).starts_with('\n') ? 0 : 1;
  return lines;
}

/// Every rank reads all the bytes, which is cheap, and the ranks take turns to parse them.
class Files {
 public:
  Files(std::span<const std::string> paths, const StoreOptions& options, const Context& context,
        Draft& draft)
      : options_(&options),
        context_(&context),
        draft_(&draft),
        inputs_(paths, context),
        sharers_(io::can_be_read_again(paths) ? sync::ranks_of(context) : nullptr) {}

  void read() {
    text::ReadingLog log(*context_);
    while (std::optional<io::Input> input = inputs_.next()) {
      std::optional<io::ByteStream> text = text::decode(std::move(*input), options_->encoding, log);
      if (!text) continue;
      const Origin origin{text->name(), fmt::format("f{}_", ++draft_->files)};
      const TripleFormat format =
          options_->format == TripleFormat::kAuto ? format_of(*text) : options_->format;
      const std::string_view head = text::valid_prefix(text->peek(4096).substr(0, 4096));
      if (format == TripleFormat::kTurtle) {
        read_whole([&](const TripleSink& sink) { read_turtle(*text, origin, sink); });
      } else if (format == TripleFormat::kNTriples) {
        read_by_lines(*text, origin, read_ntriples);
      } else if (extension_of(*text) == ".csv" || numbers_its_rows(head)) {
        read_whole(
            [&](const TripleSink& sink) { read_table(std::move(*text), origin, log, sink); });
      } else {
        if (const std::uint64_t titles = lines_of_title(head); titles > 0)
          log.add({Severity::kNote, "took what is above ", " for a title"}, text->name(),
                  titles + 1);
        read_by_lines(*text, origin, read_tsv);
      }
    }
    log.tell_user();
  }

 private:
  bool takes_turn() {
    return sharers_ == nullptr ||
           turn_++ % sharers_->size() == static_cast<unsigned>(sharers_->rank());
  }
  void report() const {
    base::report_progress(*context_,
                          {"reading", "bytes", inputs_.bytes_read(), inputs_.total_bytes()});
  }

  void read_whole(const std::function<void(const TripleSink&)>& parse) {
    if (!takes_turn()) return;
    TripleBatch batch;
    parse([&](auto subject, auto predicate, auto object) {
      batch.add(subject, predicate, object);
      if (!batch.is_full()) return;
      draft_->take(batch);
      report();
    });
    draft_->take(batch);
  }

  void read_by_lines(io::ByteStream& text, Origin next, decltype(read_tsv)* parse) {
    struct alignas(128) Worker {
      std::string lines;
      Origin origin;
      TripleBatch batch;
      std::exception_ptr failure;
    };
    std::vector<Worker> workers(thread_count(*context_));
    const auto produce = [&](unsigned i) {
      for (std::string_view lines; !(lines = take_lines(text)).empty();) {
        report();
        workers[i].origin = next;
        next.first_line += count_lines(lines);
        if (!takes_turn()) continue;
        workers[i].lines = lines;
        return true;
      }
      return false;
    };
    const auto transform = [&](unsigned i) {
      Worker& own = workers[i];
      try {
        parse(own.lines, own.origin, [&](auto s, auto p, auto o) { own.batch.add(s, p, o); });
      } catch (const InputError&) {
        own.failure = std::current_exception();  // The file's first error must win.
      }
    };
    const auto consume = [&](unsigned i) {
      if (workers[i].failure) std::rethrow_exception(workers[i].failure);
      draft_->take(workers[i].batch);
    };
    base::run_pipeline(static_cast<unsigned>(workers.size()), {produce, transform, consume});
  }

  const StoreOptions* options_;
  const Context* context_;
  Draft* draft_;
  io::Inputs inputs_;
  const sync::Communicator* sharers_;
  std::uint64_t turn_ = 0;
};

}  // namespace

void read_files(std::span<const std::string> paths, const StoreOptions& options,
                const Context& context, Draft& draft) {
  if (paths.empty()) throw UsageError("name the files to load");
  if (is_first_rank(context) || io::can_be_read_again(paths))
    Files(paths, options, context, draft).read();
}

}  // namespace wordwarp::triples

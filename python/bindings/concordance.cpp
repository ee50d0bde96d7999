#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <array>
#include <utility>

#include "bindings/bindings.hpp"
#include "bindings/runner.hpp"
#include "wordwarp/change.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"

namespace wordwarp::python {
namespace {

using Values = nb::ndarray<nb::numpy, double, nb::ndim<2>>;

struct Indexing {
  IndexOptions index;
  CacheOptions cache;
};

struct Hardware {
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;
};

Index open_cached(const std::vector<Path>& paths, Indexing options, const Hardware& hardware,
                  unsigned threads) {
  options.index.placement = hardware.placement;
  return Runner(threads).run([&](const Context& context) {
    return Index::open_cached(to_strings(paths), options.index, options.cache, context);
  });
}

/// Indexes a temporary file. Its folder is left out of the documents' names, and may be removed.
Index index_file(const Path& path, Indexing options, unsigned threads) {
  return Runner(threads).run([&](const Context& outer) {
    const Path folder = path.parent_path();
    Context context = outer;
    // Messages leave out the temporary folder, which would mean nothing to the user.
    context.on_message = [&, prefix = (folder / "").string()](Severity severity,
                                                              std::string_view text) {
      std::string own(text);
      if (const std::size_t at = own.find(prefix); at != std::string::npos)
        own.erase(at, prefix.size());
      tell(outer, severity, own);
    };
    options.index.common_prefix = (folder / "").string();
    OutputFile file(folder / "index");
    Index::build(std::array{path.string()}, file, options.index, context);
    file.commit();
    return Index::open(folder / "index");
  });
}

std::uint64_t count_hits(const Index& index, Search search, const Hardware& hardware,
                         unsigned threads) {
  return Runner(threads).run([&](const Context& context) {
    search.check();
    search.load_vectors(context);
    const Ordering no_lines{
        .limit = 0, .placement = hardware.placement, .gpu_memory_bytes = hardware.gpu_memory_bytes};
    return Concordance::search(index, search.resolve(index, context), no_lines, context).hits();
  });
}

void upload(const Index& index, const Hardware& hardware, unsigned threads) {
  Runner(threads).run([&](const Context& context) {
    index.upload(hardware.placement, hardware.gpu_memory_bytes, context);
  });
}

/// An optional file that also gets the table. It is opened first, so a bad name fails early.
class Output {
 public:
  Output(const std::optional<Path>& path, const std::vector<Path>& inputs) {
    if (!path) return;
    const std::optional<LineFormat> named = line_format_for(*path);
    if (!named) throw UsageError("name the output .xlsx, .svg, .csv, .tsv, .jsonl, .html or .txt");
    format_ = *named;
    file_.emplace(*path, to_strings(inputs));
  }

  /// `table` is a function that writes to the given sink in the given format.
  template <typename Table>
  void write(const Table& table) {
    if (!file_) return;
    OutputFile& file = *file_;
    table([&](std::string_view bytes) { file.write(bytes); }, format_);
    file.commit();
  }

 private:
  std::optional<OutputFile> file_;
  LineFormat format_ = LineFormat::kTsv;
};

/// Returns the columns' names, and each column's cells.
std::pair<std::vector<std::string>, std::vector<Strings>> lines_of(const Index& index,
                                                                   LinesRequest request,
                                                                   const Hardware& hardware,
                                                                   Output& output,
                                                                   unsigned threads) {
  request.ordering.placement = hardware.placement;
  request.ordering.gpu_memory_bytes = hardware.gpu_memory_bytes;
  const Concordance lines = Runner(threads).run([&](const Context& context) {
    request.search.check();
    request.search.load_vectors(context);
    Concordance made = request.make(index, context);
    output.write([&](const TextSink& sink, LineFormat format) {
      made.write(sink, {format, request.style.context}, context);
    });
    return made;
  });
  std::vector<Strings> columns(lines.columns().size());
  constexpr std::uint64_t kRowsPerTurn = 4096;
  for (std::uint64_t first = 0; first < lines.lines(); first += kRowsPerTurn) {
    lines.for_each_row(first, kRowsPerTurn, request.style,
                       [&](std::span<const std::string_view> cells) {
                         for (std::size_t i = 0; i < cells.size(); ++i)
                           columns[i].append(to_str(cells[i]));
                       });
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    const nb::gil_scoped_release let_others_run;
  }
  return {lines.columns(), columns};
}

List make_list(const Index& index, ListRequest request, const Hardware& hardware, Output& output,
               unsigned threads) {
  request.list.placement = hardware.placement;
  request.list.gpu_memory_bytes = hardware.gpu_memory_bytes;
  return Runner(threads).run([&](const Context& context) {
    request.check(context);
    request.load_files(context);
    List made = request.make(index, context);
    output.write(
        [&](const TextSink& sink, LineFormat format) { made.write(sink, format, context); });
    return made;
  });
}

List make_change(const Index& before, const Index& after, const ChangeOptions& options,
                 Output& output, unsigned threads) {
  return Runner(threads).run([&](const Context& context) {
    List made = measure_change(before, after, options, context);
    output.write(
        [&](const TextSink& sink, LineFormat format) { made.write(sink, format, context); });
    return made;
  });
}

std::tuple<Strings, std::vector<std::string>, Values> rows_of(const List& list) {
  auto rows = Runner().run(
      [&](const Context&) { return std::make_unique<ListRows>(list.fetch(0, list.rows())); });
  Strings labels;
  for (const std::string& label : std::exchange(rows->labels, {})) labels.append(to_str(label));
  std::vector<std::string> texts = std::move(rows->texts);
  double* values = rows->values.data();
  const nb::capsule owner(rows.release(), [](void* held) noexcept {
    std::default_delete<ListRows>()(static_cast<ListRows*>(held));
  });
  return {labels, texts, Values(values, {list.rows(), list.columns().size() - 1}, owner)};
}

void bind_requests(nb::module_& module) {
  const auto declare_index = [](Options& options, Indexing& indexing) {
    declare_indexing(options, indexing.index);
    declare_cache(options, indexing.cache);
  };
  const auto declare_search = [](Options& options, Search& search) {
    search.declare(options);
    search.declare_filters(options);
  };
  const auto declare_own = [](Options& options, auto& request) { request.declare(options); };
  nb::class_<Indexing>(module, "Indexing")
      .def(nb::init<>())
      .def("options", options_of<Indexing>(declare_index), nb::keep_alive<0, 1>())
      .def_prop_ro("memory", [](const Indexing& indexing) { return indexing.index.memory_bytes; });
  nb::class_<Output>(module, "Output")
      .def(nb::init<const std::optional<Path>&, const std::vector<Path>&>(), nb::arg("path").none(),
           nb::arg("inputs"));
  nb::class_<Search>(module, "Search")
      .def(nb::init<>())
      .def("options", options_of<Search>(declare_search), nb::keep_alive<0, 1>())
      .def_rw("vectors", &Search::vectors);
  const auto declare_hardware = [](Options& options, Hardware& hardware) {
    declare_gpu_memory(options, hardware.gpu_memory_bytes);
  };
  nb::class_<Hardware>(module, "Hardware")
      .def(nb::init<>())
      .def("options", options_of<Hardware>(declare_hardware), nb::keep_alive<0, 1>())
      .def_rw("placement", &Hardware::placement);
  nb::class_<LinesRequest>(module, "LinesRequest")
      .def(nb::init<>())
      .def("options", options_of<LinesRequest>(declare_own), nb::keep_alive<0, 1>())
      .def_rw("search", &LinesRequest::search);
  nb::class_<ChangeOptions>(module, "ChangeOptions")
      .def(nb::init<>())
      .def("options", options_of<ChangeOptions>(declare_change), nb::keep_alive<0, 1>())
      .def_rw("case_sensitive", &ChangeOptions::case_sensitive);
  nb::class_<ListOptions>(module, "ListOptions")
      .def_rw("stop_words", &ListOptions::stop_words)
      .def_rw("memory", &ListOptions::memory_bytes);
  nb::class_<Reference>(module, "Reference")
      .def_rw("index", &Reference::index)
      .def_rw("frequency_list", &Reference::frequency_list);
  nb::class_<ListRequest>(module, "ListRequest")
      .def(nb::init<std::string_view>())
      .def("options", options_of<ListRequest>(declare_own), nb::keep_alive<0, 1>())
      .def_rw("list", &ListRequest::list)
      .def_rw("search", &ListRequest::search)
      .def_rw("reference", &ListRequest::reference);
}

}  // namespace

void bind_concordance(nb::module_& module) {
  bind_requests(module);
  nb::class_<FieldInfo>(module, "FieldInfo").def_ro("name", &FieldInfo::name);
  nb::class_<RegionInfo>(module, "RegionInfo")
      .def_ro("name", &RegionInfo::name)
      .def_ro("attributes", &RegionInfo::attributes);
  nb::class_<Index>(module, "Index")
      .def_static("open", [](const Path& path) { return Index::open(path); })
      .def_static("is_index", [](const Path& path) { return Index::is_index(path); })
      .def_static("open_cached", open_cached)
      .def_static("of_file", index_file)
      .def("tagger_source", &Index::tagger_source)
      .def("tokens", &Index::tokens)
      .def("vocabulary_size", &Index::vocabulary_size)
      .def("documents", &Index::documents)
      .def("layers", &Index::layer_names)
      .def("regions",
           [](const Index& index) {
             return Runner().run([&](const Context& context) { return index.regions(context); });
           })
      .def("fields", &Index::fields)
      .def("upload", upload)
      .def("release_gpus", &Index::release_gpus, nb::call_guard<nb::gil_scoped_release>())
      .def("gpu_bytes", &Index::gpu_bytes)
      .def("count", count_hits)
      .def("lines", lines_of)
      .def("make_list", make_list);
  nb::class_<ListColumn>(module, "ListColumn")
      .def_ro("name", &ListColumn::name)
      .def_ro("is_count", &ListColumn::is_count)
      .def_ro("is_text", &ListColumn::is_text);
  nb::class_<List>(module, "List")
      .def("columns", &List::columns)
      .def("method", &List::method)
      .def("rows", rows_of);
  module.def("measure_change", make_change);
}

}  // namespace wordwarp::python

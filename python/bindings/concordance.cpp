#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>

#include <utility>

#include "bindings/bindings.hpp"
#include "bindings/runner.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::python {
namespace {

using Values = nb::ndarray<nb::numpy, double, nb::ndim<2>>;

Index open_cached(const std::vector<Path>& paths, const IndexOptions& options, unsigned threads) {
  return Runner(threads).run([&](const Context& context) {
    return Index::open_cached(to_strings(paths), options, {}, context);
  });
}

std::uint64_t count_hits(const Index& index, const Query& query, unsigned threads) {
  return Runner(threads).run(
      [&](const Context& context) { return Concordance::count(index, query, context); });
}

/// As tab-separated lines under a header.
nb::str lines_of(const Index& index, const Query& query, const Ordering& ordering, int words,
                 unsigned threads) {
  std::string text;
  Runner(threads).run([&](const Context& context) {
    Concordance::search(index, query, ordering, context)
        .write([&](std::string_view more) { text += more; }, {.context = words}, context);
  });
  return to_str(text);
}

/// Binds one of `List`'s makers, whose context becomes a number of threads.
template <typename... Arguments, typename Make>
auto with_threads(Make* make) {
  return [make](const Index& index, Arguments... arguments, const ListOptions& options,
                unsigned threads) {
    return Runner(threads).run(
        [&](const Context& context) { return make(index, arguments..., options, context); });
  };
}

std::pair<Strings, Values> rows_of(const List& list) {
  auto rows = Runner().run(
      [&](const Context&) { return std::make_unique<ListRows>(list.fetch(0, list.rows())); });
  Strings labels;
  for (const std::string& label : std::exchange(rows->labels, {})) labels.append(to_str(label));
  double* values = rows->values.data();
  const nb::capsule owner(rows.release(), [](void* held) noexcept {
    std::default_delete<ListRows>()(static_cast<ListRows*>(held));
  });
  return {labels, Values(values, {list.rows(), list.columns().size() - 1}, owner)};
}

void bind_query_options(nb::module_& module) {
  nb::class_<Span>(module, "Span").def_static("parse", &Span::parse);
  nb::class_<IndexOptions>(module, "IndexOptions")
      .def(nb::init<>())
      .def_rw("text", &IndexOptions::text)
      .def_rw("metadata", &IndexOptions::metadata);
  nb::class_<Query>(module, "Query")
      .def(nb::init<>())
      .def_rw("words", &Query::words)
      .def_rw("case_sensitive", &Query::case_sensitive)
      .def_rw("ignore_accents", &Query::ignore_accents)
      .def_rw("layer", &Query::layer_name)
      .def_rw("cql", &Query::cql)
      .def_rw("where", &Query::where);
  nb::class_<Ordering>(module, "Ordering")
      .def(nb::init<>())
      .def_rw("keys", &Ordering::keys)
      .def_rw("locale", &Ordering::locale)
      .def_rw("sample", &Ordering::sample)
      .def_rw("seed", &Ordering::seed)
      .def_rw("limit", &Ordering::limit)
      .def_rw("placement", &Ordering::placement)
      .def_rw("vectors", &Ordering::vectors);
  nb::class_<ListOptions>(module, "ListOptions")
      .def(nb::init<>())
      .def_rw("layer", &ListOptions::layer_name)
      .def_rw("case_sensitive", &ListOptions::case_sensitive)
      .def_rw("where", &ListOptions::where)
      .def_rw("stop_words", &ListOptions::stop_words)
      .def_rw("min_count", &ListOptions::min_count)
      .def_rw("sort", &ListOptions::sort)
      .def_rw("limit", &ListOptions::limit)
      .def_rw("placement", &ListOptions::placement);
  nb::class_<CollocateOptions>(module, "CollocateOptions")
      .def(nb::init<>())
      .def_rw("span", &CollocateOptions::span);
  nb::class_<Parts>(module, "Parts").def(nb::init<>()).def_rw("count", &Parts::count);
  nb::class_<ListColumn>(module, "ListColumn")
      .def(nb::init<>())
      .def_rw("name", &ListColumn::name)
      .def_rw("is_count", &ListColumn::is_count);
}

}  // namespace

void bind_concordance(nb::module_& module) {
  bind_query_options(module);
  nb::class_<FieldInfo>(module, "FieldInfo").def_ro("name", &FieldInfo::name);
  nb::class_<RegionInfo>(module, "RegionInfo")
      .def_ro("name", &RegionInfo::name)
      .def_ro("attributes", &RegionInfo::attributes);
  nb::class_<Index>(module, "Index")
      .def_static("open", [](const Path& path) { return Index::open(path); })
      .def_static("is_index", [](const Path& path) { return Index::is_index(path); })
      .def_static("open_cached", open_cached)
      .def("tokens", &Index::tokens)
      .def("vocabulary_size", &Index::vocabulary_size)
      .def("documents", &Index::documents)
      .def("layers", &Index::layer_names)
      .def("regions",
           [](const Index& index) {
             return Runner().run([&](const Context& context) { return index.regions(context); });
           })
      .def("fields", &Index::fields)
      .def("count", count_hits)
      .def("lines", lines_of);
  nb::class_<Reference>(module, "Reference")
      .def(nb::init<>())
      .def_rw("index", &Reference::index)
      .def_rw("where", &Reference::where)
      .def_rw("frequency_list", &Reference::frequency_list);
  nb::class_<List>(module, "List")
      .def_static("frequencies", with_threads<>(&List::frequencies))
      .def_static("ngrams", with_threads<int>(&List::ngrams))
      .def_static("collocates",
                  with_threads<const Query&, const CollocateOptions&>(&List::collocates))
      .def_static("keywords", with_threads<const Reference&>(&List::keywords))
      .def_static("dispersion",
                  with_threads<const std::optional<Query>&, const Parts&>(&List::dispersion),
                  nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def("columns", &List::columns)
      .def("rows", rows_of);
}

}  // namespace wordwarp::python

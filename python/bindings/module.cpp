#include "bindings/bindings.hpp"
#include "vectors/load_errors.hpp"

namespace wordwarp::python {
namespace {

void raise_as(const char* name, const std::string& message, const char* module = "wordwarp.errors",
              const std::string& excerpt = {}) {
  const nb::object text = to_message(message) + to_str(excerpt);
  PyErr_SetObject(nb::module_::import_(module).attr(name).ptr(), text.ptr());
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const QueryError& error) {
    raise_as("QueryError", error.what(), "wordwarp.errors", std::string("\n") + error.excerpt());
  } catch (const UsageError& error) {
    raise_as("UsageError", error.what());
  } catch (const vectors::CutShortError& error) {
    raise_as("CutShortError", error.what());
  } catch (const vectors::ClassifierError& error) {
    raise_as("UnsupportedInputError", error.what());
  } catch (const InputError& error) {
    raise_as("InputError", error.what());
  } catch (const OutputError& error) {
    raise_as("OutputError", error.what());
  } catch (const MemoryError& error) {
    raise_as("MemoryError", error.what(), "builtins");
  } catch (const DeviceError& error) {
    raise_as("DeviceError", error.what());
  } catch (const DivergenceError& error) {
    raise_as("DivergenceError", error.what());
  } catch (const Error& error) {
    raise_as("Error", error.what());
  }
}

}  // namespace

nb::str to_message(std::string_view message) {
  return to_str(respell(message, [](const std::string& name, const std::string& value) {
    const nb::object spell = nb::module_::import_("wordwarp.spelling").attr("spell");
    return nb::cast<std::optional<std::string>>(spell(name, value));
  }));
}

}  // namespace wordwarp::python

NB_MODULE(_core, module) {  // NOLINT: the macro's names and parameters are nanobind's.
  using namespace wordwarp::python;
  nb::set_leak_warnings(false);  // Models that are still alive at exit are no leak.
  nb::register_exception_translator(translate);
  bind_options(module);
  bind_vectors(module);
  bind_rows(module);
  bind_training(module);
  bind_sections(module);
  bind_phrases(module);
  bind_concordance(module);
  bind_tagger(module);
  bind_triples(module);
}

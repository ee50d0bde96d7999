find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# In a build, python/ holds the package ready to import, with links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/wordwarp)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/wordwarp wordwarp/*)
list(REMOVE_ITEM sources __pycache__)
foreach(name IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/wordwarp/${name} ${package}/${name} SYMBOLIC)
endforeach()

nanobind_add_module(_core NB_SUPPRESS_WARNINGS
  bindings/concordance.cpp bindings/module.cpp bindings/options.cpp bindings/phrases.cpp
  bindings/rows.cpp bindings/runner.cpp bindings/sections.cpp bindings/tokens.cpp
  bindings/tagger.cpp bindings/training.cpp bindings/triples.cpp bindings/vectors.cpp)
target_include_directories(_core PRIVATE .)
target_link_libraries(_core PRIVATE wordwarp)
# Our CUDA runtime stays apart from any other that the process loads, such as PyTorch's.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(_core_stub MODULE wordwarp._core OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS _core)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION wordwarp COMPONENT programs)
  install(FILES ${package}/_core.pyi DESTINATION wordwarp COMPONENT programs)
endif()

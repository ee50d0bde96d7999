# wordwarp_layer(<folder> ROW <n> SOURCES ... [USES <folder>...] [LINKS <target>...])
#
# Declares one folder of src/host. Each gets an include directory that holds only a link to
# itself, so including a header of a layer that is not used here does not compile.
function(wordwarp_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "ROW" "SOURCES;USES;LINKS")
  set(target wordwarp_${name})
  list(TRANSFORM layer_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/${name}/)
  add_library(${target} OBJECT ${layer_SOURCES})
  set_target_properties(${target} PROPERTIES WORDWARP_ROW ${layer_ROW})
  wordwarp_expose_folder(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/${name})

  foreach(used IN LISTS layer_USES)
    get_target_property(used_row wordwarp_${used} WORDWARP_ROW)
    if(NOT used_row LESS layer_ROW)
      message(FATAL_ERROR "${name} (row ${layer_ROW}) may not use ${used} (row ${used_row})")
    endif()
    target_link_libraries(${target} PUBLIC wordwarp_${used})
  endforeach()
  target_link_libraries(${target} PUBLIC wordwarp_options ${layer_LINKS})
  set_property(GLOBAL APPEND PROPERTY WORDWARP_LAYERS ${target})
  wordwarp_unite(${target})
endfunction()

# Under WORDWARP_UNITY, the templates that a target's files share are then compiled only once.
function(wordwarp_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WORDWARP_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Lets users of <target> write #include "<last part of folder>/file.hpp", and nothing beside it.
function(wordwarp_expose_folder target scope folder)
  get_filename_component(name ${folder} NAME)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# wordwarp_plugin(<target> <layer/source> <library>...)
#
# The programs load it when they need it, from ../lib/wordwarp beside their own folder.
function(wordwarp_plugin target source)
  add_library(${target} MODULE ${source})
  get_filename_component(layer ${source} DIRECTORY)
  wordwarp_expose_folder(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/${layer})
  target_link_libraries(${target} PRIVATE wordwarp_options ${ARGN})
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wordwarp INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} LIBRARY DESTINATION ${WORDWARP_HOME}lib/wordwarp COMPONENT programs)
endfunction()

# Bundles every layer into one library. Its arguments supply the kernels and the CUDA runtime,
# which is all that differs between the real build and the emulated one.
function(wordwarp_bundle target)
  get_property(layers GLOBAL PROPERTY WORDWARP_LAYERS)
  add_library(${target} STATIC)
  target_link_libraries(${target} PUBLIC ${layers} ${ARGN})
endfunction()

# wordwarp_embed(<target> <template> <folder> <file>...)
#
# Compiles the template with @files@ replaced by a {name, text} pair for each file.
function(wordwarp_embed target template folder)
  set(files "")
  foreach(name IN LISTS ARGN)
    file(READ ${folder}/${name} text)
    string(APPEND files "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
  endforeach()
  get_filename_component(source ${template} NAME_WLE)
  configure_file(${template} ${source} @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${source})
endfunction()

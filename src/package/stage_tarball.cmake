# Run by cpack on the staged files: puts the libraries that a bare system lacks beside the binary.
# Only this copy gets a search path, so no other build pays for one at start-up.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(prefix "${CPACK_TEMPORARY_DIRECTORY}")
find_program(patchelf patchelf REQUIRED)

function(set_search_path binary path)
  execute_process(COMMAND "${patchelf}" --set-rpath "${path}" "${binary}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The licences of these libraries ask that their notices travel with them.
function(carry_licence library)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(EXISTS "/usr/share/doc/${package}/copyright")
    configure_file("/usr/share/doc/${package}/copyright" "${prefix}/share/doc/meshkiln/licences/${package}" COPYONLY)
  else()
    message(WARNING "No licence was found for ${name}; add it before passing the tarball on")
  endif()
endfunction()

# OpenEXR is a few libraries, and is carried. GDAL is over a hundred, and is not.
file(GLOB modules "${prefix}/lib/meshkiln/meshkiln-exr.so")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${prefix}/bin/meshkiln" MODULES ${modules}
     RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|pthread|rt|gcc_s|stdc\\+\\+|z)\\.so")
file(MAKE_DIRECTORY "${prefix}/lib/meshkiln")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE "${library}" "${prefix}/lib/meshkiln/${name}")
  set_search_path("${prefix}/lib/meshkiln/${name}" "$ORIGIN")
  carry_licence("${library}")
endforeach()
foreach(module IN LISTS modules)
  set_search_path("${module}" "$ORIGIN")
endforeach()
set_search_path("${prefix}/bin/meshkiln" "$ORIGIN/../lib/meshkiln")

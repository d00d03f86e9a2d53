# Run by cpack on the staged files: works out the dependencies, and follows Debian's layout.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(prefix "${CPACK_TEMPORARY_DIRECTORY}/usr")

# CPack's own shlibdeps reads every binary, and so would make GDAL and OpenEXR hard dependencies.
function(find_debian_dependencies)
  set(binaries -dDepends "${prefix}/bin/meshkiln")
  file(GLOB modules "${prefix}/lib/meshkiln/meshkiln-*.so")
  if(modules)
    list(APPEND binaries -dRecommends ${modules})
  endif()
  # dpkg-shlibdeps runs only beside a debian/control, though it needs nothing from it.
  set(folder "${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps")
  file(WRITE "${folder}/debian/control" "")
  execute_process(COMMAND dpkg-shlibdeps -O ${binaries} WORKING_DIRECTORY "${folder}"
                  OUTPUT_VARIABLE fields ERROR_VARIABLE complaints RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "dpkg-shlibdeps, from dpkg-dev, failed (${status}): ${complaints}")
  endif()
  foreach(field Depends Recommends)
    if(fields MATCHES "shlibs:${field}=([^\n]+)")
      string(TOUPPER ${field} field)
      set(CPACK_DEBIAN_PACKAGE_${field} "${CMAKE_MATCH_1}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

find_debian_dependencies()
execute_process(COMMAND gzip -9n "${prefix}/share/man/man1/meshkiln.1" COMMAND_ERROR_IS_FATAL ANY)
# Debian's zsh reads site-functions only under /usr/local.
file(RENAME "${prefix}/share/zsh/site-functions" "${prefix}/share/zsh/vendor-completions")

# Runs at install time. These files are what the program prints, so they cannot fall behind it.

function(install_printed path)
  set(installed "${CMAKE_INSTALL_PREFIX}/${path}")
  cmake_path(ABSOLUTE_PATH installed)
  set(file "$ENV{DESTDIR}${installed}")
  message(STATUS "Installing: ${file}")
  execute_process(COMMAND "${meshkiln_program}" ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "${file}" "${text}")
  file(CHMOD "${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${installed}" PARENT_SCOPE)
endfunction()

install_printed(share/man/man1/meshkiln.1 man)
install_printed(share/meshkiln/preset.schema.json schema)
install_printed(share/bash-completion/completions/meshkiln completions bash)
install_printed(share/zsh/site-functions/_meshkiln completions zsh)
install_printed(share/fish/vendor_completions.d/meshkiln.fish completions fish)

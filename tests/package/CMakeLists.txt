# packages_test.sh needs the packaging tools, so it is left to `./dev test-package`.
foreach(name install consumer)
  add_test(NAME package_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR})
endforeach()

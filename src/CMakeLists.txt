add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    $<$<BOOL:${MESHKILN_WERROR}>:-Werror>)

# One library for each folder. A folder's tests link its library alone, so a call against
# the direction of the layers fails to link.
function(meshkiln_module name)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cpp)
  add_library(meshkiln_${name} STATIC ${sources})
  target_include_directories(meshkiln_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(meshkiln_${name} ${ARGN})
endfunction()

add_every_subdirectory()

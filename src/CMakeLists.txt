add_compile_options(-Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)

# One library for each folder. A folder's tests link its library alone, so a call against
# the direction of the layers fails to link.
function(meshkiln_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/raster/(exr|gdal)/[^/]+$")
  add_library(meshkiln_${name} STATIC ${sources})
  target_include_directories(meshkiln_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(meshkiln_${name} ${ARGN})
endfunction()

add_every_subdirectory(format config cli terrain)

# These run once a job and are mostly templates: full optimisation would only lengthen the build.
foreach(name build cli config target)
  target_compile_options(meshkiln_${name} PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitized>:-O0>)
endforeach()

add_executable(meshkiln main.cpp)
target_link_libraries(meshkiln PRIVATE meshkiln_cli)
set_target_properties(meshkiln PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(module meshkiln_exr meshkiln_gdal)
  if(TARGET ${module})
    add_dependencies(meshkiln ${module})
  endif()
endforeach()

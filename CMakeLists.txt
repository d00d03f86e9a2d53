cmake_minimum_required(VERSION 3.25)
project(meshkiln VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(MESHKILN_WERROR "Treat warnings in src/ as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a compiler's time goes on headers, so each library or program is one translation unit.
# Names in unnamed namespaces must therefore differ within a folder.
option(CMAKE_UNITY_BUILD "Compile each folder as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# A fused multiply-add rounds differently, and only some processors have one.
add_compile_options(-ffp-contract=off -fno-math-errno)

find_package(PkgConfig REQUIRED)

# Each folder says for itself what it builds and which libraries it needs.
function(add_every_subdirectory)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
  list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "")
  foreach(folder IN LISTS lists)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(src)
include(src/package/install.cmake)
include(src/package/cpack.cmake)

find_package(doctest QUIET)
if(doctest_FOUND)
  enable_testing()
  add_subdirectory(tests)
else()
  message(STATUS "doctest was not found: building without the tests")
endif()

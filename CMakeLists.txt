cmake_minimum_required(VERSION 3.25)
project(meshkiln VERSION 0.2.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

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

# Warnings never stop a build. They are kept beside each object, and fail `./dev lint`.
add_compile_options(-Wall -Wextra)
list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER sh ${PROJECT_SOURCE_DIR}/tests/support/keep_warnings.sh)
# g++ 12 gives this one falsely for any short literal added to a std::string.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

find_package(PkgConfig REQUIRED)

# Each folder says for itself what it builds and which libraries it needs. The arguments name the slowest
# folders: Ninja and CTest start jobs in this order, and a long one started last would leave cores idle.
function(add_every_subdirectory)
  file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
  list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
  list(PREPEND folders ${ARGN})
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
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

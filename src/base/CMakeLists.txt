find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
meshkiln_module(base PUBLIC fmt::fmt Iconv::Iconv PRIVATE TBB::tbb Threads::Threads PkgConfig::xxhash)

# oneTBB's templates hand data over inside its library, where the thread sanitizer cannot follow: see happens_before.hpp.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(workers.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DMESHKILN_TSAN")
endif()

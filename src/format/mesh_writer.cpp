#include "format/mesh_writer.hpp"

#include "base/error.hpp"

namespace meshkiln {

std::string nameInMessages(const FileSet& files) {
  return files.path() == "-" ? "standard output" : files.path().string();
}

void refuseEmptyFile(const FileSet& files) {
  throw InputError(
      "{}: the shape has no face, line or point to write; check that holes do not cover all of it",
      nameInMessages(files));
}

}  // namespace meshkiln

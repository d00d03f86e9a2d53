#include "format/ply/spool.hpp"

#include <fcntl.h>

#include "base/error.hpp"

namespace meshkiln {
namespace {

std::filesystem::path folderFor(const FileSet& files) {
  if (files.standsAlone()) return temporaryFolder();
  // Through a symbolic link, only the target's folder is known to be writable.
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(files.path(), error);
  const std::filesystem::path& path = error ? files.path() : target;
  return path.has_parent_path() ? path.parent_path() : ".";
}

Descriptor checked(Descriptor file, const FileSet& files) {
  if (file) return file;
  const int code = errno;
  if (files.standsAlone()) failToSpool(code);
  failToWrite(folderFor(files).string(), code);
}

}  // namespace

Spool::Spool(const FileSet& files)
    : folder_(folderFor(files)),
      reading_(checked(createNameless(folder_), files)),
      file_(files.path().string(), checked(Descriptor(fcntl(reading_.get(), F_DUPFD_CLOEXEC, 0)), files),
            files.standsAlone() ? OutputFile::Kind::Spool : OutputFile::Kind::Staged,
            /*hashed=*/false) {}

void Spool::copyTo(OutputFile& destination) {
  file_.close();
  destination.expect(destination.size() + file_.size());
  std::string piece(std::size_t{256} << 10, '\0');
  for (std::uint64_t done = 0; done < file_.size();) {
    const ssize_t count = pread(reading_.get(), piece.data(), piece.size(), static_cast<off_t>(done));
    if (count <= 0) failToWrite(folder_.string(), count == 0 ? EIO : errno);
    destination.write({piece.data(), static_cast<std::size_t>(count)});
    done += count;
  }
}

}  // namespace meshkiln

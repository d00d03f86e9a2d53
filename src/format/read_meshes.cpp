#include "format/read_meshes.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "format/gltf/gltf_reader.hpp"
#include "format/obj/obj_reader.hpp"

namespace meshkiln {
namespace {

struct Reader {
  std::string_view extension;
  void (*read)(const std::filesystem::path&, const ReadSink&, Faults&);
};

constexpr std::array kReaders{Reader{".obj", readObj}, Reader{".gltf", readGltf}, Reader{".glb", readGltf}};

const Reader& readerOf(const std::filesystem::path& path) {
  const std::string extension = lowerCase(path.extension().string());
  std::vector<std::string_view> known;
  for (const Reader& reader : kReaders) {
    if (reader.extension == extension) return reader;
    known.push_back(reader.extension);
  }
  throw InputError("{}: unknown kind of mesh file; name one that ends in {}", printable(path.string()),
                   listChoices(known));
}

}  // namespace

void readMeshes(const std::filesystem::path& path, const ReadSink& sink) {
  const Reader& reader = readerOf(path);
  ReadSink complete = sink;
  if (!complete.storedVertices) complete.storedVertices = [](std::uint64_t) {};
  Faults faults;
  try {
    reader.read(path, complete, faults);
  } catch (const Unreadable& error) {
    faults.add(error.what());
  }
  if (sink.problem) std::ranges::for_each(faults.lines(), sink.problem);
}

}  // namespace meshkiln

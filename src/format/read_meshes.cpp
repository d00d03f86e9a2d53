#include "format/read_meshes.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "format/formats.hpp"
#include "format/read_faults.hpp"

namespace meshkiln {
namespace {

const Format& formatOf(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  if (const Format* format = extension.empty() ? nullptr : findFormat(extension.substr(1))) return *format;
  std::vector<std::string> endings;
  for (const Format& format : formats()) endings.push_back(fmt::format(".{}", format.extension));
  throw InputError("{}: unknown kind of mesh file; name one that ends in {}", printable(path.string()),
                   listChoices(std::vector<std::string_view>(endings.begin(), endings.end())));
}

}  // namespace

void readMeshes(const std::filesystem::path& path, const ReadSink& sink) {
  const Format& format = formatOf(path);
  ReadSink complete = sink;
  if (!complete.storedVertices) complete.storedVertices = [](std::uint64_t) {};
  Faults faults;
  try {
    format.read(path, complete, faults);
  } catch (const Unreadable& error) {
    faults.add(error.what());
  }
  if (sink.problem) std::ranges::for_each(faults.lines(), sink.problem);
}

}  // namespace meshkiln

#include "format/obj/mtl_writer.hpp"

#include <fmt/core.h>

#include "format/obj/decimal.hpp"
#include "format/safe_names.hpp"

namespace meshkiln {
namespace {

std::string number(double value) {
  return DecimalPrinter(6).text(static_cast<float>(value));
}

std::string triple(const glm::dvec3& color) {
  return fmt::format("{} {} {}", number(color.r), number(color.g), number(color.b));
}

/// Pr and Pm are exact. For readers that know only Phong, the highlight fades and widens with roughness;
/// Ns follows Blender's convention, from which it recovers the roughness.
std::string surfaceOf(const Material& material) {
  const double gloss = 1 - material.roughness;
  const glm::dvec3 highlight = glm::dvec3(0.5) * (1 - material.metallic) + material.color * material.metallic;
  return fmt::format("Kd {}\nKs {}\nNs {}\nillum 2\nPr {}\nPm {}\n", triple(material.color),
                     triple(highlight * gloss),
                     DecimalPrinter(3).text(static_cast<float>(1000 * gloss * gloss)),
                     number(material.roughness), number(material.metallic));
}

}  // namespace

MtlWriter::MtlWriter(const WriterContext& context)
    : fileName_(safeFileName(context.files.path().stem().string(), "mtl")),
      file_(context.files.add(fileName_, "material")),
      textures_(context) {
  file_.write(fmt::format("# {}\n", context.generator));
}

std::string MtlWriter::use(const Material& material, const Texture* texture) {
  std::string word = safeWord(material.name);
  if (written_.insert(material.name).second) {
    file_.write(fmt::format("\nnewmtl {}\n{}", word, surfaceOf(material)));
    if (texture != nullptr) file_.write(fmt::format("map_Kd {}\n", textures_.place(*texture)));
  }
  return word;
}

}  // namespace meshkiln

#include "format/obj/obj_lines.hpp"

#include <algorithm>
#include <span>
#include <string_view>

#include "image/srgb_tables.hpp"

// The printing functions take their settings by value: text goes out through a char pointer, which may
// alias anything else, so whatever lay behind a reference would be loaded again after every store.

namespace meshkiln {
namespace {

constexpr int kColorDecimals = 4;

char* printText(char* out, std::string_view text) {
  return std::copy(text.begin(), text.end(), out);
}

[[gnu::always_inline]] inline char* printTriple(char* out, glm::dvec3 triple, const DecimalPrinter& printer) {
  out = printer.print(printText(out, " "), triple.x);
  out = printer.print(printText(out, " "), triple.y);
  return printer.print(printText(out, " "), triple.z);
}

char* printNormals(char* out, std::span<const glm::vec3> normals, const DecimalPrinter printer) {
  for (const glm::vec3& normal : normals) {
    out = printTriple(printText(out, "vn"), normal, printer);
    *out++ = '\n';
  }
  return out;
}

char* printPositions(char* out, std::span<const glm::vec3> positions, const glm::dvec3 offset,
                     const DecimalPrinter printer) {
  for (const glm::vec3& position : positions) {
    out = printTriple(printText(out, "v"), glm::dvec3(position) + offset, printer);
    *out++ = '\n';
  }
  return out;
}

char* printColoredPositions(char* out, std::span<const glm::vec3> positions, const glm::dvec3 offset,
                            std::span<const glm::vec3> colors, const DecimalPrinter printer) {
  static const SrgbCurve srgb;
  const DecimalPrinter colorPrinter(kColorDecimals);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    out = printTriple(printText(out, "v"), glm::dvec3(positions[i]) + offset, printer);
    out = printTriple(out, {srgb(colors[i].r), srgb(colors[i].g), srgb(colors[i].b)}, colorPrinter);
    *out++ = '\n';
  }
  return out;
}

char* printUvs(char* out, std::span<const glm::vec2> uvs, const DecimalPrinter printer) {
  for (const glm::vec2& uv : uvs) {
    out = printer.print(printText(out, "vt "), uv.x);
    out = printer.print(printText(out, " "), 1 - uv.y);
    *out++ = '\n';
  }
  return out;
}

/// What a corner names beside its position. Lines and points name nothing more.
struct CornerForm {
  bool uv;
  bool normal;

  explicit CornerForm(const Mesh& mesh)
      : uv(hasFaces(mesh.topology) && !mesh.uvs.empty()),
        normal(hasFaces(mesh.topology) && !mesh.normals.empty()) {}
};

template <typename PrintCorner>
char* printEachCorner(char* out, std::span<const std::uint32_t> indices, Topology topology,
                      PrintCorner printCorner) {
  const char keyword = hasFaces(topology) ? 'f' : topology == Topology::Lines ? 'l' : 'p';
  const std::size_t corners = cornersOf(topology);
  for (; !indices.empty(); indices = indices.subspan(corners)) {
    *out++ = keyword;
    for (const std::uint32_t index : indices.first(corners)) out = printCorner(printText(out, " "), index);
    *out++ = '\n';
  }
  return out;
}

char* printElements(char* out, std::span<const std::uint32_t> indices, const Mesh& mesh,
                    const ObjNumbering first) {
  const CornerForm form(mesh);
  const bool inStep =
      (!form.uv || first.uv == first.position) && (!form.normal || first.normal == first.position);
  // The usual case, and most of a file: a corner is one short number, up to three times.
  if (inStep && first.position + mesh.positions.size() <= kEightDigitLimit) {
    return printEachCorner(out, indices, mesh.topology, [=](char* at, std::uint32_t index) {
      const Digits number = Digits::ofWhole(static_cast<std::uint32_t>(first.position + index));
      at = number.print(at);
      if (form.uv) at = number.print(printText(at, "/"));
      if (form.normal) at = number.print(form.uv ? printText(at, "/") : printText(at, "//"));
      return at;
    });
  }
  return printEachCorner(out, indices, mesh.topology, [=](char* at, std::uint32_t index) {
    at = printWhole(at, first.position + index);
    if (form.uv) at = printWhole(printText(at, "/"), first.uv + index);
    if (form.normal)
      at = printWhole(form.uv ? printText(at, "/") : printText(at, "//"), first.normal + index);
    return at;
  });
}

LineLength decimalsLength(std::string_view keyword, std::size_t numbers, int decimals) {
  const std::size_t frame = keyword.size() + numbers + 1;
  return {frame + numbers * (decimals + 2), frame + numbers * kLongestDecimal};
}

}  // namespace

LineLength ObjLines::length(ObjLine kind) const {
  if (kind == ObjLine::Position) return decimalsLength("v", mesh_.colors.empty() ? 3 : 6, decimals_);
  if (kind == ObjLine::Uv) return decimalsLength("vt", 2, decimals_);
  return kind == ObjLine::Normal ? decimalsLength("vn", 3, decimals_) : elementLength();
}

LineLength ObjLines::elementLength() const {
  const CornerForm form(mesh_);
  const auto digits = [&](std::uint64_t first) {
    return std::to_string(first + mesh_.positions.size()).size();
  };
  std::size_t corner = 1 + digits(first_.position);
  if (form.uv) corner += 1 + digits(first_.uv);
  if (form.normal) corner += (form.uv ? 1 : 2) + digits(first_.normal);
  const std::size_t line = 2 + cornersOf(mesh_.topology) * corner;
  return {line, line};
}

char* ObjLines::print(char* out, ObjLine kind, std::size_t first, std::size_t count) const {
  const DecimalPrinter printer(decimals_);
  const auto part = [&](const auto& values) { return std::span(values).subspan(first, count); };
  switch (kind) {
    case ObjLine::Position:
      if (mesh_.colors.empty()) return printPositions(out, part(mesh_.positions), offset_, printer);
      return printColoredPositions(out, part(mesh_.positions), offset_, part(mesh_.colors), printer);
    case ObjLine::Uv:
      return printUvs(out, part(mesh_.uvs), printer);
    case ObjLine::Normal:
      return printNormals(out, part(mesh_.normals), printer);
    case ObjLine::Element:
      break;
  }
  const std::size_t corners = cornersOf(mesh_.topology);
  return printElements(out, std::span(mesh_.indices).subspan(first * corners, count * corners), mesh_,
                       first_);
}

}  // namespace meshkiln

#include "mesh/measure_facing.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "mesh/measure.hpp"

namespace meshkiln {
namespace {

// Cosines of the angle between face and normal. A right angle is no fault: grass billboards have it on
// purpose.
constexpr double kReversedPatch = -0.1;
constexpr double kInvertedNormal = -0.5;

/// One bit for each of the six axis directions along which `vector` has a positive part.
unsigned signsOf(const glm::dvec3& vector) {
  unsigned signs = 0;
  for (int axis = 0; axis < 3; ++axis)
    signs |= ((vector[axis] > 0 ? 1U : 0U) | (vector[axis] < 0 ? 2U : 0U)) << 2 * axis;
  return signs;
}

/// Swaps the two bits of each axis.
unsigned opposite(unsigned signs) {
  return (signs & 0b010101U) << 1 | (signs & 0b101010U) >> 1;
}

struct FacingPatch {
  double agreement = 0;  // Summed over the corners: area times cosine.
  double area = 0;
  unsigned signsOfAllFaces = ~0U;
  unsigned signsOfSomeFace = 0;
  unsigned signsOfSomeNormal = 0;

  void add(const glm::dvec3& face, const glm::dvec3& normals) {
    agreement += glm::dot(face, normals);
    area += 3 * glm::length(face);
    if (face != glm::dvec3(0)) signsOfAllFaces &= signsOf(face);
    signsOfSomeFace |= signsOf(face);
  }

  /// A patch is right, however rough, if along some axis all its faces and normals point the same way.
  /// On cliffs, rounding can make the normals horizontal, which joins a solid's walls to its top in one
  /// patch. So along Y and Z, either of which can be up, it is enough that nothing points down.
  bool isHeightField() const {
    const unsigned up = signsOf({0, 1, 1}) & signsOfSomeFace & ~opposite(signsOfSomeFace);
    return (((signsOfAllFaces & signsOfSomeNormal) | up) & ~opposite(signsOfSomeNormal)) != 0;
  }

  bool isReversed() const { return agreement < kReversedPatch * area && !isHeightField(); }
};

glm::dvec3 unitOrZero(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 ? vector / length : vector;
}

std::span<const std::uint32_t> verticesOf(const Mesh& mesh, std::size_t triangle) {
  return std::span(mesh.indices).subspan(3 * triangle, 3);
}

std::vector<FacingPatch> surveyPatches(const Mesh& mesh, std::span<const std::uint32_t> numbers,
                                       std::size_t count) {
  std::vector<FacingPatch> patches(count);
  std::vector<glm::vec3> units(mesh.normals.size());
  std::vector<std::uint8_t> signs(mesh.normals.size());
  std::ranges::transform(mesh.normals, units.begin(), unitOrZero);
  std::ranges::transform(mesh.normals, signs.begin(), signsOf);
  for (std::size_t triangle = 0; triangle < numbers.size(); ++triangle) {
    FacingPatch& patch = patches[numbers[triangle]];
    glm::dvec3 normals(0);
    for (const std::uint32_t vertex : verticesOf(mesh, triangle)) {
      normals += units[vertex];
      patch.signsOfSomeNormal |= signs[vertex];
    }
    patch.add(areaVector(mesh, triangle), normals);
  }
  return patches;
}

}  // namespace

FacingCheck::FacingCheck(const Mesh& mesh)
    : mesh_(mesh), patches_(mesh.elements()), onRim_(mesh.positions.size()) {
  std::iota(patches_.begin(), patches_.end(), 0);
}

void FacingCheck::addEdge(std::span<const EdgeUse> uses) {
  if (mesh_.normals.empty()) return;
  const EdgeUse &one = uses.front(), &other = uses.back();
  const bool paired = uses.size() == 2 && one.forward != other.forward;
  if (paired && mesh_.normals[one.from] == mesh_.normals[other.to] &&
      mesh_.normals[one.to] == mesh_.normals[other.from]) {
    const auto [lower, higher] = std::minmax({rootOf(one.triangle), rootOf(other.triangle)});
    patches_[higher] = lower;
  }
  if (paired && one.from == other.to && one.to == other.from) return;
  for (const EdgeUse& use : uses) onRim_[use.from] = onRim_[use.to] = true;
}

FacingCheck::Faults FacingCheck::faults() {
  Faults faults{std::vector<bool>(patches_.size()), std::vector<bool>(onRim_.size())};
  if (mesh_.normals.empty()) return faults;
  const std::vector<FacingPatch> patches = surveyPatches(mesh_, patches_, numberPatches());
  std::vector<glm::dvec3> around;  // For each vertex, the sum of its faces; only where there is doubt.
  for (std::size_t triangle = 0; triangle < patches_.size(); ++triangle) {
    const FacingPatch& patch = patches[patches_[triangle]];
    faults.reversed[triangle] = patch.isReversed();
    if (patch.isReversed() || patch.isHeightField()) continue;
    around.resize(onRim_.size(), glm::dvec3(0));
    for (const std::uint32_t vertex : verticesOf(mesh_, triangle))
      around[vertex] += areaVector(mesh_, triangle);
  }
  for (std::size_t vertex = 0; vertex < around.size(); ++vertex) {
    const double cosine = glm::dot(unitOrZero(around[vertex]), unitOrZero(mesh_.normals[vertex]));
    faults.inverted[vertex] = !onRim_[vertex] && cosine < kInvertedNormal;
  }
  return faults;
}

std::uint32_t FacingCheck::rootOf(std::uint32_t triangle) {
  while (patches_[triangle] != triangle) triangle = patches_[triangle] = patches_[patches_[triangle]];
  return triangle;
}

/// Replaces each link by the number of its patch, from 0, and returns how many there are.
std::size_t FacingCheck::numberPatches() {
  std::uint32_t count = 0;
  for (std::uint32_t triangle = 0; triangle < patches_.size(); ++triangle) {
    patches_[triangle] = patches_[triangle] == triangle ? count++ : patches_[patches_[triangle]];
  }
  return count;
}

}  // namespace meshkiln

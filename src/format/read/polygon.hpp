#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace meshkiln {

/// Appends two triangles fewer than `polygon` has corners, wound as it is. It may be concave; one that
/// crosses itself or has over 1024 corners becomes a fan.
void triangulatePolygon(std::span<const std::uint32_t> polygon, std::span<const glm::vec3> positions,
                        std::vector<std::uint32_t>& indices);

}  // namespace meshkiln

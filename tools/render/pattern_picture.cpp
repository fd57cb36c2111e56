#include "tools/render/pattern_picture.h"

#include <string>

#include "src/geometry/topology.h"
#include "tools/render/lettering.h"
#include "tools/render/raster.h"

namespace muslin::tools {
namespace {

constexpr int kMaxSide = 1400;
constexpr int kSamples = 2;  // along each side of a pixel
constexpr double kFontScale = 3 * kSamples;
const Vector3 kPaper{250, 249, 246};
const Vector3 kInk{40, 40, 48};
const std::array<Vector3, 6> kColours{
    {{150, 186, 226}, {238, 168, 150}, {160, 208, 164}, {240, 210, 140}, {198, 172, 222}, {146, 210, 210}}};

struct Island {
  Bounds box;
  Vector3 moment = Vector3::Zero();  ///< Of its area about the origin.
  double area = 0;
  Vector3 shift = Vector3::Zero();  ///< To its place in the picture.
};

std::vector<Island> measure_islands(const Mesh& mesh, const Partition& partition) {
  std::vector<Island> islands(partition.count);
  for (size_t t = 0; t < mesh.uv.size(); ++t) {
    Island& island = islands[partition.of_triangle[t]];
    island.area += area(mesh.uv[t]);
    for (const Vector3& corner : mesh.uv[t]) {
      island.box.extend(corner);
      island.moment += corner * (area(mesh.uv[t]) / 3);
    }
  }
  return islands;
}

/// Tallest first, in rows from the top. Returns the bounds of the sheet.
Bounds arrange(std::vector<Island>& islands) {
  double boxes = 0;
  double longest = 0;
  std::vector<Island*> order;
  for (Island& island : islands) {
    boxes += island.box.sizes().x() * island.box.sizes().y();
    longest = std::max(longest, island.box.sizes().norm());
    order.push_back(&island);
  }
  std::ranges::stable_sort(order, {}, [](const Island* island) { return -island->box.sizes().y(); });
  const double gap = 0.04 * longest;
  const double row_width = 1.6 * std::sqrt(boxes);
  Bounds sheet(Vector3{-gap, gap, 0});
  Vector3 cursor = Vector3::Zero();
  for (Island* island : order) {
    const Vector3 size = island->box.sizes();
    if (cursor.x() > 0 && cursor.x() + size.x() > row_width) cursor = {0, sheet.min().y(), 0};
    island->shift = cursor - Vector3{island->box.min().x(), island->box.max().y(), 0};
    cursor.x() += size.x() + gap;
    sheet.extend(Vector3{cursor.x(), cursor.y() - size.y() - gap, 0});
  }
  return sheet;
}

/// `owners` has the triangle at each sample, or a negative number.
Vector3 sample_colour(const std::vector<int>& owners, const Partition& partition, size_t at, size_t width) {
  const auto island = [&](size_t i) {
    return owners[i] < 0 ? -1 : static_cast<int>(partition.of_triangle[owners[i]]);
  };
  const size_t last = owners.size() - 1;
  for (const size_t step : {size_t{kSamples}, kSamples * width}) {
    if (island(std::min(at + step, last)) != island(at)) return kInk;
  }
  if (owners[at] < 0) return kPaper;
  const bool on_edge =
      owners[std::min(at + 1, last)] != owners[at] || owners[std::min(at + width, last)] != owners[at];
  return kColours[island(at) % kColours.size()] * (on_edge ? 0.8 : 1);
}

Image shrink(const Camera& camera, const std::vector<int>& owners, const std::vector<bool>& inked,
             const Partition& partition) {
  Image image{camera.width / kSamples, camera.height / kSamples, {}};
  for (int y = 0; y < camera.height; y += kSamples) {
    for (int x = 0; x < camera.width; x += kSamples) {
      Vector3 sum = Vector3::Zero();
      for (int k = 0; k < kSamples * kSamples; ++k) {
        const size_t at = camera.index(x + k % kSamples, y + k / kSamples);
        sum += inked[at] ? kInk : sample_colour(owners, partition, at, camera.width);
      }
      for (const double value : sum) image.rgb.push_back(static_cast<uint8_t>(value / (kSamples * kSamples)));
    }
  }
  return image;
}

}  // namespace

Image draw_pattern(const Mesh& mesh) {
  const Partition partition = find_islands(mesh);
  std::vector<Island> islands = measure_islands(mesh, partition);
  const Bounds sheet = arrange(islands);
  const double scale = kMaxSide / std::max(sheet.sizes().x(), sheet.sizes().y());
  const auto samples = [&](double length) {
    return kSamples * static_cast<int>(std::lround(length * scale));
  };
  const Camera camera{Basis(), sheet.center(), kSamples * scale, samples(sheet.sizes().x()),
                      samples(sheet.sizes().y())};

  Mesh flat;
  for (uint32_t t = 0; t < mesh.uv.size(); ++t) {
    for (const Vector3& corner : mesh.uv[t])
      flat.positions.emplace_back(corner + islands[partition.of_triangle[t]].shift);
    flat.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
  }
  std::vector<int> owners(camera.pixel_count(), -1);
  rasterise(camera, flat,
            [&](size_t at, size_t triangle, float /*nearness*/) { owners[at] = static_cast<int>(triangle); });

  Mesh labels;
  const double dot = kFontScale / camera.scale;
  for (size_t number = 0; number < islands.size(); ++number) {
    const Island& island = islands[number];
    if (island.area > 250 * dot * dot)
      add_label(labels, std::to_string(number), island.moment * (1 / island.area) + island.shift, dot);
  }
  std::vector<bool> inked(owners.size());
  rasterise(camera, labels, [&](size_t at, size_t /*triangle*/, float /*nearness*/) { inked[at] = true; });
  return shrink(camera, owners, inked, partition);
}

}  // namespace muslin::tools

#include "tools/render/picture.h"

#include "tools/render/look.h"
#include "tools/render/shading.h"
#include "tools/render/viewpoint.h"

namespace muslin::tools {

Image draw_picture(const Scene& scene, std::span<const float> positions, std::span<const Pose> poses,
                   std::span<const uint32_t> triangles) {
  constexpr int kSide = 1024;
  auto topology = std::make_shared<Topology>(*whole_topology(scene.cloths));
  topology->parents.resize(positions.size() / 3);
  for (size_t corner = 0; corner < triangles.size(); ++corner) {
    topology->parents[triangles[corner]] = topology->triangles[corner];
    topology->triangles[corner] = triangles[corner];
  }
  Frame frame;
  frame.positions.assign(positions.begin(), positions.end());
  frame.poses.assign(poses.begin(), poses.end());
  frame.topology = topology;

  const Stage stage(contents_of(scene));
  return render(frame_points(stage.subject(frame)).camera(kSide, kSide), arrange(stage, frame, {}));
}

}  // namespace muslin::tools

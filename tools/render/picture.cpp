#include "tools/render/picture.h"

#include "tools/render/look.h"
#include "tools/render/shading.h"
#include "tools/render/viewpoint.h"

namespace muslin::tools {

Image draw_picture(const muslin_contents& contents, const muslin_frame& frame) {
  constexpr int kSide = 1024;
  const Stage stage(contents);
  return render(frame_points(stage.subject(frame)).camera(kSide, kSide), arrange(stage, frame, {}));
}

}  // namespace muslin::tools

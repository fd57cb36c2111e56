#include "tools/view/async_renderer.h"

#include "tools/render/keys.h"
#include "tools/render/shading.h"

namespace muslin::tools {
namespace {

constexpr double kDraftSeconds = 0.03;
constexpr double kMinDraftScale = 0.5;
/// A draft that is larger than the window gets smooth edges from being shrunk.
constexpr double kMaxDraftScale = 2;
constexpr std::chrono::milliseconds kIdleDelay{250};

bool are_alike(const AsyncRenderer::Request& a, const AsyncRenderer::Request& b) {
  const Camera &p = a.camera, &q = b.camera;
  return a.frame == b.frame && a.look == b.look && p.width == q.width && p.height == q.height &&
         p.scale == q.scale &&
         (p.target - q.target).norm() + (p.axes.u - q.axes.u).norm() + (p.axes.w - q.axes.w).norm() == 0;
}

}  // namespace

bool AsyncRenderer::Job::collect() {
  if (!is_done.exchange(false)) return false;
  thread.join();
  return true;
}

void AsyncRenderer::begin(Job& job, const Request& request, bool is_draft) {
  const bool is_arranged = request.frame == draft_.request.frame && request.look == draft_.request.look;
  job.drawing = is_arranged ? draft_.drawing : nullptr;
  job.request = request;
  job.result = {request.look, {}, {}};
  Camera camera = request.camera;
  if (is_draft) {
    camera.width = static_cast<int>(std::ceil(camera.width * draft_scale_));
    camera.height = static_cast<int>(std::ceil(camera.height * draft_scale_));
    camera.scale *= draft_scale_;
  }
  job.thread = std::jthread([this, &job, camera, is_draft] {
    const auto seconds_since = [](Clock::time_point start) {
      return std::chrono::duration<double>(Clock::now() - start).count();
    };
    try {
      const Clock::time_point start = Clock::now();
      if (!job.drawing)
        job.drawing = std::make_shared<Drawing>(arrange(stage_, *job.request.frame, *job.request.look));
      job.arranging_seconds = seconds_since(start);
      job.result.picture = render(camera, *job.drawing, {is_draft, threads_, true});
      draw_scale(job.result.picture, *job.request.look);
      job.rendering_seconds = seconds_since(start) - job.arranging_seconds;
    } catch (const std::exception& error) {
      job.result.failure = error.what();
    }
    job.is_done = true;
    wake_();
  });
}

std::optional<AsyncRenderer::Result> AsyncRenderer::update(const Request& request) {
  std::optional<Result> result;
  if (draft_.collect()) {
    result = std::move(draft_.result);
    drafted_ = Clock::now();
    draft_seconds_ = draft_.arranging_seconds + draft_.rendering_seconds;
    // The scale changes in steps and with hysteresis, so that the picture does not shimmer.
    if (draft_.rendering_seconds > 1.5 * kDraftSeconds)
      draft_scale_ = std::max(draft_scale_ - 0.125, kMinDraftScale);
    if (draft_.rendering_seconds < 0.6 * kDraftSeconds)
      draft_scale_ = std::min(draft_scale_ + 0.125, kMaxDraftScale);
    if (!final_.thread.joinable()) final_.request = {};
  }
  if (final_.collect()) {
    if (are_alike(final_.request, request) && !draft_.thread.joinable()) {
      result = std::move(final_.result);
    } else {
      final_.request = {};
    }
  }
  if (draft_.thread.joinable()) return result;
  if (!are_alike(draft_.request, request)) {
    begin(draft_, request, true);
  } else if (draft_.drawing && !final_.thread.joinable() && !are_alike(final_.request, request) &&
             Clock::now() - drafted_ > kIdleDelay) {
    begin(final_, request, false);
  }
  return result;
}

}  // namespace muslin::tools

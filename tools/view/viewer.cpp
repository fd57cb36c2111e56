#include "tools/view/viewer.h"

#include <utility>

#include "tools/render/colours.h"
#include "tools/render/scales.h"
#include "tools/view/async_renderer.h"
#include "tools/view/pointer.h"

namespace muslin::tools {
namespace {

/// The longest that the readout and the signals wait [s].
constexpr double kRefreshSeconds = 0.25;
/// A live view starts further out, to leave the cloth room to move.
constexpr double kLiveZoom = 0.85;

Appearance appearance_of(const MontageDef& def) {
  const Finish& finish = def.look.finish;
  const Quilt quilt = finish.quilt.value_or(Quilt());
  return {static_cast<int>(def.styles.at(0)),
          def.look.texture != nullptr,
          finish.subdivisions,
          finish.quilt.has_value(),
          static_cast<float>(quilt.thickness),
          static_cast<int>(quilt.stitching)};
}

class Viewer {
 public:
  Viewer(Window& window, Player& player, const ViewerDef& def)
      : window_(window),
        player_(player),
        def_(def),
        view_(frame_points(player.points_to_frame(), def.picture.framing)),
        pointer_(player, view_),
        renderer_(player.stage(), def.picture.effort.threads, [&window] { window.wake(); }) {
    controls_.is_paused = def.is_paused;
    controls_.appearance = appearance_of(def.picture);
    readout_.styles.assign(kStyleNames.begin(), kStyleNames.end());
    readout_.stitchings.assign(kStitchingNames.begin(), kStitchingNames.end());
    for (const muslin_gripper_entry& gripper : grippers_of(player.stage().contents())) {
      std::array<uint8_t, 3> rgb{};
      to_srgb(gripper_colour(readout_.grippers.size()), rgb.data());
      readout_.grippers.push_back({printable(gripper.name), rgb});
    }
    player.start(controls_, readout_, [&window] { window.wake(); });
    if (readout_.frame_count == 0) view_.zoom(kLiveZoom);
  }

  ~Viewer() { player_.stop(); }
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  void run() {
    using Clock = std::chrono::steady_clock;
    Clock::time_point presented;
    for (Input input; !is_closed_ && !def_.should_stop();) {
      const double max_wait = input.is_busy ? 1.0 / 60 : kRefreshSeconds;
      input = window_.wait(std::min(max_wait, player_.max_wait(controls_)));
      const auto camera = [&] { return view_.camera(std::max(input.width, 1), std::max(input.height, 1)); };
      for (const InputEvent& event : input.events) {
        if (event.kind == InputEvent::Kind::kKey) {
          press(event.key);
        } else {
          pointer_.handle(event, camera(), controls_.is_paused ? nullptr : frame_.get());
        }
      }
      const bool has_new_picture = refresh(camera());
      if (has_new_picture || input.is_busy ||
          Clock::now() - presented > std::chrono::duration<double>(kRefreshSeconds)) {
        window_.present(controls_, readout_);
        presented = Clock::now();
      }
    }
  }

 private:
  void press(InputEvent::Key key) {
    using Key = InputEvent::Key;
    switch (key) {
      case Key::kRestart:
        pointer_.release();
        look_.reset();
        return player_.restart(controls_);
      case Key::kPause:
        controls_.is_paused = !controls_.is_paused;
        return;
      case Key::kStep:
      case Key::kStepBack:
        controls_.is_paused = true;
        return player_.step(controls_, key == Key::kStep ? 1 : -1);
      case Key::kFrame:
        if (frame_)
          view_ = frame_points(player_.stage().subject(*frame_), {view_.azimuth, view_.elevation, {}, 1});
        return;
      case Key::kQuit:
        is_closed_ = true;
    }
  }

  /// Returns whether the window got a new picture.
  bool refresh(const Camera& camera) {
    const FrameHandle earlier = std::exchange(frame_, player_.update(controls_, readout_));
    readout_.time = frame_->time;
    if (renderer_.draft_seconds() > 0)
      readout_.drawing_speed = concat("A picture takes ", rounded(1e3 * renderer_.draft_seconds(), 2), " ms");
    if (!look_ || controls_.appearance != appearance_ || frame_ != earlier) choose_look();
    const std::optional<AsyncRenderer::Result> result = renderer_.update({frame_, look_, camera});
    const bool has_picture = result && result->failure.empty();
    if (has_picture) window_.set_picture(result->picture);
    if (result && result->look == look_) {
      if (has_picture) {
        drawable_ = appearance_;
      } else {
        revert_appearance(result->failure);
      }
    }
    for (; warnings_told_ < readout_.warnings.size(); ++warnings_told_)
      def_.warn(readout_.warnings[warnings_told_]);
    return has_picture;
  }

  /// Goes back to the last appearance that could be drawn.
  void revert_appearance(const std::string& cause) {
    if (!drawable_) throw InputError(cause);
    if (std::ranges::count(readout_.warnings, cause) == 0) readout_.warnings.push_back(cause);
    controls_.appearance = *drawable_;
  }

  void choose_look() {
    const Appearance& wanted = controls_.appearance;
    const muslin_contents& contents = player_.stage().contents();
    const bool is_same = look_ && wanted == appearance_;
    Look look = def_.picture.look;
    look.style = static_cast<Style>(wanted.style);
    if (def_.picture.scale_top && look.style == def_.picture.styles[0]) {
      look.scale_top = *def_.picture.scale_top;
    } else if (has_scale(look.style)) {
      // The scale only grows, so that the colours do not keep changing their meaning.
      look.scale_top =
          std::max(choose_scale_top(look.style, quantity_at_vertices(look.style, contents, *frame_)),
                   is_same ? look_->scale_top : 0);
    }
    if (is_same && look.scale_top == look_->scale_top) return;

    if (!look.texture) look.texture = std::make_shared<Texture>(Texture::Weave::kCheck, kWeaveSize);
    if (!wanted.is_textured) look.texture.reset();
    const double spacing = look.finish.quilt.value_or(Quilt()).spacing;
    look.finish = {wanted.subdivisions, {}};
    if (wanted.is_quilted)
      look.finish.quilt = {wanted.quilt_thickness, static_cast<Quilt::Stitching>(wanted.stitching), spacing};
    look_ = std::make_shared<Look>(std::move(look));
    appearance_ = wanted;
  }

  Window& window_;
  Player& player_;
  const ViewerDef& def_;
  Viewpoint view_;
  Pointer pointer_;
  AsyncRenderer renderer_;
  Controls controls_;
  Readout readout_;
  FrameHandle frame_;
  std::shared_ptr<const Look> look_;
  Appearance appearance_;  ///< What that look was made from.
  std::optional<Appearance> drawable_;
  size_t warnings_told_ = 0;
  bool is_closed_ = false;
};

}  // namespace

void run_viewer(Window& window, Player& player, const ViewerDef& def) { Viewer(window, player, def).run(); }

}  // namespace muslin::tools

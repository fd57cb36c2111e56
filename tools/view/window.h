// The viewer's window. It is a module of its own, loaded on demand, so that the command needs no GLFW, X11 or
// OpenGL for anything else. It shows pictures and controls, and knows nothing of cloth.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "tools/common/image.h"

namespace muslin::tools {

/// What can be changed in a running world.
struct Tuning {
  std::array<float, 3> wind{};  ///< [m/s]
  float gusts = 0;              ///< Their strength, as a fraction of the wind.
  int solver = 0;
  int fabric = 0;     ///< 0 is the scene's own, and the presets follow.
  float stretch = 1;  ///< Times that fabric's stiffness.
  float bend = 1;
  float tear_strain = 0;

  bool operator==(const Tuning&) const = default;
};

/// What can be changed in the picture.
struct Appearance {
  int style = 0;
  bool is_textured = true;
  int subdivisions = 0;
  bool is_quilted = false;
  float quilt_thickness = 0;  ///< [m]
  int stitching = 0;

  bool operator==(const Appearance&) const = default;
};

/// What the panel edits. Each choice is an index into a list of the Readout's.
struct Controls {
  bool is_paused = false;
  int frame = 0;  ///< Of a recording.
  Tuning tuning;
  Appearance appearance;
};

/// What the panel only shows.
struct Readout {
  struct Swatch {
    std::string name;
    std::array<uint8_t, 3> rgb;
  };

  int frame_count = 0;  ///< 0 for a live world.
  double time = 0;      ///< [s]
  std::string speed, drawing_speed;
  std::vector<std::string> warnings;
  std::vector<std::string> solvers, fabrics, styles, stitchings;
  std::vector<Swatch> grippers;
};

struct InputEvent {
  enum class Kind { kPress, kPressToPan, kMove, kRelease, kScroll, kKey };
  /// The panel's buttons count as their keys.
  enum class Key { kRestart, kPause, kStep, kStepBack, kFrame, kQuit };

  Kind kind;
  double x = 0, y = 0;  ///< In the picture's pixels. For kScroll, `y` is notches away from the user.
  Key key = Key::kQuit;
};

struct Input {
  std::vector<InputEvent> events;
  int width = 0, height = 0;  ///< Of the room for the picture.
  bool is_busy = false;       ///< The user has just done something, so the panel should keep up.
};

class Window {
 public:
  virtual ~Window() = default;

  /// Returns on input, on `wake`, or after that time at the latest.
  virtual Input wait(double seconds) = 0;
  /// Any thread may call this one.
  virtual void wake() = 0;
  /// It is stretched to fill its room.
  virtual void set_picture(const Image& picture) = 0;
  virtual void present(Controls& controls, const Readout& readout) = 0;
};

/// The module's one export. The caller owns the window. Without one, `cause` says why.
extern "C" __attribute__((visibility("default"))) Window* muslin_open_window(const char* title, int width,
                                                                             int height, std::string& cause);

/// Loads the module and calls that. Throws InputError, with a remedy, if there can be no window.
std::unique_ptr<Window> open_window(const std::string& title, int width, int height);

}  // namespace muslin::tools

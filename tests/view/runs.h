// Run folders for the tests of drawing and export.
#pragma once

#include "src/io/run/run_folder.h"
#include "src/support/process.h"
#include "tests/tools/command.h"
#include "tests/tools/play.h"
#include "tools/common/image.h"

namespace muslin::tools {

/// The pixels of a picture that pass a test on their red, green and blue.
struct Blob {
  double count = 0;
  Vector3 middle = Vector3::Zero();

  template <class Test>
  Blob(const Image& image, const Test& test) {
    const uint8_t* rgb = image.rgb.data();
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x, rgb += 3) {
        if (!test(rgb[0], rgb[1], rgb[2])) continue;
        middle += Vector3{x + 0.5, y + 0.5, 0};
        ++count;
      }
    }
    if (count > 0) middle = middle * (1 / count);
  }
};

inline bool is_blue(int red, int /*green*/, int blue) { return blue > red + 20; }

inline bool has_program(const char* name) {
  return run_process({"sh", "-c", "command -v \"$0\"", name})->status == 0;
}

class Runs : public Command {
 protected:
  Scene load(const std::string& text) { return load_scene(write("scene.json", text)); }

  void record(const std::string& name, const Scene& scene, const std::vector<Frame>& frames) {
    RunFolder folder(path(name), scene);
    for (const Frame& frame : frames) folder.append(frame);
    folder.write_report({});
  }

  /// Simulates, and spares the run's picture.
  std::vector<Frame> record(const std::string& name, const std::string& scene) {
    const Play play(load(scene));
    record(name, play.scene, play.frames);
    return play.frames;
  }

  void expect_done(const Arguments& arguments) {
    const Outcome outcome = invoke(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  void expect_refused(const Arguments& arguments, const std::vector<std::string>& phrases) {
    const Outcome outcome = invoke(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_TRUE(mentions(outcome.err, phrases));
  }

  [[nodiscard]] Image read_image(const std::string& name) const {
    Image image;
    int channels = 0;
    uint8_t* pixels = stbi_load(path(name).c_str(), &image.width, &image.height, &channels, 3);
    if (pixels == nullptr) throw std::runtime_error("no image " + name);
    image.rgb.assign(pixels, pixels + size_t{3} * image.width * image.height);
    stbi_image_free(pixels);
    return image;
  }
};

}  // namespace muslin::tools

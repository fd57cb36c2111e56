#include "tools/view/window.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include "src/support/diagnostics.h"

namespace muslin::tools {
namespace {

constexpr const char* kModuleName = "muslin-window.so";
constexpr const char* kWithoutWindow =
    " With no window, muslin run simulates a scene and muslin render draws pictures and videos of it.";

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != 0;
}

/// The module stays loaded, as graphics drivers expect.
void* load_window_module() {
  std::error_code ignored;
  const std::filesystem::path beside =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / kModuleName;
  // An installed command has the module's folder on its library path.
  void* module = dlopen(std::filesystem::exists(beside, ignored) ? beside.c_str() : kModuleName, RTLD_NOW);
  if (module != nullptr) return module;
  const std::string cause = dlerror();
  if (cause.starts_with(kModuleName)) {
    throw InputError(
        "this Muslin was built without its viewer. Install GLFW and Dear ImGui, as with sudo apt-get "
        "install libglfw3-dev libimgui-dev, and build it again.",
        kWithoutWindow);
  }
  throw InputError("the viewer cannot be loaded: ", cause,
                   ". It needs GLFW and OpenGL: sudo apt-get install libglfw3 libgl1.", kWithoutWindow);
}

}  // namespace

std::unique_ptr<Window> open_window(const std::string& title, int width, int height) {
  if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
    throw InputError(
        "there is no display: DISPLAY is not set. Start muslin view on a desktop, or log in with ssh -X.",
        kWithoutWindow);
  }
  const auto open =
      reinterpret_cast<decltype(&muslin_open_window)>(dlsym(load_window_module(), "muslin_open_window"));
  std::string cause = concat(kModuleName, " is not Muslin's");
  std::unique_ptr<Window> window(open != nullptr ? open(title.c_str(), width, height, cause) : nullptr);
  if (window) return window;
  throw InputError(
      "no window can be opened: ", cause,
      ". Check that DISPLAY names a display with OpenGL 3, which libgl1 and libgl1-mesa-dri provide.",
      kWithoutWindow);
}

}  // namespace muslin::tools

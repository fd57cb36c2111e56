#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <utility>

#include "tools/view/window/panel.h"

namespace muslin::tools {
namespace {

constexpr float kPanelWidth = 270;
/// Dear ImGui needs a few frames to answer input [s].
constexpr double kBusySeconds = 0.3;

template <class Function>
Function gl_function(const char* name) {
  return reinterpret_cast<Function>(glfwGetProcAddress(name));
}

class GlfwWindow : public Window {
 public:
  /// Takes the window over.
  explicit GlfwWindow(GLFWwindow* window) : window_(window) {
    glfwSetWindowUserPointer(window, this);
    // Dear ImGui passes events on to the callbacks that are there before its own.
    glfwSetCursorPosCallback(window, [](GLFWwindow* w, double x, double y) { of(w).on_move(x, y); });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int modifiers) {
      of(w).on_button(button, action, modifiers);
    });
    glfwSetScrollCallback(window, [](GLFWwindow* w, double /*x*/, double y) { of(w).on_scroll(y); });
    glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int /*code*/, int action, int /*modifiers*/) {
      of(w).on_key(key, action);
    });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { of(w).stay_busy(); });

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::StyleColorsLight();
    float scale = 1;
    glfwGetWindowContentScale(window, &scale, nullptr);
    scale = std::max(scale, 1.0F);
    ImGui::GetIO().FontGlobalScale = scale;
    ImGui::GetStyle().ScaleAllSizes(scale);
    panel_width_ = kPanelWidth * scale;
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 130");

    gl_function<PFNGLGENTEXTURESPROC>("glGenTextures")(1, &texture_);
    GlfwWindow::set_picture({1, 1, {241, 240, 237}});
    const auto set_parameter = gl_function<PFNGLTEXPARAMETERIPROC>("glTexParameteri");
    set_parameter(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum side : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      set_parameter(GL_TEXTURE_2D, side, GL_CLAMP_TO_EDGE);
  }

  ~GlfwWindow() override {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
  }

  Input wait(double seconds) override {
    events_.empty() ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    if (glfwWindowShouldClose(window_) != 0) press(InputEvent::Key::kQuit);
    Input input{std::exchange(events_, {}), 0, 0, glfwGetTime() < busy_until_};
    glfwGetWindowSize(window_, &input.width, &input.height);
    input.width -= static_cast<int>(panel_width_);
    return input;
  }

  void wake() override { glfwPostEmptyEvent(); }

  void set_picture(const Image& picture) override {
    gl_function<PFNGLBINDTEXTUREPROC>("glBindTexture")(GL_TEXTURE_2D, texture_);
    gl_function<PFNGLPIXELSTOREIPROC>("glPixelStorei")(GL_UNPACK_ALIGNMENT, 1);
    gl_function<PFNGLTEXIMAGE2DPROC>("glTexImage2D")(GL_TEXTURE_2D, 0, GL_RGB8, picture.width, picture.height,
                                                     0, GL_RGB, GL_UNSIGNED_BYTE, picture.rgb.data());
  }

  void present(Controls& controls, const Readout& readout) override {
    if (style_key_ >= 0 && style_key_ < std::ssize(readout.styles)) controls.appearance.style = style_key_;
    style_key_ = -1;
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::GetBackgroundDrawList()->AddImage((ImTextureID)(uintptr_t)texture_, {panel_width_, 0}, size);
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({panel_width_, size.y});
    ImGui::Begin("Muslin", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    lay_out_panel(controls, readout, events_);
    ImGui::End();
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
  }

 private:
  using Kind = InputEvent::Kind;

  static GlfwWindow& of(GLFWwindow* window) {
    return *static_cast<GlfwWindow*>(glfwGetWindowUserPointer(window));
  }

  void stay_busy() { busy_until_ = glfwGetTime() + kBusySeconds; }
  void press(InputEvent::Key key) { events_.push_back({Kind::kKey, 0, 0, key}); }

  [[nodiscard]] bool is_over_picture() const {
    return x_ >= 0 && !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  }

  void on_move(double x, double y) {
    stay_busy();
    x_ = x - panel_width_;
    y_ = y;
    events_.push_back({Kind::kMove, x_, y_});
  }

  void on_button(int button, int action, int modifiers) {
    stay_busy();
    const bool pans = button != GLFW_MOUSE_BUTTON_LEFT || (modifiers & GLFW_MOD_SHIFT) != 0;
    if (action == GLFW_RELEASE) {
      events_.push_back({Kind::kRelease, x_, y_});
    } else if (is_over_picture()) {
      events_.push_back({pans ? Kind::kPressToPan : Kind::kPress, x_, y_});
    }
  }

  void on_scroll(double notches) {
    stay_busy();
    if (is_over_picture()) events_.push_back({Kind::kScroll, 0, notches});
  }

  void on_key(int key, int action) {
    using Key = InputEvent::Key;
    stay_busy();
    if (action == GLFW_RELEASE || ImGui::GetIO().WantTextInput) return;
    if (key == GLFW_KEY_RIGHT) press(Key::kStep);
    if (key == GLFW_KEY_LEFT) press(Key::kStepBack);
    if (action == GLFW_REPEAT) return;
    // GLFW names a key by its place on a US keyboard, and these go by their letter.
    const char* letter = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, 0);
    if (letter != nullptr && *letter >= 'a' && *letter <= 'z') key = GLFW_KEY_A + (*letter - 'a');
    if (key == GLFW_KEY_R || key == GLFW_KEY_SPACE) press(Key::kRestart);
    if (key == GLFW_KEY_P) press(Key::kPause);
    if (key == GLFW_KEY_F) press(Key::kFrame);
    if (key == GLFW_KEY_ESCAPE) press(Key::kQuit);
    if (key >= GLFW_KEY_1 && key <= GLFW_KEY_9) style_key_ = key - GLFW_KEY_1;
  }

  GLFWwindow* window_;
  GLuint texture_ = 0;
  float panel_width_ = 0;
  std::vector<InputEvent> events_;
  double x_ = 0, y_ = 0;
  double busy_until_ = kBusySeconds;
  int style_key_ = -1;
};

}  // namespace

Window* muslin_open_window(const char* title, int width, int height, std::string& cause) {
  GLFWwindow* window = nullptr;
  if (glfwInit() != 0) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window = glfwCreateWindow(width + static_cast<int>(kPanelWidth), height, title, nullptr, nullptr);
  }
  if (window == nullptr) {
    const char* description = nullptr;
    glfwGetError(&description);
    cause = description != nullptr ? description : "GLFW gives no reason";
    glfwTerminate();
    return nullptr;
  }
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  return new GlfwWindow(window);
}

}  // namespace muslin::tools

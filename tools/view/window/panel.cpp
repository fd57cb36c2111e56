#include "tools/view/window/panel.h"

#include <imgui.h>

#include "tools/surfaces/finish.h"

namespace muslin::tools {
namespace {

constexpr ImGuiSliderFlags kRatio = ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp;
constexpr size_t kMaxWarningsShown = 20;

bool open_section(const char* title) {
  ImGui::Spacing();
  return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

void choose(const char* label, int& index, const std::vector<std::string>& names) {
  std::vector<const char*> items;
  for (const std::string& name : names) items.push_back(name.c_str());
  ImGui::Combo(label, &index, items.data(), static_cast<int>(items.size()), 16);
}

void lay_out_time(Controls& controls, const Readout& readout, std::vector<InputEvent>& events) {
  using Key = InputEvent::Key;
  const auto button = [&](const char* label, Key key) {
    if (ImGui::Button(label, {5.4F * ImGui::GetFontSize(), 0}))
      events.push_back({InputEvent::Kind::kKey, 0, 0, key});
  };
  button(controls.is_paused ? "Play###pause" : "Pause###pause", Key::kPause);
  ImGui::SameLine();
  button("Step", Key::kStep);
  ImGui::SameLine();
  button("Restart", Key::kRestart);
  if (readout.frame_count > 0) {
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderInt("##time", &controls.frame, 0, readout.frame_count - 1, "frame %d",
                     ImGuiSliderFlags_AlwaysClamp);
    if (ImGui::IsItemActive()) controls.is_paused = true;
  }
  ImGui::Text("Time %.2f s", readout.time);
  for (const std::string* text : {&readout.speed, &readout.drawing_speed}) {
    if (!text->empty()) ImGui::TextUnformatted(text->c_str());
  }
}

void lay_out_tuning(Tuning& tuning, const Readout& readout) {
  ImGui::SliderFloat3("Wind m/s", tuning.wind.data(), -15, 15, "%.1f");
  ImGui::SliderFloat("Gusts", &tuning.gusts, 0, 1, "%.2f x the wind");
  choose("Solver", tuning.solver, readout.solvers);
  choose("Fabric", tuning.fabric, readout.fabrics);
  ImGui::SliderFloat("Tension", &tuning.stretch, 0.1F, 10, "%.2f x as stiff", kRatio);
  ImGui::SliderFloat("Bending", &tuning.bend, 0.01F, 100, "%.2f x as stiff", kRatio);
  ImGui::SliderFloat("Tears at", &tuning.tear_strain, 0, 1, tuning.tear_strain > 0 ? "%.2f strain" : "never");
}

void lay_out_appearance(Appearance& appearance, const Readout& readout) {
  choose("Style", appearance.style, readout.styles);
  ImGui::SliderInt("Subdivide", &appearance.subdivisions, 0, kMaxSubdivisions, "%d",
                   ImGuiSliderFlags_AlwaysClamp);
  ImGui::Checkbox("Texture", &appearance.is_textured);
  ImGui::SameLine();
  ImGui::Checkbox("Quilt", &appearance.is_quilted);
  if (appearance.is_quilted) {
    ImGui::SliderFloat("Thickness", &appearance.quilt_thickness, 0.01F, 0.1F, "%.3f m", kRatio);
    choose("Stitches", appearance.stitching, readout.stitchings);
  }
  for (const auto& [name, rgb] : readout.grippers) {
    const float size = ImGui::GetFontSize();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + size / 2, corner.y + size / 2}, size / 3,
                                                IM_COL32(rgb[0], rgb[1], rgb[2], 255));
    ImGui::TextWrapped("   held by %s", name.c_str());
  }
}

void lay_out_help(bool is_live) {
  if (is_live) ImGui::TextUnformatted("Drag cloth   pull it");
  ImGui::TextUnformatted(
      "Drag         orbit\n"
      "Right drag   pan\n"
      "Wheel        zoom\n"
      "F            frame the cloth\n"
      "R or Space   restart\n"
      "P            pause\n"
      "1 to 5       style\n"
      "Esc          close");
  ImGui::TextUnformatted(is_live ? "Right arrow  step" : "Arrows       step");
}

}  // namespace

void lay_out_panel(Controls& controls, const Readout& readout, std::vector<InputEvent>& events) {
  const bool is_live = readout.frame_count == 0;
  ImGui::PushItemWidth(-6 * ImGui::GetFontSize());
  lay_out_time(controls, readout, events);
  if (is_live && open_section("World")) lay_out_tuning(controls.tuning, readout);
  if (open_section("Picture")) lay_out_appearance(controls.appearance, readout);
  const size_t count = readout.warnings.size();
  if (count > 0 && open_section(("Warnings: " + std::to_string(count) + "###warnings").c_str())) {
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(170, 60, 0, 255));
    for (size_t age = 0; age < std::min(count, kMaxWarningsShown); ++age)
      ImGui::TextWrapped("%s", readout.warnings[count - 1 - age].c_str());
    ImGui::PopStyleColor();
  }
  if (open_section("Mouse and keys")) lay_out_help(is_live);
  ImGui::PopItemWidth();
}

}  // namespace muslin::tools

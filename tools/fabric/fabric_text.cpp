#include "tools/fabric/fabric_text.h"

#include <iomanip>

#include "tools/common/library.h"

namespace muslin::tools {

std::string fabric_json(const muslin_fabric& fabric) {
  std::ostringstream json;
  json << std::setprecision(4) << "{\n  \"density\": " << fabric.density;
  const auto key = [&](const char* name) -> std::ostream& { return json << ",\n  \"" << name << "\": "; };
  key("thickness") << fabric.thickness;
  key("stretch") << '[' << fabric.stretch_warp << ", " << fabric.stretch_weft << ']';
  if (fabric.shear != MUSLIN_DERIVED) key("shear") << fabric.shear;
  key("poisson") << fabric.poisson;
  key("bend") << '[' << fabric.bend_warp << ", " << fabric.bend_weft;
  if (fabric.bend_bias != MUSLIN_DERIVED) json << ", " << fabric.bend_bias;
  json << ']';
  key("damping") << fabric.damping;
  key("friction") << fabric.friction;
  if (fabric.strain_limit != 0) key("strain_limit") << fabric.strain_limit;
  json << "\n}\n";
  return std::move(json).str();
}

std::string preset_table() {
  std::ostringstream table;
  const auto row = [&](const char* name, const auto& weight, const char* source) {
    table << std::left << std::setw(16) << name << std::right << std::setw(4) << weight << "  " << source
          << '\n';
  };
  row("Preset", "g/m2", "Source");
  for (uint32_t index = 0; index < muslin_fabric_preset_count(); ++index) {
    const char* name = nullptr;
    const char* source = nullptr;
    check(muslin_fabric_get_preset(index, &name, &source));
    muslin_fabric fabric = defaults(muslin_fabric_init);
    check(muslin_fabric_set_preset(&fabric, name));
    row(name, 1e3 * fabric.density, source);
  }
  return std::move(table).str();
}

}  // namespace muslin::tools

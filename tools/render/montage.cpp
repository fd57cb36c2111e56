#include "tools/render/montage.h"

#include "tools/render/keys.h"
#include "tools/render/scales.h"
#include "tools/render/shading.h"

namespace muslin::tools {
namespace {

void paste(const Image& panel, int column, int row, Image& page) {
  const size_t line = size_t{3} * panel.width;
  for (size_t y = 0; y < static_cast<size_t>(panel.height); ++y) {
    const size_t page_row = y + static_cast<size_t>(row) * panel.height;
    std::copy_n(&panel.rgb[y * line], line, &page.rgb[3 * page_row * page.width + column * line]);
  }
}

}  // namespace

std::vector<double> spread_sample(std::span<const double> times) {
  constexpr size_t kMaxSamples = 48;
  if (times.size() <= kMaxSamples) return {times.begin(), times.end()};
  std::vector<double> sample;
  for (size_t k = 0; k < kMaxSamples; ++k)
    sample.push_back(times[k * (times.size() - 1) / (kMaxSamples - 1)]);
  return sample;
}

Montage::Montage(std::span<const OpenRun> runs, MontageDef def, std::span<const double> times)
    : runs_(runs), def_(std::move(def)) {
  std::vector<Vector3> points;
  std::vector<std::vector<double>> values(def_.styles.size());
  for (const OpenRun& run : runs) {
    for (const double time : spread_sample(times)) {
      const FrameHandle frame = run.at(time);
      for (const Vector3& point : run.stage.subject(*frame)) points.push_back(point);
      for (size_t s = 0; s < values.size(); ++s) {
        for (const double value : quantity_at_vertices(def_.styles[s], run.stage.contents(), *frame))
          values[s].push_back(value);
      }
    }
  }
  Viewpoint view = frame_points(points, def_.framing);
  const double padding = def_.look.finish.quilt ? def_.look.finish.quilt->thickness / def_.framing.zoom : 0;
  view.width += padding;
  view.height += padding;
  camera_ = view.camera(def_.width, def_.height);
  for (size_t s = 0; s < values.size(); ++s) {
    Look& look = looks_.emplace_back(def_.look);
    look.style = def_.styles[s];
    look.scale_top = def_.scale_top ? *def_.scale_top : choose_scale_top(look.style, std::move(values[s]));
  }
}

std::pair<int, int> Montage::grid(size_t moments) const {
  const size_t across = moments > 1 ? moments : looks_.size() > 1 ? looks_.size() : runs_.size();
  return {static_cast<int>(across), static_cast<int>(moments * looks_.size() * runs_.size() / across)};
}

Image Montage::draw(std::span<const double> moments) const {
  const auto [columns, rows] = grid(moments.size());
  Image page{columns * def_.width, rows * def_.height, {}};
  page.rgb.resize(size_t{3} * page.width * page.height);
  for (int index = 0; index < columns * rows; ++index) {
    const OpenRun& run = runs_[index / moments.size() / looks_.size()];
    const FrameHandle frame = run.at(moments[index % moments.size()]);
    const Look& look = looks_[index / moments.size() % looks_.size()];
    Image panel = render(camera_, arrange(run.stage, *frame, look), def_.effort);
    if (def_.has_labels) {
      const std::string name = run.recording.folder().string(), time = concat(frame->time, " s");
      std::vector<std::string_view> words;
      if (runs_.size() > 1) words.emplace_back(name);
      if (looks_.size() > 1) words.push_back(kStyleNames.at(static_cast<size_t>(look.style)));
      if (moments.size() > 1) words.emplace_back(time);
      write_caption(panel, join(words));
      draw_scale(panel, look);
    }
    paste(panel, index % columns, index / columns, page);
  }
  return page;
}

}  // namespace muslin::tools

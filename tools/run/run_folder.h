#pragma once

#include <filesystem>
#include <optional>

#include "tools/common/image.h"
#include "tools/formats/npy.h"
#include "tools/run/frame.h"
#include "tools/run/report.h"

namespace muslin::tools {

/// The files of a run, written as it goes. Failures throw std::system_error and leave earlier frames
/// readable.
class RunFolder {
 public:
  static constexpr const char* kReportName = "report.json";
  static constexpr const char* kPictureName = "picture.png";
  static constexpr const char* kHeldName = "held.npy";
  /// What `muslin measure` adds.
  static constexpr const char* kSummaryName = "measurements.json";
  static constexpr const char* kSeriesName = "measurements.csv";
  static constexpr const char* kPlotsName = "measurements.svg";

  /// Makes the folder if need be, and replaces any run in it. The scene must outlive this object.
  RunFolder(const std::filesystem::path& path, const Scene& scene);

  void append(const Frame& frame);
  void write_report(const Report& report) const;
  void write_picture(const Image& image) const;

 private:
  const Scene& scene_;
  std::filesystem::path path_;
  NpyWriter<double> times_;
  NpyWriter<float> positions_;
  NpyWriter<double> poses_;
  NpyWriter<double> wrenches_;
  NpyWriter<double> shape_wrenches_;
  std::optional<NpyWriter<int32_t>> held_;
};

}  // namespace muslin::tools

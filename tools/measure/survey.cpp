#include "tools/measure/survey.h"

#include <functional>

#include "tools/formats/json_file.h"
#include "tools/measure/recording.h"
#include "tools/run/run_folder.h"

namespace muslin::tools {
namespace {

/// A body is still if, from one frame to the next, its origin and its unit axes move less than this [m].
constexpr double kStill = 1e-6;

bool moved(const Pose& a, const Pose& b) {
  return std::ranges::any_of(
      std::array<Vector3, 3>{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}},
      [&](const Vector3& p) { return (a.to_world(p) - b.to_world(p)).norm() > kStill; });
}

std::optional<Interval> find_motion(const Recording& recording) {
  const std::vector<double>& times = recording.times();
  std::optional<Interval> motion;
  std::vector<Pose> before = recording.poses(0);
  for (size_t frame = 1; frame < times.size(); ++frame) {
    std::vector<Pose> now = recording.poses(frame);
    if (!std::ranges::equal(before, now, std::not_fn(moved)))
      motion = Interval{motion ? motion->from : times[frame - 1], times[frame]};
    before = std::move(now);
  }
  return motion;
}

void warn_if_unfinished(Survey& survey) {
  const std::filesystem::path report = survey.folder / RunFolder::kReportName;
  if (!std::filesystem::exists(report)) return;
  const std::string status = JsonField::read_file(report).at("status").text();
  if (status == "finished") return;
  survey.warnings.push_back(concat(survey.folder.string(), ": the run's status is ", quote(status),
                                   "; these are its frames up to ", survey.times.back(), " s"));
}

void warn_if_torn(const Recording& recording, Survey& survey) {
  const std::optional<size_t> frame = recording.tears().first_frame();
  if (!frame) return;
  survey.warnings.push_back(
      concat(survey.folder.string(), ": cloth is torn from ", survey.times[*frame],
             " s on. Footprint, height, stretch, crossings, gaps to shapes and held vertices follow the torn "
             "mesh; what is "
             "inside, openings, hem, cuffs and folds leave the tears out, as if they were sewn up"));
}

/// All the cloths as one.
RecordedCloth joined(const std::vector<RecordedCloth>& cloths) {
  RecordedCloth all;
  for (const RecordedCloth& cloth : cloths) {
    const auto first = static_cast<uint32_t>(cloth.first_vertex);
    all.mesh.positions.insert(all.mesh.positions.end(), cloth.mesh.positions.begin(),
                              cloth.mesh.positions.end());
    for (const uint32_t vertex : cloth.mesh.triangles) all.mesh.triangles.push_back(first + vertex);
    for (const uint32_t vertex : cloth.stitches) all.stitches.push_back(first + vertex);
  }
  return all;
}

/// Measures every cloth of a frame.
class SceneMeter {
 public:
  explicit SceneMeter(const Recording& recording) : place_(recording.folder().string()) {
    const RunContents& contents = recording.contents();
    const Frame first = recording.frame(0);
    for (size_t c = 0; c < contents.cloths.size(); ++c) meters_.emplace_back(contents, c, first, place_);
    if (contents.cloths.size() == 1) return;
    joined_ = joined(contents.cloths);
    all_cloths_.emplace(joined_.def(), place_);
  }

  [[nodiscard]] const ClothMeter& of_cloth(size_t index) const { return meters_[index]; }

  std::vector<Snapshot> measure(const Frame& frame) {
    std::vector<Snapshot> snapshots;
    for (ClothMeter& meter : meters_) snapshots.push_back(meter.measure(frame));
    if (!all_cloths_) return snapshots;
    const Gauge* torn = all_torn_.follow(frame, place_);
    if (torn == nullptr) all_cloths_->set_positions(frame.positions, place_);
    size_t between = (torn != nullptr ? *torn : *all_cloths_).crossings().size();
    for (const Snapshot& snapshot : snapshots) between -= snapshot.self_crossings;
    for (Snapshot& snapshot : snapshots)
      snapshot.readings.push_back({{&kCrossings, kBetweenCloths}, static_cast<double>(between)});
    return snapshots;
  }

 private:
  std::string place_;
  std::vector<ClothMeter> meters_;
  RecordedCloth joined_;
  std::optional<Gauge> all_cloths_;
  TornGauge all_torn_{joined_};
};

/// Where a hem or a cuff is in each frame.
using Track = std::vector<Vector3>;

/// The part of a track that lies in the interval.
std::span<const Vector3> during(const Track& track, const std::vector<double>& times,
                                const Interval& interval) {
  const auto first = std::ranges::lower_bound(times, interval.from - Recording::kSameTime);
  const auto last = std::upper_bound(first, times.end(), interval.until + Recording::kSameTime);
  return {track.begin() + (first - times.begin()), track.begin() + (last - times.begin())};
}

void add_figures(const Survey& survey, const std::vector<Track>& tracks, const Basis& axes, double pause,
                 ClothSurvey& cloth) {
  const std::vector<double>& footprint = find_topic(cloth.series, kFootprint.key)->values;
  if (footprint.front() > 0)
    cloth.figures.push_back({{&kFootprintShare, ""}, footprint.back() / footprint.front()});
  if (!survey.motion) return;
  for (size_t i = 0; i < tracks.size(); ++i) {
    const std::string& name = cloth.start.extremities[i].name;
    const std::span<const Vector3> moving = during(tracks[i], survey.times, *survey.motion);
    double travel = 0;
    for (const Vector3& point : moving) travel = std::max(travel, (point - moving.front()).norm());
    if (moving.size() > 1) cloth.figures.push_back({{&kTravel, name}, travel});

    const std::span<const Vector3> after =
        during(tracks[i], survey.times, {survey.motion->until + pause, kInfinity});
    if (name != Anatomy::kHem || after.size() < 2) continue;
    Bounds box;
    for (const Vector3& point : after) box.extend(axes.to_local(point));
    cloth.figures.push_back(
        {{&kRangeAtRest, name}, std::max({box.sizes().x(), box.sizes().y(), box.sizes().z()})});
  }
}

/// Keeps the measures in the order in which they first come.
template <class Item>
void gather_by_measure(std::vector<Item>& list) {
  for (auto next = list.begin(); next != list.end();) {
    const Measure* measure = next->topic.measure;
    next = std::stable_partition(next, list.end(),
                                 [&](const Item& item) { return item.topic.measure == measure; });
  }
}

}  // namespace

Survey survey_run(const std::filesystem::path& folder, const SurveyOptions& options) {
  const Recording recording(folder);
  Survey survey{folder, recording.times(), options.moments, options.motion, {}, {}};
  if (survey.moments.empty()) survey.moments = {survey.times.back()};
  if (options.motion) {
    for (const double time : {options.motion->from, options.motion->until}) recording.require_time(time);
  } else {
    survey.motion = find_motion(recording);
  }
  warn_if_unfinished(survey);
  warn_if_torn(recording, survey);

  SceneMeter meter(recording);
  for (Snapshot& start : meter.measure(recording.frame(0))) {
    const size_t c = survey.cloths.size();
    ClothSurvey& cloth = survey.cloths.emplace_back();
    cloth.name = recording.contents().cloths[c].name;
    cloth.has_hem = meter.of_cloth(c).has_hem();
    for (const Reading& reading : start.readings) cloth.series.push_back({reading.topic, {}, {}});
    cloth.start = std::move(start);
  }
  const auto record = [&](const Frame& frame, std::vector<double> Series::*column) {
    std::vector<Snapshot> snapshots = meter.measure(frame);
    for (size_t c = 0; c < snapshots.size(); ++c) {
      for (size_t i = 0; i < snapshots[c].readings.size(); ++i)
        (survey.cloths[c].series[i].*column).push_back(snapshots[c].readings[i].value);
    }
    return snapshots;
  };
  for (const double time : survey.moments) {
    std::vector<Snapshot> snapshots = record(recording.at(time), &Series::at_moments);
    for (size_t c = 0; c < snapshots.size(); ++c) survey.cloths[c].moments.push_back(std::move(snapshots[c]));
  }
  std::vector<std::vector<Track>> tracks;
  for (const ClothSurvey& cloth : survey.cloths) tracks.emplace_back(cloth.start.extremities.size());
  for (size_t frame = 0; frame < survey.times.size(); ++frame) {
    const std::vector<Snapshot> snapshots = record(recording.frame(frame), &Series::values);
    for (size_t c = 0; c < snapshots.size(); ++c) {
      for (size_t i = 0; i < tracks[c].size(); ++i)
        tracks[c][i].push_back(snapshots[c].extremities[i].position);
    }
  }
  for (size_t c = 0; c < survey.cloths.size(); ++c) {
    add_figures(survey, tracks[c], meter.of_cloth(c).starting_axes(), options.pause, survey.cloths[c]);
    gather_by_measure(survey.cloths[c].series);
    gather_by_measure(survey.cloths[c].figures);
  }
  return survey;
}

}  // namespace muslin::tools

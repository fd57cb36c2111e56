#include "tools/measure/survey.h"

namespace muslin::tools {
namespace {

/// A body is still if, from one frame to the next, its origin and its unit axes move less than this [m].
constexpr double kStill = 1e-6;

bool is_still(const muslin_pose& from, const muslin_pose& to) {
  const Pose a = from_library(from), b = from_library(to);
  return std::ranges::none_of(
      std::array<Vector3, 3>{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}},
      [&](const Vector3& p) { return (a.to_world(p) - b.to_world(p)).norm() > kStill; });
}

std::optional<Interval> find_motion(const RunReader& recording) {
  const std::span<const double> times = recording.times();
  std::optional<Interval> motion;
  FrameHandle before = recording.frame(0);
  for (size_t frame = 1; frame < times.size(); ++frame) {
    FrameHandle now = recording.frame(frame);
    if (!std::equal(now->poses, now->poses + now->body_count, before->poses, is_still))
      motion = Interval{motion ? motion->from : times[frame - 1], times[frame]};
    before = std::move(now);
  }
  return motion;
}

void warn_if_unfinished(const RunReader& recording, Survey& survey) {
  const std::string status = recording.report().first;
  if (status.empty() || status == "finished") return;
  survey.warnings.push_back(concat(survey.folder.string(), ": the run's status is ", quote(status),
                                   "; these are its frames up to ", survey.times.back(), " s"));
}

void warn_if_torn(const RunReader& recording, Survey& survey) {
  const size_t frame = recording.info().first_torn_frame;
  if (frame == survey.times.size()) return;
  survey.warnings.push_back(
      concat(survey.folder.string(), ": cloth is torn from ", survey.times[frame],
             " s on. Footprint, height, stretch, crossings, gaps to shapes and held vertices follow the torn "
             "mesh; what is "
             "inside, openings, hem, cuffs and folds leave the tears out, as if they were sewn up"));
}

/// All the cloths as one.
struct JoinedCloth {
  MeshArrays mesh;
  std::vector<uint32_t> stitches;
  muslin_cloth_def def{};
  muslin_cloth_entry entry{"", &def, nullptr, 0, 0, 0, 0};

  explicit JoinedCloth(const muslin_contents& contents) {
    for (const muslin_cloth_entry& cloth : cloths_of(contents)) {
      const muslin_cloth_def& own = *cloth.def;
      std::copy_n(own.positions, size_t{3} * own.vertex_count, std::back_inserter(mesh.positions));
      for (size_t i = 0; i < size_t{3} * own.triangle_count; ++i)
        mesh.triangles.push_back(cloth.first_vertex + own.triangles[i]);
      for (size_t i = 0; i < size_t{2} * own.stitch_count; ++i)
        stitches.push_back(cloth.first_vertex + own.stitches[i]);
    }
    def = mesh.cloth_def();
    def.stitch_count = count32(stitches) / 2;
    def.stitches = stitches.data();
  }
};

/// Measures every cloth of a frame.
class SceneMeter {
 public:
  explicit SceneMeter(const RunReader& recording)
      : place_(recording.folder().string()), joined_(recording.contents()) {
    const muslin_contents& contents = recording.contents();
    const FrameHandle first = recording.frame(0);
    for (size_t c = 0; c < contents.cloth_count; ++c) meters_.emplace_back(contents, c, *first, place_);
  }

  [[nodiscard]] const ClothMeter& of_cloth(size_t index) const { return meters_[index]; }

  std::vector<Snapshot> measure(const muslin_frame& frame) {
    std::vector<Snapshot> snapshots;
    for (ClothMeter& meter : meters_) snapshots.push_back(meter.measure(frame));
    if (meters_.size() == 1) return snapshots;
    size_t between = all_cloths_.follow(frame, place_).crossings().size();
    for (const Snapshot& snapshot : snapshots) between -= snapshot.self_crossings;
    for (Snapshot& snapshot : snapshots)
      snapshot.readings.push_back({{&kCrossings, kBetweenCloths}, static_cast<double>(between)});
    return snapshots;
  }

 private:
  std::string place_;
  std::vector<ClothMeter> meters_;
  JoinedCloth joined_;
  TornGauge all_cloths_{joined_.entry};
};

/// Where a hem or a cuff is in each frame.
using Track = std::vector<Vector3>;

/// The part of a track that lies in the interval.
std::span<const Vector3> during(const Track& track, const std::vector<double>& times,
                                const Interval& interval) {
  const auto first = std::ranges::lower_bound(times, interval.from - MUSLIN_SAME_TIME);
  const auto last = std::upper_bound(first, times.end(), interval.until + MUSLIN_SAME_TIME);
  return {track.begin() + (first - times.begin()), track.begin() + (last - times.begin())};
}

void add_figures(const Survey& survey, const std::vector<Track>& tracks, const Basis& axes, double pause,
                 ClothSurvey& cloth) {
  const std::vector<double>& footprint = find_topic(cloth.series, kFootprint.key)->values;
  if (footprint.front() > 0)
    cloth.figures.push_back({{&kFootprintFraction, ""}, footprint.back() / footprint.front()});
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
  const RunReader recording(folder);
  Survey survey{
      folder, {recording.times().begin(), recording.times().end()}, options.moments, options.motion, {}, {}};
  if (survey.moments.empty()) survey.moments = {survey.times.back()};
  if (options.motion) {
    for (const double time : {options.motion->from, options.motion->until}) recording.require_time(time);
  } else {
    survey.motion = find_motion(recording);
  }
  warn_if_unfinished(recording, survey);
  warn_if_torn(recording, survey);

  SceneMeter meter(recording);
  for (Snapshot& start : meter.measure(*recording.frame(0))) {
    const size_t c = survey.cloths.size();
    ClothSurvey& cloth = survey.cloths.emplace_back();
    cloth.name = recording.contents().cloths[c].name;
    cloth.has_hem = meter.of_cloth(c).has_hem();
    for (const Reading& reading : start.readings) cloth.series.push_back({reading.topic, {}, {}});
    cloth.start = std::move(start);
  }
  const auto record = [&](const muslin_frame& frame, std::vector<double> Series::*column) {
    std::vector<Snapshot> snapshots = meter.measure(frame);
    for (size_t c = 0; c < snapshots.size(); ++c) {
      for (size_t i = 0; i < snapshots[c].readings.size(); ++i)
        (survey.cloths[c].series[i].*column).push_back(snapshots[c].readings[i].value);
    }
    return snapshots;
  };
  for (const double time : survey.moments) {
    std::vector<Snapshot> snapshots = record(*recording.at(time), &Series::at_moments);
    for (size_t c = 0; c < snapshots.size(); ++c) survey.cloths[c].moments.push_back(std::move(snapshots[c]));
  }
  std::vector<std::vector<Track>> tracks;
  for (const ClothSurvey& cloth : survey.cloths) tracks.emplace_back(cloth.start.extremities.size());
  for (size_t frame = 0; frame < survey.times.size(); ++frame) {
    const std::vector<Snapshot> snapshots = record(*recording.frame(frame), &Series::values);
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

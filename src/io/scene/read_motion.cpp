#include "src/io/formats/motion_csv.h"
#include "src/io/scene/readers.h"

namespace muslin::io {
namespace {

/// A pose whose position may be at a landmark.
Pose read_start(const JsonField& body, const Scene& scene) {
  const auto position = body.find("position");
  if (!position || !position->is_object()) return read_pose(body);
  const Spot spot = read_spot(*position, scene);
  if (spot.body) position->fail("a body can start at a landmark, but not at a body");
  const Cloth& cloth = scene.cloths[spot.cloth];
  return {spot.from_anchor(transform(cloth.pose, mean_position(cloth.mesh.positions, spot.vertices))),
          read_orientation(body)};
}

/// Refuses keys that are out of range, which the library would otherwise refuse in mid-run. Keys after the
/// one that ends the run are never used.
void refuse_far_keys(const Motion& motion, const Scene& scene, const std::filesystem::path& path) {
  for (const auto& [time, pose] : motion.keys) {
    const Vector3& p = pose.position;
    if (const double far = std::max({std::abs(p.x()), std::abs(p.y()), std::abs(p.z())});
        far > kMaxSceneCoordinate) {
      throw InputError(path.string(), ": at t = ", time * scene.pace, " s the body is ", far,
                       " m away; the limit is ", kMaxSceneCoordinate);
    }
    if (time >= scene.duration) return;
  }
}

Motion read_motion_file(const JsonField& field, const Scene& scene, Warnings& warnings) {
  if (!field.is_text()) field.fail(R"(expected a CSV file's name; waypoints and arcs go in "moves")");
  const std::filesystem::path path = field.file_path();
  try {
    Motion motion = read_motion_csv(path, warnings);
    for (Motion::Key& key : motion.keys) key.time /= scene.pace;
    refuse_far_keys(motion, scene, path);
    return motion;
  } catch (const InputError& error) {
    field.fail(error.what());
  }
}

Move::Line read_line(const JsonField& field, const Scene& scene) {
  field.allow_keys({"point", "axis", "toward"});
  Move::Line line;
  line.point = read_spot(field.at("point"), scene);
  if (const auto toward = field.find("toward")) {
    refuse_keys(field, {"axis"}, R"(does not go with "toward")");
    line.toward = read_spot(*toward, scene);
  } else if (const auto axis = field.find("axis")) {
    if (!std::isnormal(read_vector(*axis).norm())) axis->fail("has no direction");
    line.axis = direction_of(read_vector(*axis));
  } else {
    field.fail(R"(a line needs an "axis", or a second spot in "toward")");
  }
  return line;
}

void read_path(const JsonField& field, const Scene& scene, Move& move) {
  if (const auto point = field.find("point")) move.point = read_vector(*point);
  if (const auto by = field.find("by")) move.by = read_vector(*by);
  if (const auto to = field.find("to")) {
    refuse_keys(field, {"by", "angle"}, R"(does not go with "to", which says where the move ends)");
    move.to = read_spot(*to, scene);
  }
  if (const auto about = field.find("about")) {
    move.about = read_line(*about, scene);
    if (!move.to && !field.find("angle")) field.fail(R"(an arc needs an "angle", or an end in "to")");
    field.read("angle", move.angle);
  } else {
    refuse_keys(field, {"angle"}, R"(needs a line to go "about")");
  }
}

Ease read_ease(const JsonField& field) {
  const std::string name = field.choice({"both", "in", "out", "none"});
  if (name == "in") return Ease::kIn;
  if (name == "out") return Ease::kOut;
  return name == "both" ? Ease::kBoth : Ease::kNone;
}

/// The move's times are not yet divided by the pace.
Move read_move(const JsonField& field, double earliest, const Scene& scene) {
  field.allow_keys(
      {"from", "until", "point", "to", "by", "about", "angle", "orientation", "turn", "ease", "aim"});
  Move move;
  move.place = field.place();
  move.from = earliest;
  field.read("from", move.from);
  if (move.from < earliest) {
    field.at("from").fail("expected ", earliest, " s or later, found ", move.from,
                          "; moves come one after another, from 0");
  }
  move.until = field.at("until").number();
  if (move.until <= move.from) {
    field.at("until").fail("expected a time after the move's start at ", move.from, " s, found ", move.until);
  }
  read_path(field, scene, move);
  if (field.find("orientation")) {
    refuse_keys(field, {"turn"}, R"(does not go with "orientation")");
    move.orientation = read_orientation(field);
  }
  if (const auto turn = field.find("turn")) move.rotation = read_vector(*turn);
  if (const auto ease = field.find("ease")) move.ease = read_ease(*ease);
  if (const auto aim = field.find("aim")) move.follows = aim->choice({"start", "follow"}) == "follow";
  return move;
}

}  // namespace

Motion read_motion(const JsonField& body, const Scene& scene, Warnings& warnings) {
  const auto file = body.find("motion");
  if (!file) return {{{0, read_start(body, scene)}}};
  refuse_keys(body, {"position", "orientation"}, "a body has either a fixed pose or a motion, not both");
  refuse_keys(body, {"moves"}, "a body has either moves or a motion file, not both");
  return read_motion_file(*file, scene, warnings);
}

std::vector<Move> read_moves(const JsonField& body, const Scene& scene) {
  std::vector<Move> moves;
  for (const JsonField& field : body.elements_of("moves")) {
    moves.push_back(read_move(field, moves.empty() ? 0 : moves.back().until, scene));
  }
  for (Move& move : moves) {
    move.from /= scene.pace;
    move.until /= scene.pace;
  }
  return moves;
}

}  // namespace muslin::io

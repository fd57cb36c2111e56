// The files of a run folder that more than one part of the library opens.
#pragma once

namespace muslin::io {

inline constexpr const char* kReportName = "report.json";
inline constexpr const char* kContentsName = "contents.json";
inline constexpr const char* kCheckpointName = "checkpoint.bin";
inline constexpr const char* kHeldName = "held.npy";
inline constexpr const char* kContactForcesName = "contact_forces.npy";
inline constexpr const char* kTornVerticesName = "torn_vertices.npy";
inline constexpr const char* kTornCornersName = "torn_corners.npy";
inline constexpr const char* kTornPositionsName = "torn_positions.npy";
inline constexpr const char* kTornHeldName = "torn_held.npy";

}  // namespace muslin::io

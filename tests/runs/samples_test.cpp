// The sample scenes run to their end and do what their names say.
#include "tests/tools/command.h"

namespace muslin::tools {
namespace {

class Sample : public Command, public ::testing::WithParamInterface<std::string> {};

TEST_P(Sample, StaysNearWhereItStartedAndTearsOnlyIfItShould) {
  const Outcome outcome = invoke({"run", concat(MUSLIN_DATA, "/", GetParam(), ".json"), "--out", "out",
                                  "--backend", "cpu", "--threads", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(mentions(outcome.err, {"absurdly far"})) << outcome.err;
  const std::vector<float> positions = array<float>("positions").values;
  EXPECT_TRUE(std::ranges::all_of(positions, [](float coordinate) { return std::abs(coordinate) < 20; }));
  EXPECT_EQ(std::filesystem::exists(path("out/torn_vertices.npy")), GetParam() == "flag_rip");
}

INSTANTIATE_TEST_SUITE_P(Full, Sample,
                         ::testing::Values("simple_hang", "over_ball", "one_corner", "two_corners", "cape",
                                           "reference_sheet", "hammock", "flag", "flag_rip"),
                         [](const auto& sample) { return sample.param; });

}  // namespace
}  // namespace muslin::tools

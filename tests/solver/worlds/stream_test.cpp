// A caller with a CUDA stream and device memory of its own.
#include <cuda_runtime_api.h>

#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

using CallersStream = SolverTest;
MUSLIN_ON_CUDA(CallersStream, Quick);

void require(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

/// Only the order of the stream keeps the caller's copies and the steps apart.
TEST_P(CallersStream, OrdersStepsAmongTheCallersOwnWork) {
  constexpr size_t kSteps = 4;
  constexpr double kStep = 0.002;
  cudaStream_t stream = nullptr;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const Mesh mesh = sheet(0.06, 0.06, 0.02);
  const size_t row = 3 * mesh.points.size();
  void* device = nullptr;
  void* host = nullptr;
  require(cudaMalloc(&device, (7 + row) * sizeof(float)));
  require(cudaMallocHost(&host, kSteps * (7 + row) * sizeof(float)));
  auto* const poses = static_cast<float*>(host);
  float* const results = poses + 7 * kSteps;
  for (size_t step = 0; step < kSteps; ++step)
    std::ranges::copy(std::array<float, 7>{0, 0, 0.001F * static_cast<float>(step + 1), 1, 0, 0, 0},
                      poses + 7 * step);
  {
    muslin_world_def settings = def();
    settings.stream = stream;
    World world(settings);
    world.add_cloth(mesh).pin({0}, world.add_body());
    auto exchange = initialised(muslin_exchange_init);
    exchange.body_capacity = 1;
    exchange.vertex_capacity = mesh.points.size();
    exchange.poses = static_cast<float*>(device);
    exchange.positions = static_cast<float*>(device) + 7;
    for (size_t step = 0; step < kSteps; ++step) {
      require(cudaMemcpyAsync(device, poses + 7 * step, 7 * sizeof(float), cudaMemcpyHostToDevice, stream));
      check(muslin_world_enqueue_step(world.handle(), kStep, &exchange));
      require(cudaMemcpyAsync(results + row * step, exchange.positions, row * sizeof(float),
                              cudaMemcpyDeviceToHost, stream));
    }
    require(cudaStreamSynchronize(stream));
  }

  World reference(world_def(MUSLIN_BACKEND_CPU, def().solver));
  const Body hand = reference.add_body();
  const Cloth cloth = reference.add_cloth(mesh);
  cloth.pin({0}, hand);
  for (size_t step = 0; step < kSteps; ++step) {
    hand.move_to(pose(kZ * poses[7 * step + 2]));
    reference.step(kStep);
    const float* result = results + row * step;
    for (const Vector& point : cloth.positions()) {
      EXPECT_EQ(point, (Vector{result[0], result[1], result[2]})) << "step " << step;
      result += 3;
    }
  }
  require(cudaFree(device));
  require(cudaFreeHost(host));
  require(cudaStreamDestroy(stream));  // it is still the caller's
}

TEST_P(CallersStream, RunsOutOfDeviceMemoryWithAStatus) {
  World world(def());
  const Cloth cloth = world.add_cloth(sheet(0.04, 0.04, 0.02));
  muslin_buffer* buffer = nullptr;
  EXPECT_EQ(muslin_buffer_create(world.handle(), size_t{1} << 45U, &buffer), MUSLIN_OUT_OF_MEMORY);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  world.step(0.002);
  EXPECT_NEAR(cloth.velocity().z, -kGravity * 0.002, 1e-5);
}

}  // namespace
}  // namespace muslin::test

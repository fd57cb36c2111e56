#include "src/scene/wind.h"

#include <numbers>
#include <random>

namespace muslin {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
/// The longest wavelength over the shortest.
constexpr double kRangeOfGusts = 8;
/// The cosine between a wave and the wind. A wave across the wind would stand still, and one along it could
/// not change the wind's speed.
constexpr double kMinGustCosine = 0.4;
constexpr double kMaxGustCosine = 0.9;

}  // namespace

std::vector<GustWave> gust_waves(const muslin_environment& environment) {
  const Vector3 wind(environment.wind);
  if (environment.gust_strength == 0 || !std::isnormal(wind.squaredNorm())) return {};
  std::mt19937 engine(environment.gust_seed);  // its output is standardised; the distributions' is not
  const auto uniform = [&] { return std::ldexp(static_cast<double>(engine()), -32); };
  const auto across = [&](const Vector3& axis) -> Vector3 {
    return Eigen::AngleAxisd(kTurn * uniform(), axis) * axis.unitOrthogonal();
  };

  std::vector<GustWave> waves(kGustWaveCount);
  double mean_square = 0;
  for (int k = 0; k < kGustWaveCount; ++k) {
    const double wavelength = environment.gust_size * std::pow(kRangeOfGusts, -k / (kGustWaveCount - 1.0));
    const double cosine = std::lerp(kMinGustCosine, kMaxGustCosine, uniform());
    const Vector3 direction =
        wind.normalized() * cosine + across(wind.normalized()) * std::sqrt(1 - cosine * cosine);
    GustWave& gust = waves[k];
    // Across the wave, the air is not compressed. Speeds grow with size as Kolmogorov's eddies do.
    gust.velocity = across(direction) * std::cbrt(wavelength);
    gust.wave = direction / wavelength;
    gust.rate = -gust.wave.dot(wind);
    gust.phase = uniform();
    mean_square += gust.velocity.squaredNorm() / 2;
  }
  for (GustWave& gust : waves)
    gust.velocity *= environment.gust_strength * wind.norm() / std::sqrt(mean_square);
  return waves;
}

Vector3 wind_at(const muslin_environment& environment, const Vector3& place, double time) {
  Vector3 wind(environment.wind);
  for (const GustWave& gust : gust_waves(environment))
    wind += gust.velocity * std::sin(kTurn * (gust.wave.dot(place) + gust.rate * time + gust.phase));
  return wind;
}

}  // namespace muslin

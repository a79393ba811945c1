#include "report/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "limits/quantities.hpp"

namespace watchdog::check {
namespace {

struct Point {
  double x = 0;
  double y = 0;
};

/// A model must come this close to every time.
constexpr double tolerance = 0.05;
/// The times must span this ratio, or noise decides the slope.
constexpr double least_growth = 2;
/// How many times beyond the measured sizes a forecast may lie.
constexpr double farthest_reach = 1000;
/// Below this, the cost of a launch hides that of the work.
constexpr double shortest_useful_ms = 0.05;

struct Line {
  double intercept = 0;
  double slope = 0;
};

template <typename Weight>
Line least_squares(std::span<const Point> points, Weight weight) {
  double total = 0;
  Point mean;
  for (const Point& point : points) {
    total += weight(point);
    mean.x += weight(point) * point.x;
    mean.y += weight(point) * point.y;
  }
  mean = {mean.x / total, mean.y / total};
  double covariance = 0;
  double variance = 0;
  for (const Point& point : points) {
    covariance += weight(point) * (point.x - mean.x) * (point.y - mean.y);
    variance += weight(point) * (point.x - mean.x) * (point.x - mean.x);
  }
  const double slope = covariance / variance;
  return {mean.y - slope * mean.x, slope};
}

struct Fit {
  double error = 0;  ///< the worst, relative to the time
  double blocks = 0;
};

Fit fit_line(std::span<const Point> points, double budget_ms) {
  const Line line = least_squares(points, [](const Point& point) { return 1 / (point.y * point.y); });
  Fit fit{.blocks = (budget_ms - line.intercept) / line.slope};
  for (const auto& [x, y] : points)
    fit.error = std::max(fit.error, std::abs((line.intercept + line.slope * x) / y - 1));
  return fit;
}

Fit fit_power_law(std::span<const Point> points, double budget_ms) {
  std::vector<Point> logarithms;
  for (const auto& [x, y] : points) logarithms.push_back({std::log(x), std::log(y)});
  const Line line = least_squares(logarithms, [](const Point&) { return 1.0; });
  Fit fit{.blocks = std::exp((std::log(budget_ms) - line.intercept) / line.slope)};
  for (const auto& [x, y] : logarithms)
    fit.error = std::max(fit.error, std::abs(line.intercept + line.slope * x - y));
  // More blocks cannot make each block cheaper for ever: such a curve is a line with a fixed cost.
  if (line.slope < 1) fit.error = INFINITY;
  return fit;
}

}  // namespace

std::optional<std::uint64_t> forecast_blocks(const TimesBySize& times, double budget_ms) {
  std::vector<Point> all;
  for (const auto& [blocks, ms] : times) {
    if (blocks > 0 && ms > 0) all.push_back({static_cast<double>(blocks), ms});
  }
  // Until the GPU is full, more blocks take no longer. Those sizes say nothing of larger ones.
  std::span<const Point> points = all;
  while (points.size() > 1 &&
         (points[0].y < shortest_useful_ms ||
          points[1].y / points[0].y < std::sqrt(points[1].x / points[0].x)) &&
         points[0].y <= least_growth * std::max(all.front().y, shortest_useful_ms)) {
    points = points.subspan(1);
  }
  if (points.size() < 3 || points.back().y < least_growth * points.front().y) return std::nullopt;

  const Fit fit =
      std::ranges::min({fit_line(points, budget_ms), fit_power_law(points, budget_ms)}, {}, &Fit::error);
  const bool within_reach = fit.blocks >= points.front().x / least_growth && fit.blocks >= 1 &&
                            fit.blocks <= std::min(points.back().x * farthest_reach, 1e18);
  if (fit.error <= tolerance && within_reach) return std::llround(fit.blocks);
  return std::nullopt;
}

std::optional<std::string> describe_forecast(const Kernel& kernel) {
  const auto blocks = forecast_blocks(kernel.times.by_size, kernel.budget_ms);
  if (!blocks) return std::nullopt;
  const double three_digits = std::stod(fmt::format("{:.3g}", static_cast<double>(*blocks)));
  return fmt::format("{} reaches the budget of {} at about {:.0f} blocks", kernel.name,
                     format_duration(kernel.budget_ms), three_digits);
}

}  // namespace watchdog::check

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <numeric>

#include <fmt/core.h>

#include <primejump/population/population.hpp>

#include "benchmark/svg.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_models = 4;

Chart::Line outline(const Population::Bins& bins, const SizeEstimate& estimate, double share) {
  Chart::Line line{{.x = bins.start, .y = 0}};
  for (int bin = 0; bin <= bins.count; ++bin) {
    line.push_back({.x = bins.start + (bin * bins.width),
                    .y = bin < bins.count ? share * estimate.histogram[bin] : 0});
  }
  return line;
}

}  // namespace

std::string population_svg(const Population& population) {
  const Population::Bins& bins = population.bins;
  const SizePosterior& total = population.average.total;
  const std::vector<double>& histogram = population.average.histogram;
  const auto place = [&](const SizeQuantile& quantile) {
    return bins.is_logarithmic ? quantile.log_size / std::numbers::ln10 : quantile.size();
  };
  Chart chart{
      .title = fmt::format("Population size: median {}, 95% interval {} to {}", total.median.text(),
                           total.lower.text(), total.upper.text()),
      .subtitle = fmt::format(
          "{} seen. The interval is shaded; {:.1f}% of the probability lies outside the plot.",
          counted(total.observed, "case"),
          100 * std::max(1 - std::reduce(histogram.begin(), histogram.end()), 0.0)),
      .x_label = bins.is_logarithmic ? "log10 of the number of cases" : "Cases, seen and unseen",
      .y_label = "Posterior probability of each bin",
      .x_scale = Chart::Scale::linear,
      .y_scale = Chart::Scale::linear,
      .as_steps = true,
      .groups = {{.name = "Posterior", .line = outline(bins, population.average, 1)}},
      .band = std::pair(place(total.lower), place(total.upper))};
  for (std::size_t index = 0; index < std::min(population.models.size(), most_models); ++index) {
    if (const ModelSize& model = population.models[index]; model.probability < 0.9995) {
      chart.groups.push_back({.name = fmt::format("Part of model {} ({:.0f}%)", model.rank + 1,
                                                  100 * model.probability),
                              .line = outline(bins, model.estimate, model.probability)});
    }
  }
  return to_svg(chart);
}

}  // namespace primejump

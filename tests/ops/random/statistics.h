#pragma once

#include <cmath>
#include <vector>

namespace foothill::test {

// Pearson's statistic for counts that have these probabilities, as a standard normal number (Wilson
// and Hilferty, 1931).
inline double Misfit(const std::vector<double>& counts, const std::vector<double>& chances) {
  double total = 0;
  for (const double count : counts) total += count;
  double sum = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    sum += std::pow(counts[i] - total * chances[i], 2) / (total * chances[i]);
  }
  const double freedom = static_cast<double>(counts.size()) - 1;
  const double variance = 2 / (9 * freedom);
  return (std::cbrt(sum / freedom) - 1 + variance) / std::sqrt(variance);
}

// A sound generator exceeds this misfit with one key in 30,000. The tests' keys are fixed.
inline constexpr double kMostMisfit = 4;

}  // namespace foothill::test

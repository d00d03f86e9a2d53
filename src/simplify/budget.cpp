#include "simplify/budget.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/portable_math.hpp"

namespace meshkiln {
namespace {

constexpr double kAim = 0.96;        // Of the budget, of which 90 to 100% will do.
constexpr double kUsualPower = 1.5;  // On natural terrain, triangles go about as error ^ -1.5.
constexpr int kMaxPasses = 10;       // In one stage of the search.

/// The natural logarithm, to about six digits. The C library's differs between platforms.
double roughLog(double value) {
  constexpr double kTiny = 0x1p-22;
  return (portablePow(value, kTiny) - 1) / kTiny;
}

double power(double base, double exponent) {
  if (exponent == 0) return 1;
  return exponent > 0 ? portablePow(base, exponent) : 1 / portablePow(base, -exponent);
}

/// One pass: the value of the setting that is being searched, and the count that it gave.
struct Probe {
  double setting;
  double triangles;
};

/// Two values of a setting, on either side of the wanted counts.
struct Bracket {
  Probe under;
  Probe over;
  int streak = 0;  // How many times running the same end has moved: negative for `under`.

  void narrow(const Probe& probe, bool isOver) {
    (isOver ? over : under) = probe;
    streak = isOver ? std::max(streak, 0) + 1 : std::min(streak, 0) - 1;
  }

  double linearGuess(double aim) const {
    return under.setting + step((aim - under.triangles) / (over.triangles - under.triangles)) *
                               (over.setting - under.setting);
  }

  /// Interpolates as if the count were a power of the error. No power reaches an error of 0, so there 1 /
  /// count is taken to be linear in the error.
  double errorGuess(double aim) const {
    const double wanted = aim / under.triangles, spanned = over.triangles / under.triangles;
    if (over.setting == 0) return under.setting * (1 - step((1 - 1 / wanted) / (1 - 1 / spanned)));
    return under.setting * power(over.setting / under.setting, step(roughLog(wanted) / roughLog(spanned)));
  }

  /// How far to go from `under` to `over`, 0..1: as interpolated, or halfway if that keeps missing
  /// on one side, as it does where the count jumps.
  double step(double interpolated) const {
    return std::abs(streak) >= 2 ? 0.5 : std::clamp(interpolated, 0.02, 0.98);
  }
};

/// Searches three settings in turn, each with finer steps than the last: the error; the share of the terrain
/// that gets the smaller of two errors; and the number of spare vertices.
class Search {
 public:
  Search(std::uint64_t budget, const Lattice& lattice, const CountTriangles& count)
      : budget_(budget),
        aim_(kAim * static_cast<double>(budget)),
        cells_(static_cast<double>(lattice.x.cells) * lattice.z.cells),
        count_(count) {}

  BudgetFit run() {
    constexpr double kAnyError = std::numeric_limits<double>::infinity();
    best_.tolerance = {kAnyError, kAnyError};
    best_.totals = count_(best_.tolerance);
    best_.met = best_.totals.triangles <= budget_;
    if (!best_.met || done()) return best_;
    if (std::optional<Bracket> errors = bracketError()) {
      narrowError(*errors);
      blendErrors(*errors);
      addSpareVertices();
    }
    return best_;
  }

 private:
  bool done() const { return best_.totals.error == 0 || best_.totals.triangles >= budget_ - budget_ / 10; }
  bool isOver(const Probe& probe) const { return probe.triangles > static_cast<double>(budget_); }

  Probe measure(double setting, const Tolerance& tolerance) {
    const Totals totals = count_(tolerance);
    const bool better = totals.triangles >= best_.totals.triangles || totals.error == 0;
    if (totals.triangles <= budget_ && better) best_ = {true, tolerance, totals};
    return {setting, static_cast<double>(totals.triangles)};
  }

  Probe measureError(double error) { return measure(error, {error, error}); }

  /// Lowers the error until the count is over the budget. None if the search is done before that.
  std::optional<Bracket> bracketError() {
    const auto least = static_cast<double>(best_.totals.triangles);
    // About here the coarsest mesh starts to gain vertices.
    Probe under{2 * best_.totals.error, least};
    double exponent = kUsualPower;
    for (int pass = 0; !done(); ++pass) {
      const bool tryExact = pass == kMaxPasses || exponent < 0.1 || aim_ > 1.9 * cells_;
      const Probe probe =
          measureError(tryExact ? 0 : under.setting * power(under.triangles / aim_, 1 / exponent));
      if (isOver(probe)) return Bracket{under, probe};
      if (tryExact) break;
      // A count that stands still, or falls, is on a plateau: the steps grow until it is left behind.
      const double seen =
          roughLog(probe.triangles / under.triangles) / roughLog(under.setting / probe.setting);
      exponent = std::clamp(seen, exponent / 3, 3.0);
      under = probe;
    }
    return std::nullopt;
  }

  /// Stops at a jump: errors so close that no natural terrain would skip the wanted counts between them.
  void narrowError(Bracket& errors) {
    for (int pass = 0; pass < kMaxPasses && !done() && errors.under.setting > 1.04 * errors.over.setting;
         ++pass) {
      const Probe probe = measureError(errors.errorGuess(aim_));
      errors.narrow(probe, isOver(probe));
    }
  }

  /// Gives a growing share of the terrain the smaller of the two errors on either side of a jump.
  void blendErrors(const Bracket& errors) {
    constexpr std::uint64_t kFewTriangles = 32;
    const double coarse = errors.under.setting, fine = errors.over.setting;
    Bracket shares{{0, errors.under.triangles}, {1, errors.over.triangles}};
    for (int pass = 0; pass < 2 * kMaxPasses && !done(); ++pass) {
      // Only a blend can add border vertices, but the last few triangles are found sooner as spare vertices.
      if (pass >= kMaxPasses / 2 && budget_ - best_.totals.triangles < kFewTriangles) break;
      const double share = shares.linearGuess(aim_);
      const Probe probe = measure(share, {coarse, coarse, {share, fine, fine}});
      shares.narrow(probe, isOver(probe));
    }
  }

  /// A spare vertex adds two triangles, except in a chunk that is exact already, so this too takes a search.
  void addSpareVertices() {
    Tolerance tolerance = best_.tolerance;
    const auto measureSpare = [&](double spare) {
      tolerance.spareVertices = static_cast<std::uint64_t>(spare);
      return measure(std::floor(spare), tolerance);
    };
    const auto start = static_cast<double>(best_.totals.triangles);
    Bracket spares{{0, start}, {0, 0}};
    double spare = std::max(1.0, (aim_ - start) / 2);
    while (!done() && !isOver(spares.over) && spares.under.setting < cells_) {
      const Probe probe = measureSpare(spare);
      const bool grew = probe.triangles > spares.under.triangles;
      (isOver(probe) ? spares.over : spares.under) = probe;
      spare = 1 + probe.setting * (grew ? std::max(1.1, (aim_ - start) / (probe.triangles - start)) : 16);
    }
    while (!done() && spares.over.setting > spares.under.setting + 1) {
      const Probe probe = measureSpare(std::max(spares.linearGuess(aim_), spares.under.setting + 1));
      spares.narrow(probe, isOver(probe));
    }
  }

  std::uint64_t budget_;
  double aim_;
  double cells_;
  const CountTriangles& count_;
  BudgetFit best_;  // The most triangles within the budget so far.
};

}  // namespace

BudgetFit fitBudget(std::uint64_t maxTriangles, const Lattice& lattice, const CountTriangles& count) {
  return Search(maxTriangles, lattice, count).run();
}

}  // namespace meshkiln

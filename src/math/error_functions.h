#pragma once

#include "math/elementary.h"
#include "math/functor.h"

// The functors of the error function, its complement and its inverse. The polynomials are least
// squares fits of the relative error at Chebyshev nodes, and are good to half a rounding or so.
namespace foothill::math {

// erf(x) / x - 1, given z = x^2, which is at most 1.
template <class V>
FOOTHILL_MATH V ErfTail(V z) {
  if constexpr (kIsDouble<V>) {
    return Polynomial(z, 0.12837916709551256, -0.37612638903183454, 0.11283791670942442,
                      -0.02686617064289931, 0.005223977604689966, -0.0008548325870703971,
                      0.00012055292035174393, -1.4924685750072198e-05, 1.6446833684025832e-06,
                      -1.6204216644959769e-07, 1.370256913134439e-08, -7.764805895007783e-10);
  } else {
    return Polynomial(z, 0.128379166F, -0.37612626F, 0.112835824F, -0.0268536434F, 0.00518796267F,
                      -0.000800679321F, 7.84228832e-05F);
  }
}

// exp(a^2) erfc(a), for an `a` from 0 to where erfc underflows. Times a + 1/2 it is nearly
// constant, and is a polynomial in (a - c) / (a + c).
template <class V>
FOOTHILL_MATH V ScaledErfc(V a) {
  const V centre = V(kIsDouble<V> ? 4 : 2);
  const V u = (a - centre) / (a + centre);
  V product;
  if constexpr (kIsDouble<V>) {
    product = Polynomial(u, 0.6164975593127763, -0.06981055842028146, 0.007689826051302743,
                         0.03404852712736909, -0.05051953301777199, 0.04686641749846471,
                         -0.03316518291412029, 0.018583757778210506, -0.008098866941475467,
                         0.0025159849260984486, -0.0003788872041832117, -9.962814024157073e-05,
                         7.531307569382961e-05, -1.2199812601630918e-05, -5.616726609789978e-06,
                         2.8540988659219576e-06, 1.5612735322088498e-07, -4.0976461856094636e-07,
                         2.8351684904432992e-08, 5.080380227635263e-08, -4.31657649837971e-09,
                         -4.2969940230808695e-09);
  } else {
    product = Polynomial(u, 0.638489187F, -0.0463819988F, -0.0830153823F, 0.0820278674F,
                         -0.0271047726F, -0.0040315045F, 0.00432321569F, 0.000661829719F,
                         -0.00062177272F, -0.000205720484F);
  }
  return product / (a + As<V>(0.5));
}

// A polynomial up to 1, and beyond that 1 - erfc |x|, whose second term needs few digits.
template <>
struct Functor<Opcode::kErf> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V size = Min(Abs(x), V(kIsDouble<V> ? 6 : 4));
    const V outer = V(1) - ExpInRange(LogOfErfc(size - As<V>(1.5)));
    return Where(Abs(x) > V(1), CopySign(outer, x), MulAdd(ErfTail(size * size), x, x));
  }

 private:
  // ln(erfc(v + 1.5)), as exact as the difference from 1 needs it.
  template <class V>
  FOOTHILL_MATH static V LogOfErfc(V v) {
    if constexpr (kIsDouble<V>) {
      return Polynomial(v, -3.3844920895515545, -3.5088008017795387, -0.8926403306147448,
                        -0.025824140632576785, 0.006006746378523112, -0.0012572167057649808,
                        0.0002159633921550241, -2.2473589021058528e-05, -2.647325409472556e-06,
                        2.3708347572779166e-06, -8.17472338490404e-07, 1.9142636876058018e-07,
                        -2.8567582803909908e-08, 9.464903855971107e-10, 6.682245693371317e-10,
                        -1.453522115681321e-10, 1.0154862550244837e-11);
    } else {
      return Polynomial(v, -3.38449192F, -3.50880075F, -0.892646313F, -0.0258286465F,
                        0.00604429562F, -0.00124404242F, 0.000151519984F);
    }
  }
};

// 1 - erf(x) up to 1/2. Beyond that the exponential would magnify the rounding of x^2, which is
// therefore found and made up for.
template <>
struct Functor<Opcode::kErfc> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V most = As<V>(kIsDouble<V> ? 27.5 : 10.2);
    const V size = Where(Abs(x) > most, most, Abs(x));
    const V square = size * size;
    const V rounder = As<V>(kIsDouble<V> ? 0x1.8p32 : 0x1.8p15);
    const V high = (size + rounder) - rounder;  // so short that its square is exact
    const V excess = MulAdd(high - size, high + size, square - high * high);
    const auto [scale, rest] = SplitExp(-square, V(-80));
    const V ratio = ScaledErfc(size) * scale;
    const V y = MulAdd(MulAdd(rest, excess, excess) + rest, ratio, ratio) * As<V>(0x1p-80);
    const V central = (V(1) - x) - x * ErfTail(x * x);
    return Where(size > As<V>(0.5), Where(x < V(0), V(2) - y, y), central);
  }
};

// erfinv(x) / x is a smooth function of w = -ln(1 - x^2), and towards the ends nearly sqrt(w). This
// is the method of M. Giles, "Approximating the erfinv function".
template <>
struct Functor<Opcode::kErfinv> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V gap = (V(1) - x) * (V(1) + x);
    const V w = -LogOfNormal(gap);
    const V y = x * Central(w);
    const auto central = gap > As<V>(kIsDouble<V> ? 0.00247876 : 0.00673795);  // w up to 6 or 5
    if (All(central)) return y;
    return Where(central, y, Where(gap > V(0), x * Outer(Sqrt(w)), CopySign(SpecialLog(gap), x)));
  }

 private:
  template <class V>
  FOOTHILL_MATH static V Central(V w) {
    if constexpr (kIsDouble<V>) {
      return Polynomial(w - V(3), 1.62354200646483, 0.241630404166159, -0.005738135221007931,
                        -0.0008361817769163256, 0.0001950613244212539, -1.2716422618306341e-05,
                        -1.748002108848853e-06, 4.499853980679714e-07, -2.3688715917151297e-08,
                        -5.46715859274353e-09, 1.110792207196419e-09, -3.143481839878364e-11,
                        -1.7326886537311645e-11, 2.7016681307193686e-12, 5.853026952007292e-15,
                        -5.3446206765385576e-14, 6.38350222007416e-15, 3.38379219637983e-16,
                        -1.661962061592639e-16, 7.846620734331994e-18, 2.2104929756413117e-18,
                        -1.6765487352504688e-19, -1.3607482929157957e-20);
    } else {
      return Polynomial(w - V(2.5F), 1.50140941F, 0.246640295F, -0.00417750003F, -0.00125275971F,
                        0.000218410525F, -4.95329823e-06F, -3.47694208e-06F, 4.64061685e-07F,
                        2.4252822e-08F, -8.64300009e-09F);
    }
  }

  // A float has no root of w above 4.
  template <class V>
  FOOTHILL_MATH static V Outer(V root) {
    if constexpr (kIsDouble<V>) {
      const V nearer =
          Polynomial(root - V(3.25), 3.0838856104922208, 1.0052589676941674, 0.005370914553559387,
                     -0.0037512085084483037, 0.0024914420973169682, -0.0016882755283860401,
                     0.0009532893595116105, -0.00035503791489740073, 2.403128660947426e-05,
                     6.828789968502864e-05, -4.731910876989631e-05, 1.2461479342353277e-05,
                     2.9260548361523765e-06, -3.975989686278053e-06, 1.498194783124999e-06,
                     -4.3407228169548414e-08, -2.708839114703744e-07, 1.4560620301835249e-07,
                     5.209372654830139e-10, -2.0542346140312947e-08);
      const V farther =
          Polynomial(root - V(5), 4.849906401408584, 1.0103004648645457, -0.00013871931836506623,
                     -0.00021503011984524913, 7.599527754925793e-05, -1.9681770471458247e-05,
                     4.5260587519578805e-06, -9.93030727238708e-07, 2.290192174521213e-07,
                     -6.755202251623333e-08, 2.9118272327317106e-08, -1.526242144424358e-08,
                     7.64987679643727e-09, -3.463973427085468e-09, 1.4870642320119434e-09,
                     -4.4144488196492727e-10, -2.205197120283588e-11, 4.3706081946832356e-11);
      return Where(root < V(4), nearer, farther);
    } else {
      return Polynomial(root - V(3), 2.83297682F, 1.00167513F, 0.00944534689F, -0.00763980066F,
                        0.0056846072F, -0.00358598749F, 0.00149348553F, -7.73763168e-05F,
                        -0.000317353813F, 0.000128954489F);
    }
  }
};

}  // namespace foothill::math

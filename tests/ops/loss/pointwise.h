#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "harness/call.h"
#include "harness/extremes.h"

namespace foothill::test {

// A call of a loss that compares each element of self with one of target, or of its gradient.
class PointwiseLoss {
 public:
  // The elements at one place. A weight that is left out is 1.
  struct Point {
    Real x, t, weight = 1, positive_weight = 1;
  };
  // A right result, and the size that its error is relative to.
  struct Term {
    Real value;
    Real size = std::fabs(value);
  };
  using Formula = std::function<Term(const Point&)>;

  struct Inputs {
    Distribution self = Uniform(-9, 9);
    Distribution target = Uniform(-9, 9);
    Distribution specials = OneOf({kInf, -kInf, kNan, 0, 1});
    Distribution extremes = ExtremeFactors();
    DTypes target_dtypes = kReals;
    int weights = 0;  // the optional tensors that follow target
  };

  // Declares the arguments up to `reduction`.
  PointwiseLoss(Call& c, bool is_gradient, const Inputs& inputs)
      : c_(c), reduction_(c.Between(0, 2)) {
    const Broadcast shapes = c.BroadcastShapes();
    shape_ = shapes.result;
    if (is_gradient) {
      const Shape shape = reduction_ == 0 ? shape_ : c.Pick({Shape{}, Shape{1}});
      gradient_ = &c.In("gradOutput", c.DType(kReals), shape, Uniform(-2, 2));
      gradient_->WithSpecials(OneOf({kNan, 0})).WithExtremes(OneOf({1e-3, -4}));
    }
    self_ = &c.In("self", c.DType(kReals), shapes.first, inputs.self).RefusesDTypes({ACL_INT32});
    target_ = &c.In("target", c.DType(inputs.target_dtypes), shapes.second, inputs.target);
    for (Argument* x : {self_, target_})
      x->WithSpecials(inputs.specials).WithExtremes(inputs.extremes);
    Shape misfit = shape_.empty() ? Shape{1} : shape_;
    misfit.back() += 2;
    if (!self_->shape.empty() && self_->shape.back() > 1) target_->RefusesShapes({misfit});
    if (is_gradient) gradient_->RefusesShapes({misfit});
    for (int i = 0; i < inputs.weights; ++i) {
      auto& weight = c.In(i == 0 ? "weight" : "posWeight", c.DType(kReals),
                          c.BroadcastSource(shape_), Uniform(0.25, 3));
      weights_.push_back(&weight.WithExtremes(weight.data).RefusesShapes({misfit}));
      weight.Optional(c.Chance(0.6));
    }
    c.Value("reduction", reduction_).Refuses({-1, 3});
  }

  // These declare the output, run the call and check it. `roundings` is the error of one term.

  void ExpectLoss(double roundings, const Formula& loss) {
    Expect(c_.Out("out", c_.DType(kReals), reduction_ == 0 ? shape_ : Shape{}), roundings, loss);
  }

  void ExpectGradient(double roundings, const Formula& slope, bool of_target = false) {
    const Shape& own = (of_target ? target_ : self_)->shape;
    Expect(c_.Out(of_target ? "gradTarget" : "gradInput", c_.DType(kReals), c_.Pick({shape_, own})),
           roundings, slope);
  }

 private:
  // For each loss, the number of the output's element that it goes into.
  std::vector<int64_t> PlacesIn(const Shape& shape) const {
    std::vector<int64_t> places = {0};
    int64_t stride = Count(shape);
    for (int64_t back = std::ssize(shape_); back > 0 && Count(shape_) > 0; --back) {
      const int64_t own = back <= std::ssize(shape) ? shape.end()[-back] : 1;
      stride /= own;
      std::vector<int64_t> longer;
      for (const int64_t place : places) {
        for (int64_t i = 0; i < shape_.end()[-back]; ++i)
          longer.push_back(place + i % own * stride);
      }
      places.swap(longer);
    }
    return places;
  }

  void Expect(Argument& out, double roundings, const Formula& formula) {
    if (!c_.Run()) return;
    const aclDataType working = Working(ResultOf(*self_, *target_));
    const int64_t count = Count(shape_);
    const auto elements = [&](const Argument* a) {
      return a != nullptr && a->given ? Entering(*a, shape_, working) : std::vector<Real>(count, 1);
    };
    weights_.resize(2);
    const std::vector<Real> x = elements(self_), t = elements(target_),
                            weight = elements(weights_[0]), positive = elements(weights_[1]);
    const bool drops_axis = gradient_ != nullptr && reduction_ != 0;
    const std::vector<Real> gradient =
        drops_axis ? std::vector<Real>(count, RoundedTo(working, (*gradient_)[0]))
                   : elements(gradient_);
    const std::vector<int64_t> places = PlacesIn(out.shape);
    std::vector<Term> sums(out.count(), Term{0});
    const Real share = reduction_ == 1 ? 1 / static_cast<Real>(count) : 1;
    const Real unit = working == ACL_DOUBLE ? 0x1p-53 : 0x1p-24;
    for (int64_t i = 0; i < count; ++i) {
      const Term term = formula({x[i], t[i], weight[i], positive[i]});
      sums[places[i]].value += term.value * gradient[i] * share;
      // Underflow costs a few of the smallest normals.
      sums[places[i]].size +=
          term.size * std::fabs(gradient[i]) * share + 16 * SmallestNormal(working) / unit;
    }
    if (out.count() != count) roundings += working == ACL_DOUBLE ? 32 : 16;
    for (int64_t i = 0; i < out.count(); ++i) {
      const Real right = count == 0 && gradient_ == nullptr ? 0 * share : sums[i].value;
      const Real error = std::isfinite(right) ? roundings * unit * sums[i].size : 0;
      out.ExpectUlps(i, right, 0.51, static_cast<double>(error));
    }
  }

  Call& c_;
  int64_t reduction_;
  Shape shape_;
  Argument* gradient_ = nullptr;
  Argument* self_ = nullptr;
  Argument* target_ = nullptr;
  std::vector<Argument*> weights_;
};

}  // namespace foothill::test

#include "plan/complex.h"

#include <algorithm>
#include <vector>

#include "plan/checks.h"
#include "plan/functions.h"
#include "plan/promotion.h"

namespace foothill {
namespace {

using ComplexOperands = std::initializer_list<ComplexProgram::Operand>;

DType PartTypeFor(ComplexOperands operands, const View& out) {
  std::vector<View> views;
  views.reserve(operands.size());
  for (const auto& operand : operands) {
    if (operand.view != nullptr) views.push_back(*operand.view);
  }
  const DType tensors = ResultType(views);
  return PartTypeOf(ComplexTypeOf(KindOf(tensors) == Scalar::Kind::kReal ? tensors : out.dtype));
}

DType ComputeTypeFor(ComplexOperands operands, DType part_type) {
  for (const auto& operand : operands) {
    if (operand.scalar == nullptr) continue;
    part_type = ComputeTypeOf(part_type, {operand.scalar->real, operand.scalar->imaginary});
  }
  return part_type;
}

// Gives pairs of doubles whose squares and products are within range. Floats need only be widened.
// Doubles are divided by a power of two that follows the exponent of the larger part.
class Rescaling {
 public:
  explicit Rescaling(DType part_type) : scales_(part_type == DType::kDouble) {}

  Value ExponentOf(const Complex& z) const {
    return scales_ ? Exponent(Maximum(Abs(z.real), Abs(z.imaginary))) : 0;
  }

  Complex Reduced(const Complex& z, const Value& exponent) const {
    const Value shift = -exponent;
    const auto reduce = [&](const Value& x) {
      return scales_ ? Ldexp(x, shift) : Convert(x, DType::kDouble);
    };
    return {reduce(z.real), reduce(z.imaginary), DType::kDouble};
  }

  Value Restored(const Value& x, const Value& exponent) const {
    return scales_ ? Ldexp(x, exponent) : Convert(x, DType::kFloat);
  }

 private:
  bool scales_;
};

// a + b c
Value PlusProduct(const Value& a, const Value& b, const Value& c) {
  return Addcmul(a, b, c, Scalar::Integer(1));
}

// y, or 0 where x is 0.
Value ZeroWith(const Value& x, const Value& y) { return UnlessEqual(x, 0, 0, y); }

// The textbook formula, in double, where no square of a float leaves the range. A huge divisor
// stands in for an infinite one.
Complex QuotientOfFloats(const Complex& a, const Complex& b) {
  const auto divisor = [](const Value& x) {
    return Apply(Opcode::kClamp, {Convert(x, DType::kDouble)},
                 {Scalar::Real(-0x1p400), Scalar::Real(0x1p400)});
  };
  const Value u = divisor(b.real);
  const Value v = divisor(b.imaginary);
  const Value norm = PlusProduct(u * u, v, v);
  const Value scale = Reciprocal(norm);
  const Value w = UnlessEqual(norm, 0, 1, u);  // so that each part is divided by 0
  const Value x = Convert(a.real, DType::kDouble);
  const Value y = Convert(a.imaginary, DType::kDouble);
  return {Convert(PlusProduct(x * w, y, v) * scale, DType::kFloat),
          Convert(Addcmul(y * w, x, v, Scalar::Integer(-1)) * scale, DType::kFloat), DType::kFloat};
}

// Smith's method, which PyTorch uses too, on operands whose exponents are set aside. Where the
// divisor's imaginary part is the larger, the parts of both change places, which conjugates the
// quotient.
Complex QuotientOfDoubles(const Complex& a, const Complex& b) {
  constexpr DType kType = DType::kDouble;
  const Value stays = Abs(b.real) >= Abs(b.imaginary);
  const auto order = [&](const Complex& z) {
    return Complex{Where(stays, z.real, z.imaginary), Where(stays, z.imaginary, z.real), kType};
  };
  const Rescaling rescaling(kType);
  const Complex divisor = order(b);
  const Value down = Exponent(divisor.real);
  const Complex d = rescaling.Reduced(divisor, down);
  const Value ratio = ZeroWith(d.imaginary, d.imaginary / d.real);
  const Value length = ZeroWith(d.real, PlusProduct(d.real, d.imaginary, ratio));  // never -0
  // Over 0, a part must not underflow, so the dividend is left as it is.
  const Value up = ZeroWith(d.real, rescaling.ExponentOf(a));
  const Complex n = rescaling.Reduced(order(a), up);
  const Value exponent = up - down;
  const auto divide = [&](const Value& x) { return Ldexp(x / length, exponent); };
  const Value real = divide(PlusProduct(n.real, n.imaginary, ratio));
  const Value imaginary = divide(Addcmul(n.imaginary, n.real, ratio, Scalar::Integer(-1)));
  return {real, Where(stays, imaginary, -imaginary), kType};
}

}  // namespace

View RealPart(View view) {
  if (!IsComplex(view)) return view;
  view.dtype = PartTypeOf(view.dtype);
  view.offset *= 2;
  for (int64_t& stride : view.strides) stride *= 2;
  return view;
}

View ImaginaryPart(const View& view) {
  View part = RealPart(view);
  ++part.offset;
  return part;
}

View PairsOf(const View& view) {
  const int axis = view.shape.rank;
  View pairs = RealPart(view).Unsqueeze(axis);
  pairs.shape.sizes[axis] = 2;
  pairs.strides[axis] = view.Empty() ? 0 : 1;
  return pairs;
}

bool AllHavePairs(std::initializer_list<View> views) {
  const Shape& shape = views.begin()->shape;
  return shape.rank < kMaxRank && std::ranges::all_of(views, [&](const View& view) {
           return IsComplex(view) && view.shape == shape;
         });
}

Status MapPairs(PlanBuilder& plan, Opcode opcode, const View& a, const View& b, const View& out) {
  Program p(DType::kComplex64, DType::kComplex64);
  return plan.Map(p, Apply(opcode, {p.Load(a), p.Load(b)}), out);
}

Status AddConversion(PlanBuilder& plan, const View& from, const View& to) {
  if (from.dtype == to.dtype || !AnyComplex(from, to)) {
    plan.Add(Copy{}, {from}, {to});
  } else if (AllHavePairs({from, to})) {
    plan.Add(Copy{}, {PairsOf(from)}, {PairsOf(to)});
  } else if (IsComplex(to)) {
    const DType type = PartTypeOf(to.dtype);
    const View real = RealPart(from);
    const View imaginary = ImaginaryPart(from);
    Program p(type);
    return plan.Map(p, {p.Load(real), IsComplex(from) ? p.Load(imaginary) : p.Hold(0)},
                    {RealPart(to), ImaginaryPart(to)});
  } else if (to.dtype == DType::kBool) {
    Program p(DType::kBool, DType::kBool);
    return plan.Map(p, p.Load(from), to);
  } else {
    plan.Add(Copy{}, {RealPart(from)}, {to});
  }
  return {};
}

Complex operator+(const Complex& a, const Complex& b) {
  return {a.real + b.real, a.imaginary + b.imaginary, a.part_type, a.is_real && b.is_real};
}

Complex operator-(const Complex& a, const Complex& b) {
  return {a.real - b.real, a.imaginary - b.imaginary, a.part_type, a.is_real && b.is_real};
}

Complex operator-(const Complex& z) { return {-z.real, -z.imaginary, z.part_type, z.is_real}; }

Complex Conjugate(const Complex& z) { return {z.real, -z.imaginary, z.part_type, z.is_real}; }

// No product is fused with a sum, so that a number times its conjugate is exactly real.
Complex operator*(const Complex& a, const Complex& b) {
  const Value real = a.real * b.real;
  if (a.is_real && b.is_real) return {real, a.imaginary, a.part_type, true};
  if (a.is_real) return {real, a.real * b.imaginary, a.part_type};
  if (b.is_real) return {real, a.imaginary * b.real, a.part_type};
  return {real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real,
          a.part_type};
}

Value operator==(const Complex& a, const Complex& b) {
  return (a.real == b.real) & (a.imaginary == b.imaginary);
}

Complex operator/(const Complex& a, const Complex& b) {
  const DType type = a.part_type;
  if (b.is_real)
    return {a.real / b.real, a.is_real ? a.imaginary : a.imaginary / b.real, type, a.is_real};
  return type == DType::kDouble ? QuotientOfDoubles(a, b) : QuotientOfFloats(a, b);
}

// Floats are widened, so that their result is rounded only once.
Value Abs(const Complex& z) {
  return Convert(Hypot(Convert(z.real, DType::kDouble), Convert(z.imaginary, DType::kDouble)),
                 z.part_type);
}

Complex Sign(const Complex& z) {
  const Rescaling rescaling(z.part_type);
  const Complex reduced = rescaling.Reduced(z, rescaling.ExponentOf(z));
  const Value size = Hypot(reduced.real, reduced.imaginary);
  const auto divide = [&](const Value& x) {
    return Convert(ZeroWith(size, x / size), z.part_type);
  };
  return {divide(reduced.real), divide(reduced.imaginary), z.part_type};
}

// The larger part of the root is sqrt((|z| + |x|) / 2), which does not cancel, and the product of
// both parts is y / 2.
Complex Sqrt(const Complex& z) {
  const Rescaling rescaling(z.part_type);
  const Value exponent = rescaling.ExponentOf(z);
  const Value half = z.part_type == DType::kDouble ? Floor(exponent * 0.5) : 0;
  const Complex reduced = rescaling.Reduced(z, half + half);
  const Value size = Hypot(reduced.real, reduced.imaginary);
  const Value larger = rescaling.Restored(Sqrt((size + Abs(reduced.real)) * 0.5), half);
  const Value smaller = ZeroWith(larger, Abs(z.imaginary) / (larger + larger));
  const Value is_left = z.real < 0;
  return {Where(is_left, smaller, larger), CopySign(Where(is_left, larger, smaller), z.imaginary),
          z.part_type};
}

ComplexProgram::ComplexProgram(ComplexOperands operands, const View& out)
    : ComplexProgram(operands, out, PartTypeFor(operands, out)) {}

ComplexProgram::ComplexProgram(ComplexOperands operands, const View& out, DType part_type)
    : out_(out),
      compute_type_(ComputeTypeFor(operands, part_type)),
      program_(part_type, compute_type_) {
  const auto* const cause = std::ranges::find_if(operands, [](const Operand& operand) {
    return operand.view != nullptr ? IsComplex(*operand.view) : IsComplex(*operand.scalar);
  });
  if (cause == operands.end()) return;
  cause_ = cause->view != nullptr ? cause->view->name : cause->scalar->name;
}

Value ComplexProgram::LoadPart(const View& part) {
  return program_.Load(parts_[std::min(part_count_++, parts_.size() - 1)] = part);
}

Complex ComplexProgram::Load(const Operand& operand) {
  if (operand.view == nullptr) {
    const ScalarArgument& scalar = *operand.scalar;
    return {program_.Hold(scalar), program_.Hold(scalar.imaginary), compute_type_,
            !scalar.is_complex};
  }
  const View& view = *operand.view;
  return {LoadPart(RealPart(view)),
          IsComplex(view) ? LoadPart(ImaginaryPart(view)) : program_.Hold(0), compute_type_,
          !IsComplex(view)};
}

Complex ComplexProgram::Constant(const Scalar& real) { return Load(ScalarArgument{real}); }

Status ComplexProgram::Map(PlanBuilder& plan, const Complex& value) {
  if (!IsComplex(out_)) {
    return Invalid(out_.name, " has dtype ", out_.dtype, "; expected one of ", kComplexTypes,
                   ", since ", cause_, " is complex");
  }
  return plan.Map(program_, {value.real, value.imaginary}, {RealPart(out_), ImaginaryPart(out_)});
}

Status ComplexProgram::Map(PlanBuilder& plan, const Value& value) {
  if (!IsComplex(out_)) return plan.Map(program_, value, out_);
  return Map(plan, Complex{value, program_.Hold(0), compute_type_});
}

}  // namespace foothill

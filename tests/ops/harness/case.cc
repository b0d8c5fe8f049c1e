#include "harness/case.h"

#include <algorithm>
#include <numeric>
#include <sstream>
#include <utility>

namespace foothill::test {
namespace {

aclDataType ChooseDType(const Parameter& tensor, size_t index, const DTypes& wishes) {
  if (tensor.dtypes.empty()) return wishes.front();
  const aclDataType wish = wishes[std::min(index, wishes.size() - 1)];
  const bool allowed = std::count(tensor.dtypes.begin(), tensor.dtypes.end(), wish) > 0;
  return allowed ? wish : tensor.dtypes.front();
}

// A whole-tensor selection takes () or (1), and keep_dim chooses between them.
Shape SelectedShape(const Case& c) {
  const bool keep = c.attributes.keep_dim;
  if (c.op->rule == ShapeRule::kSelectAll) return keep ? Shape{1} : Shape{};
  Shape shape = c.views[0].shape;
  if (shape.empty()) return shape;
  shape[c.Axis()] = 1;
  if (!keep) shape.erase(shape.begin() + c.Axis());
  return shape;
}

void ShapeSelectedOutputs(Case& c) {
  if (!c.op->Selects()) return;
  for (size_t i = 1; i < c.views.size(); ++i) c.views[i].Reshape(SelectedShape(c));
}

}  // namespace

int64_t Case::Axis() const {
  const int64_t rank = std::max<int64_t>(std::ssize(views[0].shape), 1);
  return attributes.dim < 0 ? attributes.dim + rank : attributes.dim;
}

int64_t Case::SliceLength() const {
  const Shape& shape = views[0].shape;
  return op->HasDim() && !shape.empty() ? shape[Axis()] : Count(shape);
}

View Case::BySlices(size_t index) const {
  const bool has_axis = op->HasDim() && (index == 0 || !op->Selects());
  return has_axis ? views[index].WithAxisLast(Axis()) : views[index];
}

Case PlainCase(const Operator& op, const DTypes& dtypes, const Shape& shape, int64_t dim) {
  Case c;
  c.op = &op;
  c.attributes.dim = dim;
  c.attributes.count = Count(shape);
  for (size_t i = 0; i < op.tensors.size(); ++i) {
    View& view = c.views.emplace_back();
    view.dtype = ChooseDType(op.tensors[i], i, dtypes);
    view.buffer = static_cast<int>(i);
    view.Reshape(shape);
    c.data.push_back(op.tensors[i].usual);
  }
  ShapeSelectedOutputs(c);
  return c;
}

Case Example(std::string_view op, const DTypes& dtypes, const Shape& shape,
             const std::vector<Distribution>& data, int64_t dim) {
  Case c = PlainCase(Find(op), dtypes, shape, dim);
  std::copy(data.begin(), data.end(), c.data.begin());
  return c;
}

Case DrawCase(const Operator& op, const DTypes& dtypes, const Shape& shape, int64_t dim, Rng& rng) {
  Case c = PlainCase(op, dtypes, shape, dim);
  c.seed = rng.Bits();
  c.attributes.keep_dim = rng.Chance(0.5);
  if (op.draw_attributes != nullptr) op.draw_attributes(c.attributes, c.SliceLength(), rng);
  ShapeSelectedOutputs(c);
  return c;
}

std::vector<DTypes> DTypeMixes(const Operator& op) {
  std::vector<DTypes> mixes = {{}};
  for (const Parameter& tensor : op.tensors) {
    std::vector<DTypes> longer;
    for (const DTypes& mix : mixes) {
      for (const aclDataType dtype : tensor.dtypes.empty() ? DTypes{mix[0]} : tensor.dtypes) {
        longer.emplace_back(mix).push_back(dtype);
      }
    }
    mixes = std::move(longer);
  }
  return mixes;
}

DTypes DrawUnmixedDTypes(const Operator& op, aclDataType dtype, Rng& rng) {
  DTypes dtypes(op.tensors.size(), dtype);
  const Parameter& last = op.tensors.back();
  const bool mask = last.role == Role::kOut && !last.dtypes.empty() && last.dtypes[0] == ACL_BOOL;
  if (mask && rng.Chance(0.6)) dtypes.back() = ACL_BOOL;
  return dtypes;
}

DTypes DrawDTypes(const Operator& op, Rng& rng) {
  const aclDataType first = rng.Chance(0.25) ? ACL_FLOAT : rng.Pick(op.tensors[0].dtypes);
  DTypes dtypes = DrawUnmixedDTypes(op, first, rng);
  for (size_t i = 1; i < dtypes.size(); ++i) {
    if (!op.tensors[i].dtypes.empty() && rng.Chance(0.2))
      dtypes[i] = rng.Pick(op.tensors[i].dtypes);
  }
  return dtypes;
}

Shape Dims(const Operator& op, const Shape& shape) {
  Shape dims(op.HasDim() ? std::max<size_t>(shape.size(), 1) : 1);
  std::iota(dims.begin(), dims.end(), 0);
  return dims;
}

void ArrangeAll(Case& c, Layout layout, Rng& rng) {
  for (View& view : c.views) Arrange(view, layout, rng);
}

void ArrangeAtRandom(Case& c, Rng& rng) {
  for (size_t i = 0; i < c.views.size(); ++i) {
    const Layout any = rng.Pick(Layouts(c.op->tensors[i].Written()));
    Arrange(c.views[i], rng.Pick({any, any, Layout::kScrambled}), rng);
  }
}

void AddSpecials(Case& c, double share) {
  for (size_t i = 0; i < c.data.size(); ++i) {
    if (c.op->tensors[i].Read()) c.data[i] = Mix(c.data[i], c.op->tensors[i].special, share);
  }
}

std::string Describe(const Case& c) {
  const Attributes& a = c.attributes;
  std::ostringstream text;
  text << c.op->name;
  for (size_t i = 0; i < c.views.size(); ++i) {
    const View& view = c.views[i];
    text << "\n  " << c.op->tensors[i].name << ": " << Info(view.dtype).name << ' '
         << Describe(view.shape) << ", strides " << Describe(view.strides) << ", offset "
         << view.offset << ", buffer " << view.buffer;
    if (c.op->tensors[i].Read()) text << ", " << c.data[i].name;
  }
  text << "\n  dim " << a.dim << ", keepDim " << a.keep_dim << ", k " << a.k << ", eps " << a.eps
       << ", count " << a.count << ", lambda " << a.lambda << ", seed " << a.seed << ", offset "
       << a.offset << "\n  data seed " << c.seed << ", float mode "
       << static_cast<int>(c.float_mode);
  return text.str();
}

}  // namespace foothill::test

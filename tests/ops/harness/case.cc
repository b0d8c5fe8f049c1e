#include "harness/case.h"

#include <stdexcept>

#include "harness/call.h"
#include "harness/extremes.h"

namespace foothill::test {

std::vector<Argument*> Case::Tensors() {
  std::vector<Argument*> tensors;
  for (Argument& a : arguments) {
    if (a.IsTensor() && a.given) tensors.push_back(&a);
  }
  return tensors;
}

Argument& Case::operator[](std::string_view name) {
  for (Argument& a : arguments) {
    if (a.name == name) return a;
  }
  throw std::logic_error(row->op + (" has no argument " + std::string(name)));
}

void Assume(bool holds) {
  if (!holds) throw Declined();
}

Case DrawCase(const Row& row, const Request& request) {
  Case c{.row = &row, .request = request, .seed = Rng(~request.seed).Bits()};
  if (row.is_example) c.traits.rounds = 1;
  Call call(c, nullptr);
  row.body(call);
  if (!call.ran()) Fail(c, "the row did not run its call");
  return c;
}

Case CaseOf(std::string_view op, const DTypes& dtypes, const Shape& shape,
            const std::vector<Distribution>& data, int64_t dim) {
  Case c = DrawCase(FindRow(op), {.shape = shape, .dim = dim, .dtypes = dtypes});
  for (size_t i = 0; i < data.size(); ++i) c.tensor(i).data = data[i];
  return c;
}

std::vector<Argument*> Movable(Case& c) {
  std::vector<Argument*> tensors = c.Tensors();
  std::erase_if(tensors, [](const Argument* tensor) { return tensor->fixed; });
  return tensors;
}

const std::vector<Layout>& LayoutsFor(const Argument& tensor) {
  return Layouts(tensor.IsWritten() || tensor.as_drawn);
}

void ArrangeAll(Case& c, Layout layout, Rng& rng) {
  for (Argument* tensor : Movable(c)) Arrange(*tensor, layout, rng);
}

void ArrangeAtRandom(Case& c, Rng& rng) {
  for (Argument* tensor : Movable(c)) {
    const Layout any = rng.Pick(LayoutsFor(*tensor));
    Arrange(*tensor, rng.Pick({any, any, Layout::kScrambled}), rng);
  }
}

void AddSpecials(Case& c, double share) {
  for (Argument* tensor : c.Tensors()) {
    if (tensor->specials.draw) tensor->data = Mix(tensor->data, tensor->specials, share);
  }
}

void MakeExtreme(Case& c, Rng& rng) {
  for (Argument* tensor : c.Tensors()) {
    if (!tensor->IsRead() || tensor->as_drawn || !Contains(kReals, tensor->dtype)) continue;
    tensor->data = tensor->extremes.draw ? tensor->extremes : Extremes(rng);
  }
}

void Vary(Case& c, bool mixes_layouts, Rng& rng) {
  if (!c.request.large && rng.Chance(0.3)) AddSpecials(c, rng.Pick({0.002, 0.05, 0.5}));
  if (!mixes_layouts) return;
  const bool alike = rng.Chance(0.2);
  const Layout common = rng.Pick(Layouts(true));
  for (Argument* tensor : Movable(c)) {
    const Layout any = rng.Pick(LayoutsFor(*tensor));
    const Layout layout = alike ? common : rng.Pick({any, any, Layout::kScrambled, Layout::kDense});
    Arrange(*tensor, layout, rng);
    for (int64_t axis = 0; axis < tensor->rank() && layout == Layout::kScrambled; ++axis) {
      if (tensor->shape[axis] == 1) tensor->strides[axis] = rng.Pick({0, -5, 1 << 30});
    }
  }
}

void Fail(const Case& c, const std::string& what) {
  std::string text = what + "\nin round " + std::to_string(c.request.round) + " of " + c.row->op;
  for (const Argument& a : c.arguments) text += "\n  " + Describe(a);
  throw std::runtime_error(text + "\n  data seed " + std::to_string(c.seed) + ", float mode " +
                           std::to_string(static_cast<int>(c.float_mode)));
}

}  // namespace foothill::test

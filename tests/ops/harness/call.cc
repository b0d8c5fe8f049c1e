#include "harness/call.h"

#include <algorithm>
#include <cmath>

namespace foothill::test {

using Kind = Argument::Kind;

namespace {

Real AsScalar(aclDataType dtype, Real value) {
  const Element element = EncodeScalar(dtype, value);
  return dtype == ACL_UINT64 ? value : Decode(dtype, &element);
}

}  // namespace

Call::Call(Case& drawn, Arguments* results)
    : Rng(drawn.request.seed), case_(drawn), results_(results) {}

void Call::Rounds(int small, int large_ones) {
  case_.traits.rounds = small;
  case_.traits.large_rounds = large_ones;
}

aclDataType Call::Steered(const DTypes& dtypes, aclDataType drawn) {
  const DTypes& asked = request().dtypes;
  std::vector<DTypes>& choices = case_.traits.dtype_choices;
  if (!asked.empty()) {
    const aclDataType wish = asked[std::min(choices.size(), asked.size() - 1)];
    if (Contains(dtypes, wish)) drawn = wish;
  }
  if (choices.empty()) first_dtype_ = drawn;
  choices.push_back(dtypes);
  return drawn;
}

aclDataType Call::DType(const DTypes& dtypes) {
  return DType(dtypes, first_dtype_, case_.traits.dtype_choices.empty() ? 0.25 : 0.8);
}

aclDataType Call::DType(const DTypes& dtypes, aclDataType usual, double share_of_usual) {
  return Steered(dtypes,
                 Chance(share_of_usual) && Contains(dtypes, usual) ? usual : Rng::Pick(dtypes));
}

int64_t Call::Length(int64_t limit) {
  // A row that draws no whole shape gets the requested length on some of its axes.
  if (const auto& shape = request().shape; shape && !case_.traits.takes_shape && Chance(0.5)) {
    const int64_t asked = shape->empty() ? 1 : shape->back();
    if (asked >= 1 && asked <= limit) return asked;
  }
  const int64_t length = Chance(0.2) ? (int64_t{8} << Below(9)) + Between(-1, 1)
                                     : Between(1, Pick<int64_t>({2, 4, 8, 40, 300, limit}));
  return length <= limit ? length : Between(1, limit);
}

// Leading axes are added or merged until the rank is in range.
Shape Call::RequestedShape(int min_rank, int max_rank) {
  Shape shape = request().shape.value_or(Shape{});
  while (std::ssize(shape) < min_rank) shape.insert(shape.begin(), 1);
  for (; std::ssize(shape) > max_rank; shape.erase(shape.begin())) shape[1] *= shape[0];
  return shape;
}

Shape Call::FilledShape(int min_rank, int max_rank) {
  case_.traits.takes_shape = true;
  if (request().shape) {
    Shape shape = RequestedShape(min_rank, max_rank);
    std::replace(shape.begin(), shape.end(), int64_t{0}, int64_t{1});
    return shape;
  }
  if (large()) min_rank = std::min(std::max(min_rank, 2), max_rank);
  const int usual = std::clamp(static_cast<int>(Between(1, 3)), min_rank, max_rank);
  Shape shape(large() || Chance(0.7) ? usual : Between(min_rank, max_rank));
  int64_t room = large() ? 290000 : 3000;
  for (int64_t i = 0; i < std::ssize(shape); ++i) {
    const double share = std::pow(room, 1.0 / static_cast<double>(std::ssize(shape) - i));
    shape[i] = large() ? static_cast<int64_t>(share) + Below(3) : Length(room);
    room = std::max<int64_t>(room / shape[i], 1);
    std::swap(shape[i], shape[Below(i + 1)]);
  }
  return shape;
}

Shape Call::AnyShape(int min_rank, int max_rank) {
  Shape shape = FilledShape(min_rank, max_rank);
  if (request().shape) return RequestedShape(min_rank, max_rank);
  if (!large() && !request().refusals && !shape.empty() && Chance(0.06)) {
    shape[Below(std::ssize(shape))] = 0;
  }
  return shape;
}

Shape Call::BroadcastSource(Shape shape) {
  shape.erase(shape.begin(), shape.begin() + Below(std::ssize(shape) + 1));
  for (int64_t& size : shape) size = Chance(0.4) ? 1 : size;
  return shape;
}

Broadcast Call::BroadcastShapes(bool in_place) {
  case_.traits.broadcasts = true;
  Broadcast shapes = request().broadcast.value_or(Broadcast(AnyShape()));
  Assume(!in_place || shapes.first == shapes.result);
  if (request().broadcast || request().shape || Chance(0.3)) return shapes;
  (in_place || Chance(0.6) ? shapes.second : shapes.first) = BroadcastSource(shapes.result);
  return shapes;
}

int64_t Call::Axis(int64_t rank) {
  case_.traits.takes_dim = true;
  const int64_t axes = std::max<int64_t>(rank, 1);
  return (request().dim.value_or(Below(axes)) % axes + axes) % axes;
}

Shape Call::Axes(int64_t rank) {
  Shape axes = {Axis(rank)};
  for (int64_t axis = axes[0] + 1; axis < rank && !large(); ++axis) {
    if (Chance(0.4)) axes.push_back(axis);
  }
  return axes;
}

Argument& Call::Add(const char* name, Kind kind) {
  Argument& argument = case_.arguments.emplace_back();
  argument.name = name;
  argument.kind = kind;
  if (argument.IsTensor()) argument.buffer = tensors_++;
  return argument;
}

Argument& Call::In(const char* name, aclDataType dtype, Shape shape, Distribution data) {
  Argument& tensor = Add(name, Kind::kIn);
  tensor.dtype = dtype;
  tensor.shape = std::move(shape);
  tensor.data = std::move(data);
  return tensor;
}

Argument& Call::InOut(const char* name, aclDataType dtype, Shape shape, Distribution data) {
  Argument& tensor = In(name, dtype, std::move(shape), std::move(data));
  tensor.kind = Kind::kInOut;
  return tensor;
}

Argument& Call::Out(const char* name, aclDataType dtype, Shape shape) {
  Argument& tensor = In(name, dtype, std::move(shape), {});
  tensor.kind = Kind::kOut;
  return tensor.Tied();
}

std::pair<Argument&, Argument&> Call::BroadcastPair(const char* first, const char* second,
                                                    const DTypes& dtypes, const Distribution& data,
                                                    bool in_place) {
  const Broadcast shapes = BroadcastShapes(in_place);
  Argument& x = In(first, DType(dtypes), shapes.first, data);
  Argument& y = In(second, DType(dtypes), shapes.second, data);
  if (in_place) x.kind = Kind::kInOut;
  const Shape& shape = shapes.result;
  const bool plain = x.shape == y.shape && x.rank() >= 2 && shape[0] != shape[1] &&
                     *std::min_element(shape.begin(), shape.end()) > 1;
  for (Argument* tensor : {&x, &y}) {
    tensor->WithSpecials().RefusesAllBut(dtypes);
    if (plain)
      tensor->RefusesShapes(Lookalikes(shape)).bad_shapes.resize(tensor->IsWritten() ? 7 : 4);
  }
  return {x, y};
}

Argument& Call::List(const char* name) { return Add(name, Kind::kList); }

Argument& Call::Item(aclDataType dtype, Shape shape, Distribution data) {
  const Argument& previous = case_.arguments.back();
  Argument& tensor = In(previous.name, dtype, std::move(shape), std::move(data));
  tensor.in_list = true;
  tensor.place = previous.in_list ? previous.place + 1 : 0;
  return tensor;
}

Argument& Call::InOutItem(aclDataType dtype, Shape shape, Distribution data) {
  Argument& tensor = Item(dtype, std::move(shape), std::move(data));
  tensor.kind = Kind::kInOut;
  return tensor;
}

Argument& Call::OutItem(aclDataType dtype, Shape shape) {
  Argument& tensor = Item(dtype, std::move(shape), {});
  tensor.kind = Kind::kOut;
  return tensor.Tied();
}

Argument& Call::OutIf(bool wanted, const char* name, aclDataType dtype, Shape shape) {
  Argument& tensor = Out(name, dtype, std::move(shape)).Optional(wanted || Chance(0.4));
  tensor.wanted = wanted;
  if (wanted) return tensor;
  if (Chance(0.5)) tensor.shape = {0};
  return tensor.Unchecked().Lenient();
}

Argument& Call::Scalar(const char* name, Real value, aclDataType dtype) {
  Argument& scalar = Add(name, Kind::kScalar);
  scalar.dtype = dtype;
  scalar.value = AsScalar(dtype, value);
  return scalar;
}

Argument& Call::Scalars(const char* name, const std::vector<Real>& values, aclDataType dtype) {
  Argument& list = Add(name, Kind::kScalars);
  list.dtype = dtype;
  for (const Real value : values) list.scalars.push_back(AsScalar(dtype, value));
  return list;
}

Argument& Call::Integers(const char* name, Shape values) {
  Argument& array = Add(name, Kind::kArray);
  array.shape = std::move(values);
  return array;
}

Argument& Call::Floats(const char* name, const std::vector<Real>& values) {
  Argument& array = Scalars(name, values, ACL_FLOAT);
  array.kind = Kind::kFloatArray;
  return array;
}

Argument& Call::Bools(const char* name, Shape values) {
  Argument& array = Integers(name, std::move(values));
  array.kind = Kind::kBools;
  return array;
}

Argument& Call::Text(const char* name, const char* text) {
  Argument& argument = Add(name, Kind::kText);
  argument.text = text;
  return argument;
}

Argument& Call::Value(const char* name, Real value) {
  Argument& argument = Add(name, Kind::kValue);
  argument.value = value;
  return argument;
}

Argument& Call::Null(const char* name) { return Add(name, Kind::kText).Optional(false); }

int64_t Call::Choice(const char* name, int64_t low, int64_t high) {
  const int64_t choice = Between(low, high);
  Value(name, choice).Refuses({low - 1.0L, high + 1.0L});
  return choice;
}

std::vector<bool> Call::Mask(const char* name, int count) {
  Shape flags(count);
  for (int64_t& flag : flags) flag = large() || Chance(0.75) ? 1 : 0;
  Bools(name, flags).RefusesShapes({Shape(count - 1, 1), Shape(count + 1, 1)});
  return {flags.begin(), flags.end()};
}

int64_t Call::Dim(const char* name, int64_t rank, int64_t axis) {
  const int64_t axes = std::max<int64_t>(rank, 1);
  const auto beyond = static_cast<Real>(axes);
  const bool from_the_end = request().dim.value_or(Between(-1, 0)) < 0;
  Value(name, from_the_end ? axis - axes : axis)
      .Refuses({beyond, -beyond - 1, 8, -9, 0x1p32, 0x1p63L - 1, -0x1p63});
  return axis;
}

Shape Call::Dims(const char* name, int64_t rank, const Shape& axes) {
  rank = std::max<int64_t>(rank, 1);
  Shape dims = axes;
  for (int64_t& dim : dims) dim -= Chance(0.5) ? rank : 0;
  std::swap(dims[0], dims[Below(std::ssize(dims))]);
  if (std::ssize(dims) == rank && Chance(0.5)) dims.clear();
  Integers(name, dims).RefusesShapes({{rank}, {-rank - 1}, {0, -rank}, {INT64_MIN}});
  return axes;
}

void Call::Refuses(const char* word, std::function<void()> spoil) {
  spoilers_.emplace_back(word, std::move(spoil));
}

bool Call::Run() {
  ran_ = true;
  // The row holds references to the arguments, so each is assigned in its place.
  Arguments& arguments = case_.arguments;
  if (results_ != nullptr) {
    Require(results_->size() == arguments.size(), "the row declares the same arguments each time");
    std::move(results_->begin(), results_->end(), arguments.begin());
    return true;
  }
  for (Argument& a : arguments) {
    if (a.IsTensor() && !a.fixed) a.Reshape(a.shape);
  }
  if (!request().refusals) return false;
  const Arguments valid = arguments;
  for (const auto& [word, spoil] : spoilers_) {
    spoil();
    case_.refusals.emplace_back(word, arguments);
    std::copy(valid.begin(), valid.end(), arguments.begin());
  }
  return false;
}

}  // namespace foothill::test

#include "recipes/recipe.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <string_view>

#include "recipes/stage.h"

namespace foothill::test::recipes {
namespace {

using Kind = Argument::Kind;

const std::vector<aclFormat> kChannelsLast = {ACL_FORMAT_NHWC, ACL_FORMAT_NDHWC, ACL_FORMAT_HWCN};

uint64_t Mixed(uint64_t hash, std::string_view bytes) {
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return hash;
}

uint64_t SeedOf(const Recipe& recipe, Trial trial, int round) {
  const int number = static_cast<int>(trial == Trial::kDigest ? Trial::kLarge : trial);
  return Rng(Mixed(Mixed(number + 8 * round, recipe.op), recipe.name)).Bits();
}

void Place(Argument& tensor, Layout layout, Rng& rng) {
  View view{.shape = tensor.shape, .strides = {}};
  Arrange(view, layout, rng);
  tensor.strides = view.strides;
  tensor.offset = view.offset;
  for (int64_t axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.shape[axis] == 1 && layout == Layout::kScrambled) {
      tensor.strides[axis] = rng.Pick({0, -5, 1 << 30});
    }
  }
}

}  // namespace

Call::Call(const Recipe& recipe, Trial trial, int round)
    : Rng(SeedOf(recipe, trial, round)), recipe_(recipe), trial_(trial), round_(round) {
  Rounds(recipe.is_example ? 1 : 40);
}

void Call::Rounds(int small, int large_ones) {
  rounds_ = large() ? large_ones : trial_ == Trial::kRefusals ? std::min(small, 6) : small;
}

int64_t Call::Length(int64_t limit) {
  const int64_t length = Chance(0.2) ? (int64_t{8} << Below(9)) + Between(-1, 1)
                                     : Between(1, Pick<int64_t>({2, 4, 8, 40, 300, limit}));
  return length <= limit ? length : Between(1, limit);
}

Shape Call::FilledShape(int min_rank, int max_rank) {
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
  if (!large() && trial_ != Trial::kRefusals && !shape.empty() && Chance(0.06)) {
    shape[Below(std::ssize(shape))] = 0;
  }
  return shape;
}

Shape Call::BroadcastSource(Shape shape) {
  shape.erase(shape.begin(), shape.begin() + Below(std::ssize(shape) + 1));
  for (int64_t& size : shape) size = Chance(0.4) ? 1 : size;
  return shape;
}

Argument& Call::Add(const char* name, Kind kind) {
  return arguments_.emplace_back(
      Argument{.name = name, .kind = kind, .buffer = std::ssize(arguments_)});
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

Argument& Call::List(const char* name) { return Add(name, Kind::kList); }

Argument& Call::Item(aclDataType dtype, Shape shape, Distribution data) {
  Argument& tensor = In(arguments_.back().name, dtype, std::move(shape), std::move(data));
  tensor.in_list = true;
  return tensor;
}

Argument& Call::Scalar(const char* name, Real value, aclDataType dtype) {
  Argument& scalar = Add(name, Kind::kScalar);
  const Element element = EncodeScalar(dtype, value);
  scalar.dtype = dtype;
  scalar.value = dtype == ACL_UINT64 ? value : Decode(dtype, &element);
  return scalar;
}

Argument& Call::Integers(const char* name, Shape values) {
  Argument& array = Add(name, Kind::kIntegers);
  array.shape = std::move(values);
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

int64_t Call::Dim(const char* name, int64_t rank) {
  const int64_t axes = std::max<int64_t>(rank, 1);
  const int64_t axis = Below(axes);
  const auto beyond = static_cast<Real>(axes);
  Value(name, Chance(0.5) ? axis : axis - axes).Refuses({beyond, -beyond - 1, 0x1p32, -0x1p63});
  return axis;
}

void Call::Refuses(const char* word, std::function<void()> spoil) {
  spoilers_.emplace_back(word, std::move(spoil));
}

void Call::Require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("expected that ") + what);
}

void Call::LayOut() {
  const bool mixed = trial_ == Trial::kLayouts || (trial_ == Trial::kOverlap && Chance(0.4)) ||
                     (large() && round_ % 2 == 1);
  const bool alike = Chance(0.2);
  const Layout common = Pick(Layouts(true));
  const double share = Chance(0.3) && !large() ? Pick({0.002, 0.05, 0.5}) : 0;
  for (Argument& tensor : arguments_) {
    if (!tensor.IsTensor()) continue;
    if (tensor.specials.draw && share > 0) tensor.data = Mix(tensor.data, tensor.specials, share);
    if (trial_ == Trial::kLayouts && round_ % 4 == 3 && tensor.format == ACL_FORMAT_ND) {
      tensor.format = tensor.channels_first ? ACL_FORMAT_NCHW : kChannelsLast[round_ % 3];
    }
    if (tensor.fixed) continue;
    const Layout any = Pick(Layouts(tensor.IsWritten() || tensor.as_drawn));
    const Layout own = Pick({any, any, Layout::kScrambled, Layout::kDense});
    Place(tensor, !mixed ? Layout::kDense : alike ? common : own, *this);
  }
}

// Puts an output in the memory of an input: as the same view, or anywhere near its start.
void Call::ShareMemory() {
  std::vector<std::pair<Argument*, Argument*>> pairs;
  for (Argument& out : arguments_) {
    for (Argument& in : arguments_) {
      if (!out.IsWritten() || in.kind != Kind::kIn || !out.given || !in.given) continue;
      if (out.fixed || in.fixed || in.dtype == ACL_INT4) continue;
      if (out.IsRead() && (out.dtype != in.dtype || out.as_drawn)) continue;
      pairs.emplace_back(&in, &out);
    }
  }
  if (pairs.empty()) return;
  const auto [in, out] = Pick(pairs);
  out->buffer = in->buffer;
  if (in->shape == out->shape && Chance(0.7)) {
    in->strides = out->strides;
    in->offset = out->offset;
  }
  if (Chance(0.4)) Pick({in, out})->offset += Pick({1, 2, 64});
}

void Call::CheckRefusals() {
  const Stage stage(recipe_, arguments_, *this);
  const std::deque<Argument> valid = arguments_;
  const auto refused = [&](const char* word, aclnnStatus code = ACLNN_ERR_PARAM_INVALID) {
    stage.ExpectRefusal(code, word);
    std::copy(valid.begin(), valid.end(), arguments_.begin());
  };
  for (Argument& a : arguments_) {
    const auto spoil = [&](auto& field, const auto& values) {
      for (const auto& value : std::vector(values)) {
        field = value;
        if (a.IsTensor() && a.strides.size() != a.shape.size()) a.Dense();
        refused(a.name);
      }
    };
    if (!a.given) continue;
    if (!a.optional && a.kind != Kind::kValue) {
      a.given = false;
      refused(a.name, ACLNN_ERR_PARAM_NULLPTR);
    }
    spoil(a.value, a.bad_values);
    spoil(a.dtype, a.bad_dtypes);
    spoil(a.shape, a.bad_shapes);
    if (!a.IsTensor()) continue;
    spoil(a.dtype, DTypes{ACL_STRING, ACL_DT_UNDEFINED});
    spoil(a.format, std::vector{ACL_FORMAT_NC1HWC0});
    if (a.channels_first) spoil(a.format, kChannelsLast);
    if (a.lenient || a.count() == 0) continue;
    spoil(a.shape, std::vector{Shape(9, 1), Shape{-1}});
    Shape longer = a.rank() == 0 ? Shape{1} : a.shape;
    longer.back() += 1;
    if (a.tied) spoil(a.shape, std::vector<Shape>{longer});
    if (a.IsWritten() && a.count() > 1) spoil(a.strides, std::vector<Shape>{Shape(a.rank(), 0)});
    const auto long_axes = a.rank() - std::count(a.shape.begin(), a.shape.end(), 1);
    if (a.IsWritten() && long_axes > 1) spoil(a.strides, std::vector<Shape>{Shape(a.rank(), 1)});
  }
  const auto is_output = [](const Argument& a) {
    return a.IsWritten() && a.given && a.count() > 0;
  };
  for (auto a = arguments_.begin(); a != arguments_.end(); ++a) {
    for (auto b = a + 1; b != arguments_.end(); ++b) {
      if (!is_output(*a) || !is_output(*b)) continue;
      // The last byte of the first element of b is the first byte of that of a.
      b->Over(*a, a->offset * SizeOf(a->dtype) - (SizeOf(b->dtype) - 1)).Dense();
      refused(b->name);
    }
  }
  for (const auto& [word, spoil] : spoilers_) {
    spoil();
    for (Argument& a : arguments_) {
      if (a.IsTensor() && a.strides.size() != a.shape.size()) a.Dense();
    }
    refused(word);
  }
  stage.ExpectUntouched();
}

bool Call::Run() {
  ran_ = true;
  LayOut();
  if (trial_ == Trial::kOverlap) ShareMemory();
  if (trial_ == Trial::kRefusals) CheckRefusals();
  Stage stage(recipe_, arguments_, *this);
  stage.Launch(trial_ == Trial::kLayouts && round_ % 16 == 0, fails_at_the_wait_);
  for (Argument& a : arguments_) a.unjudged |= fails_at_the_wait_ || trial_ == Trial::kDigest;
  return !fails_at_the_wait_ && trial_ != Trial::kDigest;
}

uint64_t Try(const Recipe& recipe, Trial trial) {
  uint64_t hash = 0;
  for (int round = 0, rounds = 1; round < rounds; ++round) {
    Call c(recipe, trial, round);
    try {
      recipe.body(c);
      Call::Require(c.ran_, "the recipe runs its call");
      for (const Argument& a : c.arguments_) {
        if (!a.unjudged && std::count(a.judged.begin(), a.judged.end(), 0) > 0) {
          throw std::runtime_error(std::string("not every element was judged of ") + a.name);
        }
        const Bytes& bytes = a.after.bytes();
        hash = Mixed(hash, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
      }
    } catch (const std::exception& error) {
      std::string text =
          error.what() + ("\nin round " + std::to_string(round)) + " of " + recipe.op;
      for (const Argument& a : c.arguments_) text += "\n  " + Describe(a);
      throw std::runtime_error(text);
    }
    rounds = c.rounds_;
  }
  return hash;
}

}  // namespace foothill::test::recipes

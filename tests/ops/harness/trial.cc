#include "harness/trial.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>

namespace foothill::test {
namespace {

// FNV-1a, which gives the same seeds with every C++ library.
uint64_t SeedOf(const std::string& name) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : name) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace

Survey::Survey(const Row& row) {
  for (int round = 0; round < (row.is_example ? 1 : 6); ++round) {
    Case c;
    try {
      c = DrawCase(row, {.seed = static_cast<uint64_t>(round), .round = round});
    } catch (const Declined&) {
      continue;
    }
    if (c.traits.dtype_choices.size() >= dtype_choices.size()) Traits::operator=(c.traits);
    movable_tensors = std::max(movable_tensors, Movable(c).size());
    overlapping_pairs = std::max(overlapping_pairs, OverlappingPairs(c).size());
    ends_with_output = c.last_tensor().kind == Argument::Kind::kOut;
    takes_workspace |= c.workspace_limit > 0;
    for (const Argument* tensor : c.Tensors()) {
      has_specials |= tensor->specials.draw != nullptr;
      reads_floats |= tensor->IsRead() && Contains(kReals, tensor->dtype);
    }
  }
}

Sweep::Sweep(const Row& row, const Survey& its_survey, const Trial& trial, const Options& options)
    : Rng(0),
      survey(its_survey),
      row_(row),
      trial_(trial),
      options_(options),
      seed_(SeedOf(std::string(row.op) + '.' + row.name + '/' + trial.name)),
      sampler_(seed_) {
  const bool sampled = !survey.exhaustive && !options.exhaustive;
  if (sampled && Rng(~seed_).Below(options.share) != 0) return;
  trial.offer(*this);
  total_ = std::exchange(offered_, 0);
  wanted_ = std::min({total_, options.max_cases, sampled ? trial.sample : kEveryCase});
}

int64_t Sweep::Run() {
  trial_.offer(*this);
  return made_;
}

// Selection sampling: each set of `wanted_` cases is equally likely.
bool Sweep::Chooses() {
  const int64_t left = total_ - offered_++;
  if (wanted_ == 0 || sampler_.Below(left) >= wanted_) return false;
  --wanted_;
  return true;
}

void Sweep::RunCase(const std::function<void()>& body) {
  Rng::operator=(Rng(Rng(seed_ + offered_).Bits()));
  try {
    body();
    ++made_;
  } catch (const Declined&) {
    // The next case takes its place.
    ++wanted_;
  }
}

Case Sweep::Draw(Request request) {
  request.seed = Bits();
  return DrawCase(row_, request);
}

Case Sweep::Any(const Shape& shape, int64_t dim, const DTypes& dtypes) {
  const auto round = static_cast<int>(Below(survey.rounds));
  return Draw({.round = round, .shape = shape, .dim = dim, .dtypes = dtypes});
}

void Sweep::Check(Case c) {
  c.float_mode = options_.float_mode;
  if (!options_.digests) {
    Verify(std::move(c));
    return;
  }
  for (const Array& output : Execute(std::move(c))) {
    const Bytes& bytes = output.bytes();
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    digest_ = Rng(digest_ ^ std::hash<std::string_view>()(text)).Bits();
  }
}

DTypes Sweep::FirstDTypes() const {
  return survey.dtype_choices.empty() ? DTypes{ACL_FLOAT} : survey.dtype_choices[0];
}

DTypes Sweep::Unmixed(aclDataType dtype) {
  DTypes dtypes(std::max<size_t>(survey.dtype_choices.size(), 1), dtype);
  const bool may_be_mask = dtypes.size() > 1 && survey.ends_with_output &&
                           Contains(survey.dtype_choices.back(), ACL_BOOL);
  if (may_be_mask && Chance(0.6)) dtypes.back() = ACL_BOOL;
  return dtypes;
}

Shape Sweep::Dims(const Shape& shape) const {
  Shape dims(survey.takes_dim ? std::max<size_t>(shape.size(), 1) : 1);
  std::iota(dims.begin(), dims.end(), 0);
  return dims;
}

}  // namespace foothill::test

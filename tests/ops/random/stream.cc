#include "random/stream.h"

namespace foothill::test {
namespace {

uint64_t BitsOfKey(const Argument& a) {
  const Real value = a.IsTensor() ? a[0] : a.value;
  return value < 0 ? Modular(value) : static_cast<uint64_t>(value);
}

const Argument& KeyTensor(Call& c, const char* name) {
  return c.In(name, ACL_INT64, c.Pick({Shape{}, Shape{1}}), AnyBits())
      .RefusesAllBut({ACL_INT64})
      .RefusesShapes({{0}, {2}});
}

}  // namespace

std::array<uint32_t, 4> Philox(std::array<uint32_t, 4> words, uint64_t key) {
  auto key0 = static_cast<uint32_t>(key);
  auto key1 = static_cast<uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{words[0]} * 0xD2511F53;
    const uint64_t second = uint64_t{words[2]} * 0xCD9E8D57;
    words = {static_cast<uint32_t>(second >> 32) ^ words[1] ^ key0, static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ words[3] ^ key1, static_cast<uint32_t>(first)};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return words;
}

Argument& Overwritten(Call& c, const char* name, const DTypes& dtypes, DTypes others) {
  const aclDataType dtype = c.DType(dtypes);
  others.insert(others.end(), dtypes.begin(), dtypes.end());
  return c.InOut(name, dtype, c.AnyShape(), AnyBits()).RefusesAllBut(others);
}

KeyedStream::KeyedStream(Call& c, KeyForm form) {
  const auto any = [&] { return c.Chance(0.5) ? c.Below(1000) : static_cast<int64_t>(c.Bits()); };
  if (form == KeyForm::kPlain) {
    seed_ = &c.Value("seed", any());
    offset_ = &c.Value("offset", any());
  } else {
    seed_ = &KeyTensor(c, "seed");
    offset_ = &KeyTensor(c, "offset");
    delta_ = &c.Value("offsetDelta", any());
  }
}

uint32_t KeyedStream::Word(int64_t number) {
  const int64_t block = number / 4;
  if (block != held_) {
    const uint64_t offset = BitsOfKey(*offset_) + (delta_ != nullptr ? BitsOfKey(*delta_) : 0);
    words_ = Philox({static_cast<uint32_t>(offset), static_cast<uint32_t>(offset >> 32),
                     static_cast<uint32_t>(block), static_cast<uint32_t>(block >> 32) + (1U << 31)},
                    BitsOfKey(*seed_));
    held_ = block;
  }
  return words_[number % 4];
}

uint64_t KeyedStream::WideWord(int64_t number) {
  const uint64_t low = Word(2 * number);
  return low + (uint64_t{Word(2 * number + 1)} << 32);
}

double KeyedStream::Fraction(int64_t number, aclDataType dtype) {
  if (dtype == ACL_DOUBLE) return static_cast<double>(WideWord(number) >> 11) * 0x1p-53;
  return (Word(number) >> 8) * 0x1p-24;
}

}  // namespace foothill::test

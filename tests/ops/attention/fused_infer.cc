#include <algorithm>
#include <array>
#include <string_view>

#include "aclnnop/aclnn_fused_infer_attention_score_v2.h"
#include "attention/sizes.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// Masks that are causal, scattered, a window, or all of some rows.
Distribution DrawMask(Call& c, int64_t queries) {
  const int64_t kind = c.round() % 4;
  return Formula("mask " + std::to_string(kind), [=](Draw& draw) {
    const int64_t query = draw.slice % queries;
    const int64_t age = query + draw.length / 2 - draw.index;
    const bool masked = kind == 0   ? draw.index > query + draw.length / 8
                        : kind == 1 ? draw.rng.Chance(0.3)
                        : kind == 2 ? age < 0 || age > 20
                                    : draw.slice % 3 == 0;
    return masked ? -kInf : 8 * draw.rng.Unit() - 4;
  });
}

void DeclareUnsupportedPointers(Call& c) {
  for (const char* name :
       {"attenMask",        "seqLenQ",         "seqLenKv",         "deqScale1",
        "quantScale1",      "deqScale2",       "quantScale2",      "quantOffset2",
        "antiquantScale",   "antiquantOffset", "blockTable",       "qPadSize",
        "kvPadSize",        "kAntiquantScale", "kAntiquantOffset", "vAntiquantScale",
        "vAntiquantOffset", "kSharedPrefix",   "vSharedPrefix",    "sharedPrefixLen"}) {
    const bool is_array = std::string_view(name).find("Len") != std::string_view::npos;
    auto& argument = is_array ? c.Integers(name, {1}) : c.In(name, ACL_FLOAT, {1}, Uniform(0, 1));
    argument.Optional(false);
    c.Refuses(name, [&argument] { argument.given = true; });
  }
}

void ExpectAttention(const AttentionSizes& s, Real scale, const std::vector<Real>& q,
                     const std::vector<Real>& k, const std::vector<Real>& v,
                     const std::vector<Real>& shift, Argument& out) {
  const int64_t heads = s.key_heads * s.group;
  std::vector<Real> scores(s.keys);
  for (int64_t row = 0; row < s.batches * s.queries * heads; ++row) {
    const int64_t head = row % heads;
    const int64_t batch = row / heads / s.queries;
    const int64_t first_shift =
        ((batch * heads + head) * s.queries + row / heads % s.queries) * s.keys;
    const auto key_row = [&](int64_t j) {
      return (batch * s.keys + j) * s.key_heads + head / s.group;
    };
    Real highest = -kInf;
    Real largest = 0;  // of the sums of magnitudes that make up a score
    for (int64_t j = 0; j < s.keys; ++j) {
      scores[j] = shift[first_shift + j];
      if (scores[j] == -kInf) continue;
      Real size = std::abs(scores[j]);
      for (int64_t i = 0, first = key_row(j) * s.depth; i < s.depth; ++i) {
        const Real term = scale * q[row * s.depth + i] * k[first + i];
        scores[j] += term;
        size += std::abs(term);
      }
      highest = std::max(highest, scores[j]);
      largest = std::max(largest, size);
    }
    Real total = 0;
    std::vector<Real> sums(s.width);
    std::vector<Real> sizes(s.width);
    for (int64_t j = 0; j < s.keys; ++j) {
      if (scores[j] == -kInf) continue;
      const Real weight = std::exp(scores[j] - highest);
      total += weight;
      for (int64_t i = 0, first = key_row(j) * s.width; i < s.width; ++i) {
        sums[i] += weight * v[first + i];
        sizes[i] += weight * std::abs(v[first + i]);
      }
    }
    const Real error = 0x1p-23 * (16 + s.keys + (s.depth + 5) * largest);
    for (int64_t i = 0; i < s.width; ++i) {
      if (total == 0) {
        out.Expect(row * s.width + i, 0);
      } else {
        out.ExpectUlps(row * s.width + i, sums[i] / total, 0.5,
                       static_cast<double>(error * sizes[i] / total) + 1e-37);
      }
    }
  }
}

// Fills some keys and values with infinities and NaN, as an unused part of a cache may be. Most
// queries mask these keys. The others get NaN from them, so those that they see hold only NaN.
void SpoilMaskedKeys(Call& c, const AttentionSizes& s, Argument& k, Argument& v, Argument& shift) {
  const int64_t period = c.Pick({2, 7, 100});
  const int64_t seen = period * c.Below(5);
  const auto spoil = [=](const Distribution& usual, int64_t residue) {
    return Distribution{
        "spoiled", [=](Draw& draw) {
          const int64_t key = draw.slice / s.key_heads % s.keys;
          if (key % period != 0 || key / period % 3 == residue) return usual.draw(draw);
          return Encode(draw.dtype, key == seen ? kNan : draw.rng.Pick({kInf, -kInf, kNan}));
        }};
  };
  k.AsDrawn().data = spoil(k.data, 0);
  v.AsDrawn().data = spoil(v.data, 1);
  shift.Optional().AsDrawn().data = {
      "masks the spoiled", [=, usual = shift.data](Draw& draw) {
        const bool sees = draw.index == seen && draw.slice % 5 == 4;
        return draw.index % period == 0 && !sees ? Encode(draw.dtype, -kInf) : usual.draw(draw);
      }};
}

void AttentionCall(Call& c, const AttentionSizes& s, bool spoils_masked_keys = false) {
  const int64_t heads = s.key_heads * s.group;
  auto& q = c.In("query", c.DType(kFloats), {s.batches, s.queries, heads, s.depth}, Uniform(-2, 2));
  q.RefusesDTypes({ACL_DOUBLE}).RefusesShapes({{1, 1, heads}, {1, 1, heads, 1025}});
  c.List("key");
  auto& k =
      c.Item(c.DType(kFloats), {s.batches, s.keys, s.key_heads, s.depth}, Uniform(-2, 2)).Tied();
  c.List("value");
  auto& v = c.Item(c.DType(kFloats), {s.batches, s.keys, s.key_heads, s.width}, Uniform(-2, 2));
  v.RefusesShapes({{s.batches, s.keys + 1, s.key_heads, s.width}});
  auto& shift =
      c.In("pseShift", c.DType(kFloats), {c.Chance(0.5) ? 1 : s.batches, heads, s.queries, s.keys},
           DrawMask(c, s.queries));
  shift.Optional(c.round() % 5 != 4).Tied();
  if (c.Chance(0.3)) shift.Strided({s.queries * s.keys, 0, s.keys, 1});
  for (Argument* scored : {&q, &k, &shift}) scored->WithExtremes(scored->data);
  v.WithExtremes(ExtremeFactors());
  if (spoils_masked_keys) SpoilMaskedKeys(c, s, k, v, shift);
  DeclareUnsupportedPointers(c);
  c.Value("numHeads", heads).Refuses({static_cast<Real>(heads + 1), -1});
  // The last makes scores whose exponentials overflow.
  const Real scale = c.large() ? 0.125 : c.Pick({0.125, -0.3, 1.0, 30.0});
  c.Value("scale", scale);
  c.Value("preTokens", c.Pick({0, 65535}));
  c.Value("nextTokens", c.Pick({0, 65535}));
  auto& layout = c.Text("layout", "BSND");
  c.Refuses("layout", [&] { layout.text = "BNSD"; });
  c.Value("numKvHeads", s.group == 1 && c.Chance(0.5) ? 0 : s.key_heads).Refuses({99, -1});
  c.Value("sparseMode", 0).Refuses({2});
  c.Value("innerPrecise", c.Below(4)).Refuses({-1, 4});
  for (const char* name :
       {"blockSize", "antiquantMode", "lseFlag", "kAntiquantMode", "vAntiquantMode"}) {
    c.Value(name, 0).Refuses({1});
  }
  auto& out = c.Out("out", c.DType(kFloats), {s.batches, s.queries, heads, s.width});
  c.Null("lse");
  if (!c.Run()) return;
  const Shape scores = {s.batches, heads, s.queries, s.keys};
  ExpectAttention(s, scale, ValuesOf(q), ValuesOf(k), ValuesOf(v),
                  shift.given ? shift.BroadcastTo(scores) : std::vector<Real>(Count(scores)), out);
}

OP_TEST(aclnnFusedInferAttentionScoreV2) {
  // Several blocks of queries, keys in parts with and without masked ones, the widest heads, and
  // several blocks of heads.
  constexpr std::array<AttentionSizes, 6> kLarge = {{{1, 2, 2, 150, 200, 16, 24},
                                                     {1, 3, 3, 1, 1100, 32, 32},
                                                     {2, 1, 1, 2, 2100, 16, 20},
                                                     {1, 1, 1, 18, 70, 1024, 1024},
                                                     {1, 1, 2, 3, 1030, 24, 24},
                                                     {1, 1, 30, 5, 130, 20, 20}}};
  c.Rounds(40, kLarge.size());
  AttentionCall(c, c.large() ? kLarge[c.round()]
                             : AttentionSizes{LengthOrNone(c, 2), c.Length(2), c.Length(4),
                                              LengthOrNone(c, 70), LengthOrNone(c, 300),
                                              LengthOrNone(c, 40), LengthOrNone(c, 80)});
}

OP_TEST(aclnnFusedInferAttentionScoreV2, MaskedKeysAreNotFinite) {
  constexpr std::array<AttentionSizes, 2> kLarge = {
      {{1, 2, 2, 150, 200, 16, 24}, {1, 3, 3, 1, 1100, 32, 32}}};
  c.Rounds(20, kLarge.size());
  AttentionCall(c,
                c.large() ? kLarge[c.round()]
                          : AttentionSizes{c.Length(2), c.Length(2), c.Length(4), c.Length(70),
                                           c.Length(300), c.Length(40), c.Length(80)},
                true);
}

}  // namespace
}  // namespace foothill::test

#include <array>
#include <vector>

#include "aclnnop/aclnn_flash_attention_score.h"
#include "aclnnop/aclnn_flash_attention_score_grad.h"
#include "attention/flash_reference.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// Draws a call of either operator. It draws the data itself, because the gradient's inputs include
// the results for the others.
class FlashRow {
 public:
  enum Layout : uint8_t { kBnsd, kBsnd, kBsh, kSbh };

  FlashRow(Call& c, const AttentionSizes& sizes) : c_(c), layout_(static_cast<Layout>(c.Below(4))) {
    right.s = sizes;
    // Joined heads of no elements cannot be counted.
    if (layout_ >= kBsh && sizes.depth == 0) layout_ = kBsnd;
    // The last makes scores whose exponentials overflow.
    right.scale = c.large() ? 0.125 : c.Pick({0.125, -0.25, 1.0, 0.0, 30.0});
    right.keep = c.Chance(0.6) ? 1 : c.Pick({0.9, 0.9, 0.5, 0.0});
    right.has_mask = c.round() % 6 != 5;
    right.mode = right.has_mask ? c.round() % 6 : c.Below(5);
    const auto tokens = [&] {
      return c.Chance(0.8) ? c.Between(-3, sizes.keys / 2 + 3) : c.Pick({INT64_MAX, INT64_MIN});
    };
    right.before = tokens();
    right.after = tokens();
  }

  // Query, key and value.
  void DeclareFactors(bool spoils_masked_keys = false) {
    const AttentionSizes& s = right.s;
    const int64_t key_batches = c_.Chance(0.1) ? 1 : s.batches;
    right.q = Drawn({s.batches, right.Heads(), s.queries, s.depth});
    right.k = Drawn({key_batches, s.key_heads, s.keys, s.depth});
    right.v = Drawn({key_batches, s.key_heads, s.keys, s.width});
    DrawMask();
    if (spoils_masked_keys) SpoilUnseenKeys();
    In("query", right.q).RefusesDTypes({ACL_DOUBLE});
    In("key", right.k);
    In("value", right.v).RefusesShapes({ShapeOf({key_batches, s.key_heads, s.keys + 1, s.width})});
  }

  // From pse to attenMask.
  void DeclareMasks() {
    const AttentionSizes& s = right.s;
    const bool has_pse = c_.Chance(0.4);
    HeadArray pse = Drawn({OrOne(s.batches), OrOne(right.Heads()), OrOne(s.queries), s.keys});
    if (right.scale > 0 && c_.Chance(0.3)) {
      for (size_t i = 0; i < pse.values.size(); ++i) {
        if (static_cast<int64_t>(i) % s.keys > s.keys / 3) pse.values[i] = -HUGE_VAL;
      }
    }
    pse_shape = Shortened(pse);
    In("pse", c_.DType(kFloats), pse_shape, pse.values).Optional(has_pse);
    if (has_pse) right.pse = pse;

    const int64_t scores = s.batches * right.Heads() * s.queries * s.keys;
    right.kept.resize((scores + 7) / 8 + c_.Pick({0, 32}));
    for (double& byte : right.kept) byte = static_cast<double>(c_.Below(256) | c_.Below(256));
    auto& kept = In("dropMask", ACL_UINT8, {std::ssize(right.kept)}, right.kept);
    if (right.keep == 1 || scores == 0) {
      kept.Optional(false);
    } else {
      kept.Optional().RefusesShapes({{(scores - 1) / 8}}).RefusesDTypes({ACL_BOOL});
      c_.Refuses("dropMask", [&kept] { kept.given = false; });
    }

    auto& padding = c_.In("paddingMask", ACL_BOOL, {1}, Uniform(0, 1)).Optional(false);
    c_.Refuses("paddingMask", [&padding] { padding.given = true; });

    const aclDataType dtype = c_.Chance(0.5) ? ACL_BOOL : ACL_UINT8;
    auto& mask = In("attenMask", dtype, Shortened(right.mask), right.mask.values);
    mask.Optional(right.has_mask).RefusesDTypes({ACL_FLOAT});
    if (right.has_mask && right.mode < 2) mask.RefusesShapes({{s.queries, s.keys + 2}, {s.keys}});
  }

  // From prefix to sparseMode.
  void DeclareOptions() {
    constexpr std::array kNames = {"BNSD", "BSND", "BSH", "SBH"};
    c_.Integers("prefix", {}).Optional(c_.Chance(0.5));
    c_.Value("scale", right.scale);
    c_.Value("keepProb", right.keep).Refuses({-0.1, 1.1, kNan});
    c_.Value("preTokens", right.before);
    c_.Value("nextTokens", right.after);
    c_.Value("headNum", right.Heads()).Refuses({-1, 9973});
    auto& layout = c_.Text("inputLayout", kNames[layout_]);
    c_.Refuses("inputLayout", [&layout] { layout.text = "TND"; });
    c_.Choice("innerPrecise", 0, 3);
    c_.Value("sparseMode", right.mode).Refuses({-1, 5, 6, 7, 8, 9});
  }

  HeadArray Drawn(const Shape& shape) {
    HeadArray array(shape[0], shape[1], shape[2], shape[3]);
    for (double& value : array.values) value = 4 * c_.Unit() - 2;
    return array;
  }

  // This rounds `values` to the dtype.
  Argument& In(const char* name, aclDataType dtype, const Shape& shape,
               std::vector<double>& values) {
    for (double& value : values) value = static_cast<double>(RoundedTo(dtype, value));
    const Distribution data = Values(values);
    return c_.In(name, dtype, shape, data).WithExtremes(data).AsDrawn();
  }

  // The same for a tensor in the call's layout.
  Argument& In(const char* name, HeadArray& array) {
    std::vector<double> values(array.values.size());
    for (int64_t i = 0; i < std::ssize(values); ++i) values[Place(array, i)] = array.values[i];
    const Shape shape = ShapeOf({array.batches, array.heads, array.length, array.width});
    Argument& tensor = In(name, c_.DType(kFloats), shape, values);
    for (int64_t i = 0; i < std::ssize(values); ++i) array.values[i] = values[Place(array, i)];
    return tensor;
  }

  // `sizes` are in the order of BNSD.
  Shape ShapeOf(const Shape& sizes) const {
    if (layout_ == kBnsd) return sizes;
    if (layout_ == kBsnd) return {sizes[0], sizes[2], sizes[1], sizes[3]};
    const int64_t joined = sizes[1] * sizes[3];
    return layout_ == kBsh ? Shape{sizes[0], sizes[2], joined} : Shape{sizes[2], sizes[0], joined};
  }

  Argument& OutLike(const char* name, const HeadArray& array) {
    return c_.Out(name, c_.DType(kFloats),
                  ShapeOf({array.batches, array.heads, array.length, array.width}));
  }

  void Expect(Argument& tensor, const HeadArray& array, bool has_layout = true) const {
    for (int64_t i = 0; i < std::ssize(array.values); ++i) {
      ExpectElement(tensor, has_layout ? Place(array, i) : i, array, i);
    }
  }

  Shape StatisticShape() const { return {right.s.batches, right.Heads(), right.s.queries, 8}; }

  FlashReference right;
  Shape pse_shape;

 private:
  int64_t OrOne(int64_t size) { return c_.Chance(0.4) ? 1 : size; }

  // The shape, perhaps without leading axes of length 1.
  Shape Shortened(const HeadArray& array) {
    Shape shape = {array.batches, array.heads, array.length, array.width};
    while (shape.size() > 2 && shape[0] == 1 && c_.Chance(0.5)) shape.erase(shape.begin());
    return shape;
  }

  // Where the call's layout puts an element.
  int64_t Place(const HeadArray& array, int64_t number) const {
    if (layout_ == kBnsd) return number;
    const int64_t row = number / array.width;
    const int64_t position = row % array.length;
    const int64_t head = row / array.length % array.heads;
    const int64_t batch = row / array.length / array.heads;
    const int64_t token =
        layout_ == kSbh ? position * array.batches + batch : batch * array.length + position;
    return (token * array.heads + head) * array.width + number % array.width;
  }

  // A mask that is causal, scattered, a window, all of some rows, or padding at both ends. In the
  // modes that do not read it, it would mask everything.
  void DrawMask() {
    const AttentionSizes& s = right.s;
    HeadArray& mask = right.mask;
    if (right.mode >= 2) {
      mask = {1, 1, 3, 3};
      return mask.values.assign(9, 1);
    }
    mask = {OrOne(s.batches), OrOne(right.Heads()), c_.Chance(0.2) ? 1 : s.queries,
            c_.Chance(0.05) ? 1 : s.keys};
    const int64_t kind = c_.Below(5);
    for (int64_t i = 0; i < std::ssize(mask.values); ++i) {
      const int64_t row = i / mask.width;
      const int64_t key = i % mask.width;
      const int64_t age = row % mask.length + s.keys / 4 - key;
      const bool masked = kind == 0   ? age < 0
                          : kind == 1 ? c_.Chance(0.3)
                          : kind == 2 ? age < 0 || age > 20
                          : kind == 3 ? row % 3 == 0
                                      : key < s.keys / 3 || key > s.keys * 3 / 4;
      mask.values[i] = masked ? static_cast<double>(1 + i % 255) : 0;
    }
  }

  // Puts infinities and NaN into keys and values that every query masks. A mask that is read masks
  // some more for that.
  void SpoilUnseenKeys() {
    const AttentionSizes& s = right.s;
    for (int64_t i = 0; i < std::ssize(right.mask.values); ++i) {
      if (i % right.mask.width % 7 == 3) right.mask.values[i] = 1;
    }
    for (int64_t key = 0; key < s.keys; ++key) {
      bool is_seen = false;
      for (int64_t row = 0; row < s.batches * right.Heads() * s.queries && !is_seen; ++row) {
        is_seen = !right.Masks(row / s.queries / right.Heads(), row / s.queries % right.Heads(),
                               row % s.queries, key);
      }
      if (is_seen) continue;
      HeadArray& array = key % 2 == 0 ? right.k : right.v;
      for (int64_t head = 0; head < array.batches * array.heads; ++head) {
        std::fill_n(array.values.begin() + (head * s.keys + key) * array.width, array.width,
                    key % 3 == 0 ? kNan : kInf);
      }
    }
  }

  Call& c_;
  Layout layout_;
};

// The large calls meet each sparse mode twice. They have several cells of queries and of heads,
// keys in parts for few queries and for many, several rounds of the gradient, and the widest heads.
AttentionSizes DrawFlashSizes(Call& c) {
  constexpr std::array<AttentionSizes, 12> kLarge = {{{2, 2, 2, 150, 270, 16, 24},
                                                      {1, 3, 3, 1, 1100, 32, 32},
                                                      {1, 1, 1, 400, 400, 16, 8},
                                                      {1, 1, 2, 20, 1100, 16, 20},
                                                      {1, 2, 1, 300, 520, 12, 12},
                                                      {1, 1, 1, 18, 70, 1024, 1024},
                                                      {2, 1, 1, 2, 2100, 16, 20},
                                                      {1, 1, 30, 5, 270, 20, 20},
                                                      {1, 2, 2, 130, 260, 24, 8},
                                                      {1, 1, 1, 500, 270, 16, 16},
                                                      {2, 1, 2, 3, 2500, 16, 16},
                                                      {2, 2, 1, 130, 300, 8, 16}}};
  c.Rounds(48, kLarge.size());
  if (c.large()) return kLarge[c.round()];
  return {LengthOrNone(c, 2),   c.Length(2),         c.Length(3),        LengthOrNone(c, 70),
          LengthOrNone(c, 280), LengthOrNone(c, 20), LengthOrNone(c, 40)};
}

OP_TEST(aclnnFlashAttentionScore) {
  FlashRow row(c, DrawFlashSizes(c));
  FlashReference& right = row.right;
  row.DeclareFactors(c.Chance(0.3));
  row.DeclareMasks();
  row.DeclareOptions();
  auto& maxima = c.Out("softmaxMax", ACL_FLOAT, row.StatisticShape()).RefusesDTypes({ACL_FLOAT16});
  auto& totals = c.Out("softmaxSum", ACL_FLOAT, row.StatisticShape());
  c.Out("softmaxOut", ACL_FLOAT, {0}).Optional(c.Chance(0.5)).Lenient();
  auto& out =
      row.OutLike("attentionOut", {right.s.batches, right.Heads(), right.s.queries, right.s.width});
  if (!c.Run()) return;
  right.Forward();
  row.Expect(maxima, right.maxima, false);
  row.Expect(totals, right.totals, false);
  row.Expect(out, right.out);
}

OP_TEST(aclnnFlashAttentionScoreGrad) {
  FlashRow row(c, DrawFlashSizes(c));
  FlashReference& right = row.right;
  row.DeclareFactors();
  right.dy = row.Drawn({right.s.batches, right.Heads(), right.s.queries, right.s.width});
  row.In("dy", right.dy).Tied();
  row.DeclareMasks();
  right.Forward();
  row.In("softmaxMax", ACL_FLOAT, row.StatisticShape(), right.maxima.values).Tied();
  row.In("softmaxSum", ACL_FLOAT, row.StatisticShape(), right.totals.values).Tied();
  c.In("softmaxIn", ACL_FLOAT, {0}, Uniform(0, 1)).Optional(c.Chance(0.5));
  row.In("attentionIn", right.out).Tied();
  row.DeclareOptions();
  auto& dq = row.OutLike("dq", right.q);
  auto& dk = row.OutLike("dk", right.k);
  auto& dv = row.OutLike("dv", right.v);
  const bool wants_dpse = !right.pse.values.empty() && c.Chance(0.8);
  auto& dpse = c.Out("dpse", c.DType(kFloats), wants_dpse ? row.pse_shape : Shape{0});
  dpse.Optional(wants_dpse || c.Chance(0.5));
  if (!wants_dpse) dpse.Lenient();
  if (!c.Run()) return;
  right.Backward();
  row.Expect(dq, right.dq);
  row.Expect(dk, right.dk);
  row.Expect(dv, right.dv);
  if (wants_dpse) row.Expect(dpse, right.dpse, false);
}

}  // namespace
}  // namespace foothill::test

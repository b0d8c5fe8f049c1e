#include <algorithm>
#include <array>
#include <vector>

#include "aclnnop/aclnn_flash_attention_score.h"
#include "aclnnop/aclnn_flash_attention_score_grad.h"
#include "attention/flash_reference.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// Draws a call of either operator for the layout TND, with a reference for each sequence. The
// tokens after the last sequence count as two more, one without keys and one without queries.
class PackedRow {
 public:
  using Field = HeadArray FlashReference::*;

  explicit PackedRow(Call& c) : c_(c) {
    c.Rounds(24, 3);
    common_.s = {1, c.Length(2), c.Length(3), 0, 0, LengthOrNone(c, 12), LengthOrNone(c, 20)};
    if (c.large()) common_.s = {1, 1, 2, 0, 0, 8, 8};
    common_.scale = c.Pick({0.125, -0.25, 1.0});
    common_.keep = c.Chance(0.6) ? 1 : 0.75;
    common_.has_mask = c.round() % 6 != 5;
    common_.mode = c.large() ? 3 - c.round() : c.round() % 6 % 5;
    common_.before = c.Between(-3, 30);
    common_.after = c.Pick<int64_t>({0, 7, -2, INT64_MAX});
    DrawLengths();
    DrawMasks();
  }

  // Query, key and value.
  void DeclareFactors() {
    const AttentionSizes& s = common_.s;
    Drawn("query", &FlashReference::q, s.depth, true).RefusesShapes({{1, 1, 1, 1}});
    Drawn("key", &FlashReference::k, s.depth, false).Tied();
    Drawn("value", &FlashReference::v, s.width, false);
  }

  // From pse to attenMask.
  void DeclareMasks() {
    auto& pse = c_.In("pse", ACL_FLOAT, {1, 1}, Uniform(0, 1)).Optional(false);
    c_.Refuses("pse", [&pse] { pse.given = true; });
    auto& kept = Given("dropMask", ACL_UINT8, {std::ssize(common_.kept)}, common_.kept);
    kept.Optional(common_.keep < 1 && scores_ > 0).RefusesShapes({{(scores_ - 1) / 8}});
    c_.Null("paddingMask");
    const HeadArray& mask = common_.mask;
    auto& given = Given("attenMask", ACL_BOOL, {mask.length, mask.width}, mask.values);
    given.Optional(common_.has_mask);
    if (common_.mode < 2) given.RefusesShapes({{1, mask.length, mask.width}, {0, 0}});
  }

  // From prefix to sparseMode.
  void DeclareOptions() {
    c_.Null("prefix");
    const size_t count = query_ends_.size();
    c_.Integers("actualSeqQLen", query_ends_)
        .RefusesShapes({Shape(count, -1), Shape(count, 99999)});
    c_.Integers("actualSeqKvLen", key_ends_).RefusesShapes({Shape(count + 1), Shape(count, 99999)});
    c_.Value("scale", common_.scale);
    c_.Value("keepProb", common_.keep).Refuses({1.1});
    c_.Value("preTokens", common_.before);
    c_.Value("nextTokens", common_.after);
    c_.Value("headNum", common_.Heads()).Refuses({9973});
    auto& layout = c_.Text("inputLayout", "TND");
    c_.Refuses("inputLayout", [&layout] { layout.text = "BSH"; });
    c_.Choice("innerPrecise", 0, 3);
    c_.Value("sparseMode", common_.mode).Refuses({-1, 7});
  }

  // Fills an array of each sequence, and declares them as one tensor.
  Argument& Drawn(const char* name, Field field, int64_t width, bool for_queries) {
    for (FlashReference& one : sequences) {
      one.*field = {1, for_queries ? one.Heads() : one.s.key_heads,
                    for_queries ? one.s.queries : one.s.keys, width};
      for (double& value : (one.*field).values) value = 4 * c_.Unit() - 2;
    }
    return In(name, field, c_.DType(kFloats));
  }

  // This rounds the arrays to the dtype.
  Argument& In(const char* name, Field field, aclDataType dtype) {
    std::vector<double> values;
    ForEachElement(field, [&](HeadArray& array, int64_t i) {
      array.values[i] = values.emplace_back(static_cast<double>(RoundedTo(dtype, array.values[i])));
    });
    return Given(name, dtype, ShapeOf(field), values);
  }

  Shape ShapeOf(Field field) const {
    const HeadArray& first = sequences[0].*field;
    Shape shape = {0, first.heads, first.width};
    for (const FlashReference& one : sequences) shape[0] += (one.*field).length;
    return shape;
  }

  Shape ForQueries(int64_t width) const {
    return {ShapeOf(&FlashReference::q)[0], common_.Heads(), width};
  }

  void Expect(Argument& tensor, Field field) {
    int64_t place = 0;
    ForEachElement(field, [&](const HeadArray& array, int64_t i) {
      ExpectElement(tensor, place++, array, i);
    });
  }

  int64_t width() const { return common_.s.width; }

  std::vector<FlashReference> sequences;

 private:
  // The large calls have sequences of several cells, and keys for several parts and rounds.
  void DrawLengths() {
    const std::array<std::vector<std::array<int64_t, 2>>, 3> large = {
        {{{150, 270}, {0, 9}, {64, 64}, {1, 1}, {200, 130}},
         {{2, 1100}, {3, 40}, {1, 1500}},
         {{70, 70}, {5, 0}, {130, 300}}}};
    std::vector<std::array<int64_t, 2>> lengths(c_.Length(5));
    const int64_t most = c_.Pick({3, 20, 20, 80});
    for (auto& [queries, keys] : lengths) {
      queries = LengthOrNone(c_, most);
      keys = c_.Chance(0.5) ? queries : LengthOrNone(c_, 80);
    }
    if (c_.large()) lengths = large[c_.round()];
    std::array<int64_t, 2> ends = {};
    for (const auto& [queries, keys] : lengths) {
      query_ends_.push_back(ends[0] += queries);
      key_ends_.push_back(ends[1] += keys);
      common_.mask.length = std::max(common_.mask.length, queries);
      common_.mask.width = std::max(common_.mask.width, keys);
      AddSequence(queries, keys);
    }
    if (c_.Chance(0.7)) return;
    query_ends_.push_back(0);
    key_ends_.push_back(0);
    AddSequence(c_.Below(9), 0);
    AddSequence(0, c_.Below(9));
  }

  void AddSequence(int64_t queries, int64_t keys) {
    FlashReference& one = sequences.emplace_back(common_);
    one.s.queries = queries;
    one.s.keys = keys;
    one.first_bit = scores_;
    scores_ += one.Heads() * queries * keys;
  }

  void DrawMasks() {
    common_.kept.resize(scores_ / 8 + 1);
    for (double& byte : common_.kept) byte = static_cast<double>(c_.Below(256) | c_.Below(256));
    HeadArray& mask = common_.mask;
    mask = {1, 1, mask.length + c_.Below(3), mask.width + c_.Below(3)};
    for (double& value : mask.values) value = c_.Chance(0.3) ? 1 : 0;
    for (FlashReference& one : sequences) {
      one.kept = common_.kept;
      one.mask = mask;
    }
  }

  Argument& Given(const char* name, aclDataType dtype, const Shape& shape,
                  const std::vector<double>& values) {
    const Distribution data = Values(values);
    return c_.In(name, dtype, shape, data).WithExtremes(data).AsDrawn();
  }

  // Calls visit(array, number) in the order of the packed tensor.
  template <class Visit>
  void ForEachElement(Field field, const Visit& visit) {
    for (FlashReference& one : sequences) {
      HeadArray& array = one.*field;
      for (int64_t i = 0; i < std::ssize(array.values); ++i) {
        const int64_t row = i / array.width;
        const int64_t first = array.Row(0, row % array.heads, array.heads, row / array.heads);
        visit(array, first + i % array.width);
      }
    }
  }

  Call& c_;
  FlashReference common_;
  Shape query_ends_, key_ends_;
  int64_t scores_ = 0;
};

OP_TEST(aclnnFlashAttentionVarLenScore) {
  PackedRow row(c);
  row.DeclareFactors();
  row.DeclareMasks();
  row.DeclareOptions();
  auto& maxima = c.Out("softmaxMax", ACL_FLOAT, row.ForQueries(8));
  auto& totals = c.Out("softmaxSum", ACL_FLOAT, row.ForQueries(8));
  c.Null("softmaxOut");
  auto& out = c.Out("attentionOut", c.DType(kFloats), row.ForQueries(row.width()));
  if (!c.Run()) return;
  for (FlashReference& one : row.sequences) one.Forward();
  row.Expect(maxima, &FlashReference::maxima);
  row.Expect(totals, &FlashReference::totals);
  row.Expect(out, &FlashReference::out);
}

OP_TEST(aclnnFlashAttentionUnpaddingScoreGrad) {
  PackedRow row(c);
  row.DeclareFactors();
  row.Drawn("dy", &FlashReference::dy, row.width(), true).Tied();
  row.DeclareMasks();
  for (FlashReference& one : row.sequences) one.Forward();
  row.In("softmaxMax", &FlashReference::maxima, ACL_FLOAT).Tied();
  row.In("softmaxSum", &FlashReference::totals, ACL_FLOAT).Tied();
  c.Null("softmaxIn");
  row.In("attentionIn", &FlashReference::out, c.DType(kFloats)).Tied();
  row.DeclareOptions();
  auto& dq = c.Out("dq", c.DType(kFloats), row.ShapeOf(&FlashReference::q));
  auto& dk = c.Out("dk", c.DType(kFloats), row.ShapeOf(&FlashReference::k));
  auto& dv = c.Out("dv", c.DType(kFloats), row.ShapeOf(&FlashReference::v));
  c.Out("dpse", ACL_FLOAT, {0}).Optional(c.Chance(0.5)).Lenient();
  if (!c.Run()) return;
  for (FlashReference& one : row.sequences) one.Backward();
  row.Expect(dq, &FlashReference::dq);
  row.Expect(dk, &FlashReference::dk);
  row.Expect(dv, &FlashReference::dv);
}

}  // namespace
}  // namespace foothill::test

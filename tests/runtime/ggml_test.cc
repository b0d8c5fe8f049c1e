// What is allowed for ggml's sake, and that it gives no other program a wrong result.
#include <numeric>

#include "aclnnop/aclnn_add_rms_norm.h"
#include "aclnnop/aclnn_constant_pad_nd.h"
#include "aclnnop/aclnn_group_norm.h"
#include "aclnnop/aclnn_max_pool.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "fixture.h"

namespace foothill::test {
namespace {

class GgmlTest : public RuntimeTest {
 protected:
  // Launches what phase one has just planned.
  template <class PhaseTwo>
  aclError Launch(PhaseTwo phase_two) {
    const aclError code = phase_two(nullptr, 0, executor_, stream_);
    Finish(stream_);
    EXPECT_OK(aclDestroyAclOpExecutor(code != ACL_SUCCESS ? executor_ : nullptr));
    return code;
  }

  uint64_t size_ = 0;
  aclOpExecutor* executor_ = nullptr;
};

TEST_F(GgmlTest, SlackAbsorbsTheOverrunOfGroupNormsStatistics) {
  if (Checking() || !OnCpu()) GTEST_SKIP() << "the checker and CUDA refuse the overrun";
  for (const int64_t groups : {64, 4096, 1 << 20}) {
    const Buffer before(Floats(groups / 2, 7));
    const Buffer statistics(2 * groups);
    const Buffer after(Floats(groups / 2, 7));
    const Buffer data(Floats(groups, 3));
    const Tensor x = NewTensor({1, groups, 1}, data.get());
    const auto normalize = [&](const Tensor& rstd) {
      EXPECT_OK(aclnnGroupNormGetWorkspaceSize(
          x.get(), nullptr, nullptr, 1, groups, 1, groups, 1, x.get(),
          NewTensor({1, groups}, statistics.get()).get(), rstd.get(), &size_, &executor_));
      return Launch(aclnnGroupNorm);
    };
    const Tensor beyond = NewView(statistics.get(), {1, groups}, {groups, 1}, groups);
    EXPECT_TRUE(Refused("aclnnGroupNorm", normalize(beyond), 107000, {"rstdOut", "past the end"}));
    EXPECT_OK(normalize(NewTensor({1, groups}, statistics.at(groups))));
    EXPECT_TRUE(data.Holds(0));
    EXPECT_TRUE(before.ReadFloats() == Floats(groups / 2, 7));
    EXPECT_TRUE(after.ReadFloats() == Floats(groups / 2, 7));
  }
}

TEST_F(GgmlTest, SlackHoldsThePaddedInputOfAPool) {
  if (Checking() || !OnCpu()) GTEST_SKIP() << "the checker and CUDA refuse the overrun";
  const Buffer image(Floats(300, 2));
  const Buffer small(1408);
  const Buffer out(1200);
  const Tensor padded = NewTensor({3, 12, 12}, small.get());
  const int64_t numbers[] = {1, 1, 1, 1, 0, 0, 0, 0, 3, 3};
  const aclIntArray* ones = aclCreateIntArray(numbers, 2);
  const aclIntArray* pads = aclCreateIntArray(numbers, 4);
  const aclIntArray* zeros = aclCreateIntArray(numbers + 4, 4);
  const aclIntArray* window = aclCreateIntArray(numbers + 8, 2);
  float low = -1;
  const aclScalar* value = aclCreateScalar(&low, ACL_FLOAT);
  EXPECT_OK(aclnnConstantPadNdGetWorkspaceSize(NewTensor({3, 10, 10}, image.get()).get(), pads,
                                               value, padded.get(), &size_, &executor_));
  EXPECT_OK(Launch(aclnnConstantPadNd));
  EXPECT_OK(aclnnMaxPoolGetWorkspaceSize(padded.get(), window, ones, 0, zeros, ones, 0,
                                         NewTensor({3, 10, 10}, out.get()).get(), &size_,
                                         &executor_));
  EXPECT_OK(Launch(aclnnMaxPool));
  EXPECT_EQ(out.ReadFloats(), Floats(300, 2));
  EXPECT_EQ(LaunchZero(padded, stream_), 107000);
  for (const aclIntArray* array : {ones, pads, zeros, window}) aclDestroyIntArray(array);
  aclDestroyScalar(value);
}

TEST_F(GgmlTest, AddRmsNormHonoursEveryFirstStrideThatIsValid) {
  const Buffer ones(Floats{1, 1});
  const Tensor x = NewTensor({2, 1, 1, 1}, ones.get());
  for (const int64_t stride : {int64_t{2}, int64_t{0}, int64_t{1000}, INT64_MAX / 2}) {
    const Buffer y(8);
    const Buffer sum(8);
    const Buffer rstd(Floats{7, 7, 7});
    ASSERT_OK(aclnnAddRmsNormGetWorkspaceSize(
        x.get(), x.get(), NewTensor({1}, ones.get()).get(), 0,
        NewTensor({2, 1, 1, 1}, y.get()).get(),
        NewView(rstd.get(), {2, 1, 1, 1}, {stride, 1, 1, 1}).get(),
        NewTensor({2, 1, 1, 1}, sum.get()).get(), &size_, &executor_));
    EXPECT_OK(Launch(aclnnAddRmsNorm));
    EXPECT_EQ(rstd.ReadFloats(), (stride == 2 ? Floats{0.5, 7, 0.5} : Floats{0.5, 0.5, 7}));
  }
}

TEST_F(GgmlTest, OnlyAConvertedWeightMayBeTaggedFractalNz) {
  constexpr int64_t kSide = 32;
  Floats row(kSide);
  std::iota(row.begin(), row.end(), 1.0F);
  Floats identity(kSide * kSide);
  Floats tiles(kSide * kSide);
  for (int64_t i = 0; i < kSide; ++i) {
    identity[i * kSide + i] = 1;
    tiles[i / 16 * kSide * 16 + i * 16 + i % 16] = 1;
  }
  const Buffer left(row);
  const auto multiply = [&](const Buffer& weight) {
    const Buffer out(4 * kSide);
    const Tensor tagged =
        NewView(weight.get(), {kSide, kSide}, {1, kSide}, 0, ACL_FLOAT, ACL_FORMAT_FRACTAL_NZ);
    EXPECT_OK(aclnnMmGetWorkspaceSize(NewTensor({1, kSide}, left.get()).get(), tagged.get(),
                                      NewTensor({1, kSide}, out.get()).get(), 0, &size_,
                                      &executor_));
    const aclError code = Launch(aclnnMm);
    EXPECT_EQ(out.ReadFloats(), code == ACL_SUCCESS ? row : Floats(kSide));
    return code;
  };
  EXPECT_TRUE(Refused("aclnnMm", multiply(Buffer(tiles)), 161002, {"aclnnTransMatmulWeight"}));

  const Buffer weight(identity);
  ASSERT_OK(aclnnTransMatmulWeightGetWorkspaceSize(NewTensor({kSide, kSide}, weight.get()).get(),
                                                   &size_, &executor_));
  EXPECT_OK(Launch(aclnnTransMatmulWeight));
  EXPECT_OK(multiply(weight));
  const Buffer copy(weight.size());
  copy.CopyFrom(weight, stream_);
  EXPECT_OK(multiply(copy));
  EXPECT_OK(aclrtMemcpy(weight.get(), weight.size(), tiles.data(), weight.size(),
                        ACL_MEMCPY_HOST_TO_DEVICE));
  EXPECT_EQ(multiply(weight), 161002);
  EXPECT_OK(LaunchZero(NewTensor(copy), stream_));
  EXPECT_EQ(multiply(copy), 161002);
  const Tensor tiled =
      NewView(weight.get(), {kSide, kSide}, {kSide, 1}, 0, ACL_FLOAT, ACL_FORMAT_FRACTAL_NZ);
  ASSERT_OK(aclnnTransMatmulWeightGetWorkspaceSize(tiled.get(), &size_, &executor_));
  EXPECT_EQ(Launch(aclnnTransMatmulWeight), 161002);
}

}  // namespace
}  // namespace foothill::test

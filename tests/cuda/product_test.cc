// How the back end uses cuBLASLt. Each test needs a process of its own.

#include <cstdlib>

#include "aclnnop/aclnn_addmm.h"
#include "aclnnop/aclnn_mm.h"
#include "emulated_gpu.h"

namespace foothill::test {
namespace {

class CudaProduct : public RuntimeTest {
 protected:
  // Of two square matrices of ones.
  aclError Multiply(int64_t side) {
    const Tensor factor = NewTensor({side, side}, ones_.get());
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    EXPECT_OK(aclnnMmGetWorkspaceSize(factor.get(), factor.get(),
                                      NewTensor({side, side}, out_.get()).get(), 0, &size,
                                      &executor));
    const aclError code = aclnnMm(nullptr, 0, executor, stream_);
    EXPECT_OK(aclDestroyAclOpExecutor(code != ACL_SUCCESS ? executor : nullptr));
    return code;
  }

  Floats Result() {
    Finish(stream_);
    return out_.ReadFloats();
  }

  const Buffer ones_{Floats(256, 1)};
  const Buffer out_{256 * sizeof(float)};
};

TEST_F(CudaProduct, AMissingLibraryIsNamedWithTheRemedy) {
  for (const char* path : {"/no/such/library.so", "libm.so.6"}) {
    setenv("FOOTHILL_CUBLASLT", path, 1);
    EXPECT_TRUE(Refused("aclnnMm", Multiply(16), 200001, {"cuBLASLt", path, "FOOTHILL_CUBLASLT"}));
    EXPECT_EQ(Result(), Floats(256, 0));
  }
  setenv("FOOTHILL_CUBLASLT", std::getenv("FOOTHILL_CUDA_LIBRARY"), 1);
  EXPECT_OK(Multiply(16));
  EXPECT_EQ(Result(), Floats(256, 16));
}

TEST_F(CudaProduct, TheHeuristicIsAskedOnceForEachShape) {
  for (const int64_t side : {16, 8, 13, 16, 13, 8}) {
    EXPECT_OK(Multiply(side));
    EXPECT_EQ(Result()[0], side);
  }
  EXPECT_EQ(Count("cublasLtMatmulAlgoGetHeuristic"), 3);
}

TEST_F(CudaProduct, ABiasThatTheLibraryDeclinesIsCopiedInstead) {
  const Tensor factor = NewTensor({11, 11}, ones_.get());
  float number = 1;
  const aclScalar* one = aclCreateScalar(&number, ACL_FLOAT);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(aclnnAddmmGetWorkspaceSize(NewTensor({11}, ones_.get()).get(), factor.get(),
                                       factor.get(), one, one,
                                       NewTensor({11, 11}, out_.get()).get(), 0, &size, &executor));
  EXPECT_OK(aclnnAddmm(nullptr, 0, executor, stream_));
  EXPECT_EQ(Result()[120], 12);
  EXPECT_EQ(Count("cublasLtMatmulAlgoGetHeuristic"), 2);
  EXPECT_EQ(Count("cublasLtMatmul"), 1);
  aclDestroyScalar(one);
}

}  // namespace
}  // namespace foothill::test

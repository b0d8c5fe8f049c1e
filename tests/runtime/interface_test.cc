// The binary interface, and the calls that need no device.
#include <dlfcn.h>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <string>
#include <type_traits>

#include "acl/acl_op_compiler.h"
#include "aclnn/aclnn_base.h"
#include "fixture.h"
#include "foothill/catalog.h"
#include "foothill/foothill.h"

namespace foothill::test {
namespace {

// Clients bind these to one function type.
static_assert(std::is_same_v<decltype(&aclDestroyTensor), aclError (*)(const aclTensor*)>);

using InterfaceTest = RuntimeTest;

TEST_F(InterfaceTest, ConstantsAndLayouts) {
  struct Row {
    const char* name;
    int64_t found;
    int64_t expected;
  };
  static constexpr Row kRows[] = {
#define ROW(expression, value) \
  {#expression, static_cast<int64_t>(expression), static_cast<int64_t>(value)},
#include "constants.inc"
#undef ROW
  };
  for (const Row& row : kRows) EXPECT_EQ(row.found, row.expected) << row.name;
}

TEST_F(InterfaceTest, EveryLibraryLeadsToTheOneRuntime) {
  for (const std::string name : {"ascendcl", "nnopbase", "opapi", "acl_op_compiler"}) {
    void* library = dlopen((LIBRARY_DIR "/lib" + name + ".so").c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    EXPECT_EQ(dlsym(library, "aclCreateTensor"), reinterpret_cast<void*>(aclCreateTensor));
    EXPECT_EQ(dlsym(library, "PTAGetExecCache"), nullptr);
    dlclose(library);
  }
}

TEST_F(InterfaceTest, Versions) {
  int32_t major = -1;
  int32_t minor = -1;
  int32_t patch = -1;
  EXPECT_OK(aclrtGetVersion(&major, &minor, &patch));
  EXPECT_EQ((std::vector{major, minor, patch}), (std::vector{1, 12, 0}));
  EXPECT_REFUSED(aclrtGetVersion(&major, nullptr, &patch), 100000, "minorVersion is null");

  aclCANNPackageVersion version;
  EXPECT_OK(aclsysGetCANNVersion(ACL_PKG_NAME_DRIVER, &version));
  EXPECT_STREQ(version.version, "9.1.0");
  EXPECT_STREQ(version.releaseVersion, "0");
  EXPECT_REFUSED(aclsysGetCANNVersion(aclCANNPackageName{8}, &version), 100000, "name is 8");
  EXPECT_REFUSED(aclsysGetCANNVersion(ACL_PKG_NAME_CANN, nullptr), 100000, "version is null");
}

TEST_F(InterfaceTest, Names) {
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B3");
  const char* wanted = std::getenv("FOOTHILL_BACKEND");
  const bool cuda = wanted != nullptr && std::string(wanted) == "cuda";
  EXPECT_STREQ(foothillGetBackendName(), cuda ? "cuda" : "cpu");
  const std::string set = foothillGetInstructionSet();
  EXPECT_TRUE(cuda ? set.starts_with("sm_") : set == "baseline" || set == "avx2" || set == "avx512")
      << set;
  aclrtRunMode mode = ACL_DEVICE;
  EXPECT_OK(aclrtGetRunMode(&mode));
  EXPECT_EQ(mode, ACL_HOST);
  EXPECT_REFUSED(aclrtGetRunMode(nullptr), 100000, "runMode is null");
}

TEST_F(InterfaceTest, SettersAndHooksSucceed) {
  EXPECT_OK(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_INFNAN));
  EXPECT_REFUSED(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_SATURATION), 200001, "infinite");
  EXPECT_REFUSED(aclrtSetDeviceSatMode(aclrtFloatOverflowMode{-1}), 100000, "mode is -1", "0..2");
  EXPECT_OK(aclrtCtxSetSysParamOpt(ACL_OPT_DETERMINISTIC, 1));
  EXPECT_OK(aclrtCtxSetSysParamOpt(ACL_OPT_STRONG_CONSISTENCY, 1));
  EXPECT_REFUSED(aclrtCtxSetSysParamOpt(aclSysParamOpt{3}, 1), 100000, "opt is 3");
  EXPECT_OK(aclSetCompileopt(ACL_OP_JIT_COMPILE, "disable"));
  EXPECT_REFUSED(aclSetCompileopt(ACL_OP_JIT_COMPILE, nullptr), 100000, "value is null");
  aclrtStreamAttrValue on = {1};
  EXPECT_OK(aclrtSetStreamAttribute(stream_, ACL_STREAM_ATTR_CACHE_OP_INFO, &on));
  EXPECT_REFUSED(aclrtSetStreamAttribute(stream_, aclrtStreamAttr{1}, &on), 200001, "attr is 1");
  EXPECT_OK(aclrtSetOpExecuteTimeOut(5));
  EXPECT_OK(aclrtSetOpWaitTimeout(5));
  EXPECT_OK(aclnnInit(nullptr));
  EXPECT_OK(InitHugeMemThreadLocal(nullptr, false));
  ReleaseHugeMem(nullptr, false);
  UnInitHugeMemThreadLocal(nullptr, false);
  EXPECT_OK(aclnnFinalize());
}

TEST_F(InterfaceTest, EachSystemOptionKeepsItsValue) {
  int64_t value = -1;
  EXPECT_OK(aclrtSetSysParamOpt(ACL_OPT_STRONG_CONSISTENCY, 7));
  EXPECT_OK(aclrtGetSysParamOpt(ACL_OPT_STRONG_CONSISTENCY, &value));
  EXPECT_EQ(value, 7);
  EXPECT_OK(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value));
  EXPECT_EQ(value, 0);
  EXPECT_REFUSED(aclrtSetSysParamOpt(aclSysParamOpt{-1}, 1), 100000, "opt is -1");
  EXPECT_REFUSED(aclrtGetSysParamOpt(aclSysParamOpt{3}, &value), 100000, "opt is 3");
  EXPECT_REFUSED(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, nullptr), 100000, "value is null");
}

TEST_F(InterfaceTest, Capabilities) {
  int64_t cores = 0;
  EXPECT_OK(aclGetDeviceCapability(0, ACL_DEVICE_INFO_VECTOR_CORE_NUM, &cores));
  EXPECT_EQ(cores, 40);
  EXPECT_REFUSED(aclGetDeviceCapability(64, ACL_DEVICE_INFO_L2_SIZE, &cores), 107001, "deviceId");
  EXPECT_REFUSED(aclGetDeviceCapability(0, ACL_DEVICE_INFO_UNDEFINED, &cores), 100000, "is -1");
  EXPECT_REFUSED(aclGetDeviceCapability(0, ACL_DEVICE_INFO_L2_SIZE, nullptr), 100000, "is null");
}

TEST_F(InterfaceTest, StubsNameWhatIsMissingAndHideNoOperator) {
  void* stubs = dlopen(LIBRARY_DIR "/libaclnn_ops_infer.so", RTLD_NOW);
  ASSERT_NE(stubs, nullptr) << dlerror();
  for (const std::string name : {"aclnnMoeInitRouting", "aclnnMoeInitRoutingGetWorkspaceSize"}) {
    EXPECT_EQ(dlsym(RTLD_DEFAULT, name.c_str()), nullptr);
    const auto stub = reinterpret_cast<aclError (*)()>(dlsym(stubs, name.c_str()));
    ASSERT_NE(stub, nullptr);
    EXPECT_TRUE(Refused(name, stub(), 200001, {"does not have this operator"}));
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 200001);
  }
  EXPECT_EQ(dlsym(stubs, "aclnnTopkV2"), nullptr);
  for (size_t i = 0; i < foothillGetOperatorCount(); ++i) {
    const char* name = nullptr;
    const char* unused = nullptr;
    ASSERT_OK(foothillGetOperator(i, &name, &unused, &unused));
    EXPECT_EQ(dlsym(stubs, name), dlsym(RTLD_DEFAULT, name)) << name;
  }
  dlclose(stubs);
}

TEST_F(InterfaceTest, ErrorTextIsPerThreadAndClearedByReading) {
  uint32_t devices = 0;
  ASSERT_OK(aclrtGetDeviceCount(&devices));
  EXPECT_EQ(aclrtSetDevice(-1), 107001);
  std::thread([] { EXPECT_STREQ(aclGetRecentErrMsg(), ""); }).join();
  EXPECT_OK(aclrtSetDevice(0));
  const char* text = aclGetRecentErrMsg();
  EXPECT_EQ(aclrtGetRunMode(nullptr), 100000);
  EXPECT_EQ(text, "aclrtSetDevice: deviceId is -1; expected 0.." + std::to_string(devices - 1));
  EXPECT_STRNE(aclGetRecentErrMsg(), "");
  EXPECT_STREQ(aclGetRecentErrMsg(), "");
}

TEST_F(InterfaceTest, GetClearsTheLastErrorAndPeekKeepsIt) {
  EXPECT_EQ(aclrtSetDevice(-1), 107001);
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
  EXPECT_REFUSED(aclrtGetLastError(aclrtLastErrLevel{1}), 100000, "level is 1");
  EXPECT_REFUSED(aclrtPeekAtLastError(aclrtLastErrLevel{1}), 100000, "level is 1");
}

TEST_F(InterfaceTest, DataTypeSizes) {
  for (const auto& [type, size] : {std::pair{ACL_BOOL, 1},
                                   {ACL_BF16, 2},
                                   {ACL_FLOAT, 4},
                                   {ACL_UINT64, 8},
                                   {ACL_COMPLEX128, 16},
                                   {ACL_STRING, 0},
                                   {ACL_INT4, 0},
                                   {ACL_DT_UNDEFINED, 0},
                                   {aclDataType{1000}, 0}}) {
    EXPECT_EQ(aclDataTypeSize(type), size) << type;
  }
}

// The value of a non-negative binary16, with infinity counted as 2^16.
float HalfValue(int bits) {
  const int exponent = bits >> 10;
  const int fraction = bits & 0x3FF;
  return exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                       : std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
}

TEST_F(InterfaceTest, EveryHalfAndEveryTieConverts) {
  for (int bits = 0; bits < 0x7C00; ++bits) {
    const float value = HalfValue(bits);
    ASSERT_EQ(aclFloat16ToFloat(bits), value);
    ASSERT_EQ(std::bit_cast<uint32_t>(aclFloat16ToFloat(bits | 0x8000)),
              std::bit_cast<uint32_t>(-value));
    ASSERT_EQ(aclFloatToFloat16(-value), bits | 0x8000);
    const float tie = (value + HalfValue(bits + 1)) / 2;
    ASSERT_EQ(aclFloatToFloat16(std::nextafter(tie, 0.0F)), bits);
    ASSERT_EQ(aclFloatToFloat16(tie), bits + bits % 2);
    ASSERT_EQ(aclFloatToFloat16(std::nextafter(tie, INFINITY)), bits + 1);
  }
}

TEST_F(InterfaceTest, HalfConversionKeepsInfinityAndNan) {
  EXPECT_EQ(aclFloat16ToFloat(0xFC00), -INFINITY);
  EXPECT_TRUE(std::isnan(aclFloat16ToFloat(0x7C01)));
  EXPECT_EQ(aclFloatToFloat16(INFINITY), 0x7C00);
  EXPECT_EQ(aclFloatToFloat16(3e38F), 0x7C00);
  EXPECT_EQ(aclFloatToFloat16(std::numeric_limits<float>::denorm_min()), 0);
  EXPECT_GT(aclFloatToFloat16(std::bit_cast<float>(0x7F800001)), 0x7C00);
}

}  // namespace
}  // namespace foothill::test

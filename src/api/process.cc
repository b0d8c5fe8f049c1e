// Start and end, versions, logging and settings.
#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>

#include "acl/acl.h"
#include "acl/acl_op_compiler.h"
#include "aclnn/aclnn_base.h"
#include "api/entry.h"
#include "foothill/foothill.h"
#include "runtime/log.h"
#include "runtime/settings.h"

using namespace foothill;

namespace {

const char* Describe(Call call, const char* (Backend::*property)() const) {
  const char* text = nullptr;
  Enter(call, [&](Runtime& runtime) {
    text = (runtime.backend().*property)();
    return Status();
  });
  return text;
}

// For a call that has nothing to do but to report a bad environment.
aclError Accept(Call call) {
  return Enter(call, [](Runtime& /*runtime*/) { return Status(); });
}

std::array<std::atomic<int64_t>, ACL_OPT_STRONG_CONSISTENCY + 1> system_options{};

Status CheckSystemOption(aclSysParamOpt opt) {
  return CheckEnum("opt", opt, ACL_OPT_STRONG_CONSISTENCY, "an aclSysParamOpt");
}

}  // namespace

aclError aclInit(const char* configPath) {
  return Enter(__func__, [&](Runtime& runtime) { return runtime.Initialize(configPath); });
}

aclError aclFinalize() {
  return Enter(__func__, [](Runtime& runtime) { return runtime.Finalize(); });
}

aclnnStatus aclnnInit(const char* /*configPath*/) { return Accept(__func__); }

aclnnStatus aclnnFinalize() { return Accept(__func__); }

int InitHugeMemThreadLocal(void* /*arena*/, bool /*sync*/) { return ACL_SUCCESS; }

void UnInitHugeMemThreadLocal(void* /*arena*/, bool /*sync*/) {}

void ReleaseHugeMem(void* /*arena*/, bool /*sync*/) {}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckNotNull("majorVersion", majorVersion));
    FOOTHILL_TRY(CheckNotNull("minorVersion", minorVersion));
    FOOTHILL_TRY(CheckNotNull("patchVersion", patchVersion));
    *majorVersion = ACL_MAJOR_VERSION;
    *minorVersion = ACL_MINOR_VERSION;
    *patchVersion = ACL_PATCH_VERSION;
    return Status();
  });
}

aclError aclsysGetCANNVersion(aclCANNPackageName name, aclCANNPackageVersion* version) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckEnum("name", name, ACL_PKG_NAME_DRIVER, "an aclCANNPackageName"));
    FOOTHILL_TRY(CheckNotNull("version", version));
    return ReadCannVersion(version);
  });
}

const char* aclrtGetSocName() { return SocName(); }

const char* foothillGetBackendName() { return Describe(__func__, &Backend::Name); }

const char* foothillGetInstructionSet() { return Describe(__func__, &Backend::InstructionSet); }

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckNotNull("runMode", runMode));
    *runMode = ACL_HOST;
    return Status();
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckEnum("mode", mode, ACL_RT_OVERFLOW_MODE_UNDEF, "an aclrtFloatOverflowMode"));
    if (mode != ACL_RT_OVERFLOW_MODE_SATURATION) return Status();
    return Status(
        ACL_ERROR_API_NOT_SUPPORT,
        "mode is ACL_RT_OVERFLOW_MODE_SATURATION (0), but a result that overflows is always "
        "infinite here; expected ACL_RT_OVERFLOW_MODE_INFNAN (1)");
  });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t /*value*/) {
  return Enter(__func__, [&] { return CheckSystemOption(opt); });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckSystemOption(opt));
    system_options[opt] = value;
    return Status();
  });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckSystemOption(opt));
    FOOTHILL_TRY(CheckNotNull("value", value));
    *value = system_options[opt];
    return Status();
  });
}

aclError aclSetCompileopt(aclCompileOpt /*opt*/, const char* value) {
  return Enter(__func__, [&] { return CheckNotNull("value", value); });
}

aclError aclrtSetOpExecuteTimeOut(uint32_t /*timeout*/) { return Accept(__func__); }

aclError aclrtSetOpWaitTimeout(uint32_t /*timeout*/) { return Accept(__func__); }

void aclAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line,
               const char* fmt, ...) {
  if (fmt == nullptr || !IsLogged(logLevel)) return;
  std::array<char, 512> origin{};
  std::snprintf(origin.data(), origin.size(), "%s:%u %s", file != nullptr ? file : "?", line,
                func != nullptr ? func : "?");
  va_list arguments;
  va_start(arguments, fmt);
  LogLine(logLevel, origin.data(), fmt, arguments);
  va_end(arguments);
}

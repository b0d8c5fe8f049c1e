#include <algorithm>
#include <cstddef>
#include <cstring>
#include <future>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "api/hccl_entry.h"
#include "base/exceptions.h"
#include "hccl/root.h"
#include "hccl/submission.h"

using namespace foothill;

namespace {

using hccl::Communicator;

Status CheckRankCount(const char* name, uint32_t count) {
  if (count >= 1 && count <= hccl::kMostRanks) return {};
  return Error(ACL_ERROR_INVALID_PARAM, name, " is ", count, "; expected 1..", hccl::kMostRanks);
}

// Clients state a smaller size than the struct's, to leave its later members out.
Status ReadCommConfig(const HcclCommConfig& config, Communicator::Options& options) {
  size_t size = 0;
  std::memcpy(&size, config.reserved, sizeof size);
  if (size >= offsetof(HcclCommConfig, hcclCommName) + sizeof config.hcclCommName) {
    options.name.assign(config.hcclCommName,
                        strnlen(config.hcclCommName, COMM_NAME_MAX_LENGTH - 1));
  }
  if (size < offsetof(HcclCommConfig, hcclExecTimeOut) + sizeof config.hcclExecTimeOut) return {};
  if (config.hcclExecTimeOut < -1) {
    return Error(ACL_ERROR_INVALID_PARAM, "config->hcclExecTimeOut is ", config.hcclExecTimeOut,
                 "; expected seconds, 0 for never, or the -1 of HcclCommConfigInit");
  }
  if (config.hcclExecTimeOut >= 0) {
    options.timeouts.execution = {static_cast<double>(config.hcclExecTimeOut), "hcclExecTimeOut"};
  }
  return {};
}

// Makes the ranks from `options.rank` on, one for each device. If any fails, none is left.
Status JoinRanks(Runtime& runtime, Communicator::Options options, std::span<Device* const> devices,
                 HcclComm* handles) {
  if (options.name.empty()) options.name = Concat("communicator_", options.root.id);
  std::vector<std::pair<std::shared_ptr<Communicator>, std::future<Status>>> ranks;
  ranks.reserve(devices.size());
  std::vector<HcclComm> added;
  added.reserve(devices.size());
  Status status = WithoutExceptions([&] {
    for (Device* device : devices) {
      const auto communicator = std::make_shared<Communicator>(runtime, *device, options);
      ranks.emplace_back(communicator, communicator->Start());
      ++options.rank;
    }
    for (auto& [communicator, started] : ranks) FOOTHILL_TRY(started.get());
    for (auto& [communicator, started] : ranks)
      added.push_back(Handles<Communicator>::Add(communicator));
    return Status();
  });
  if (status.ok()) {
    std::ranges::copy(added, handles);
    return {};
  }
  for (HcclComm handle : added) Handles<Communicator>::Take(handle);
  for (auto& [communicator, started] : ranks) communicator->Fail(status);
  for (auto& [communicator, started] : ranks) communicator->Destroy();
  return status;
}

Status JoinRoot(Runtime& runtime, uint32_t size, const HcclRootInfo* root, uint32_t rank,
                const HcclCommConfig* config, HcclComm* handle) {
  FOOTHILL_TRY(CheckPointer("comm", handle));
  *handle = nullptr;
  FOOTHILL_TRY(CheckPointer("rootInfo", root));
  FOOTHILL_TRY(CheckRankCount("nRanks", size));
  FOOTHILL_TRY(CheckRank("rank", rank, size));
  Communicator::Options options = {{}, static_cast<int>(rank), static_cast<int>(size), {}};
  FOOTHILL_TRY(hccl::RootInfo::Read(*root, &options.root));
  FOOTHILL_TRY(hccl::ReadTimeouts(&options.timeouts));
  if (config != nullptr) FOOTHILL_TRY(ReadCommConfig(*config, options));
  Device* device = nullptr;
  FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
  return JoinRanks(runtime, std::move(options), {&device, 1}, handle);
}

// For a call that writes a fact about the communicator to its argument `name`.
template <class T, class Write>
HcclResult AskCommunicator(Call call, HcclComm comm, const char* name, T* answer,
                           const Write& write) {
  return EnterHccl(call, [&] {
    std::shared_ptr<Communicator> communicator;
    FOOTHILL_TRY(FindCommunicator(comm, &communicator));
    FOOTHILL_TRY(CheckPointer(name, answer));
    write(*communicator);
    return Status();
  });
}

}  // namespace

HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo) {
  return EnterHccl(__func__, [&] {
    FOOTHILL_TRY(CheckPointer("rootInfo", rootInfo));
    hccl::Timeouts timeouts;
    FOOTHILL_TRY(hccl::ReadTimeouts(&timeouts));
    std::string address;
    FOOTHILL_TRY(hccl::ChooseRootAddress(&address));
    hccl::RootInfo info;
    FOOTHILL_TRY(hccl::StartRoot(address, timeouts, &info));
    *rootInfo = hccl::FromBytes<HcclRootInfo>(hccl::BytesOf(info));
    return Status();
  });
}

HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                HcclComm* comm) {
  return EnterHccl(__func__, [&](Runtime& runtime) {
    return JoinRoot(runtime, nRanks, rootInfo, rank, nullptr, comm);
  });
}

HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm) {
  return EnterHccl(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckPointer("config", config));
    return JoinRoot(runtime, nRanks, rootInfo, rank, config, comm);
  });
}

HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms) {
  return EnterHccl(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckRankCount("ndev", ndev));
    FOOTHILL_TRY(CheckPointer("devices", devices));
    FOOTHILL_TRY(CheckPointer("comms", comms));
    std::vector<Device*> found(ndev);
    for (uint32_t i = 0; i < ndev; ++i) FOOTHILL_TRY(runtime.GetDevice(devices[i], &found[i]));
    Communicator::Options options = {{}, 0, static_cast<int>(ndev), {}};
    FOOTHILL_TRY(hccl::ReadTimeouts(&options.timeouts));
    FOOTHILL_TRY(hccl::StartRoot(hccl::kLoopback, options.timeouts, &options.root));
    return JoinRanks(runtime, std::move(options), found, comms);
  });
}

HcclResult HcclCommDestroy(HcclComm comm) {
  return EnterHccl(__func__, [&] {
    std::shared_ptr<Communicator> communicator;
    FOOTHILL_TRY(FindCommunicator(comm, &communicator));
    FOOTHILL_TRY(Handles<Communicator>::Remove("comm", comm));
    communicator->Destroy();
    if (!hccl::IsInOpenGroup(communicator)) return Status();
    return Status(
        ACL_ERROR_INVALID_PARAM,
        "the communicator is destroyed, but this thread's group still holds sends or receives "
        "for it, which never ran; expected HcclGroupEnd first");
  });
}

HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError) {
  const Call call = __func__;
  return AskCommunicator(call, comm, "asyncError", asyncError, [&](const Communicator& found) {
    const Status status = found.CheckUsable();
    *asyncError =
        status.ok() ? HCCL_SUCCESS : ToHcclResult(Fail(call, status.code(), status.message()));
  });
}

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
  return AskCommunicator(__func__, comm, "rank", rank,
                         [&](const Communicator& found) { *rank = found.rank(); });
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize) {
  return AskCommunicator(__func__, comm, "rankSize", rankSize,
                         [&](const Communicator& found) { *rankSize = found.size(); });
}

HcclResult HcclGetCommName(HcclComm comm, char* commName) {
  return AskCommunicator(__func__, comm, "commName", commName, [&](const Communicator& found) {
    std::memcpy(commName, found.name().c_str(), found.name().size() + 1);
  });
}

uint32_t HcclGetCommConfigCapability() { return 3; }

HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue /*configValue*/) {
  return EnterHccl(
      __func__, [&] { return CheckEnum("config", config, HCCL_DETERMINISTIC, "an HcclConfig"); });
}

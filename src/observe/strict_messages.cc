#include "observe/strict_messages.h"

#include <array>

#include "base/page.h"
#include "observe/phrases.h"

namespace foothill::observe {
namespace {

const char* NameOf(aclrtMemcpyKind kind) {
  constexpr std::array kNames = {"ACL_MEMCPY_HOST_TO_HOST", "ACL_MEMCPY_HOST_TO_DEVICE",
                                 "ACL_MEMCPY_DEVICE_TO_HOST", "ACL_MEMCPY_DEVICE_TO_DEVICE"};
  return kNames.at(kind);
}

std::string Accessed(const Site& site) { return Stack(site, "the access was made from"); }

}  // namespace

std::string WordHostAccess(const Site& site, uintptr_t address, const Block* block) {
  const char* advice = "Copy the data with aclrtMemcpy, or allocate it with aclrtMallocHost.";
  const auto word = [&](const auto&... what) {
    return Concat("the host touches ", what..., '\n', Accessed(site),
                  block != nullptr ? Life(*block) : "", Advice("The process ends here. ", advice));
  };
  if (block == nullptr) return word("Foothill's addresses, outside any allocation");
  const int64_t offset = OffsetIn(*block, address);
  if (block->kind == Block::Kind::kHost) {
    advice = "Stay within the allocation, and keep it until its last use is over.";
    return word("byte ", offset, " of ", NameOf(*block), ", which ",
                block->freed != nullptr ? "was freed" : "is past its end");
  }
  if (offset >= 0) return word("byte ", offset, " of ", NameOf(*block), ", which is device memory");
  advice = "If that was free or delete, call aclrtFree in its place.";
  return word("device memory, ", Count(-offset, "byte"), " before ", NameOf(*block));
}

std::string WordPendingCopy(const Site& site, uintptr_t address, const Use& copy) {
  return Concat("the host ", copy.access.writes ? "touches" : "writes", " pinned memory while ",
                Who(copy.actor), " may still be ", Doing(copy), " it as ", copy.access.name, '\n',
                "  the host's access: at byte ", OffsetIn(*copy.block, address), " of ",
                NameOf(*copy.block), '\n', Argument(copy), Accessed(site), Called(copy.actor),
                Life(*copy.block),
                Advice("Synchronise ", StreamOf(copy.actor), ", or an event after ",
                       copy.actor.site->Name(), ", first."));
}

std::string WordGuardedSystemCall(const Site& site) {
  return Concat("a system call in a callback failed with EFAULT while pinned memory was guarded\n",
                Called(site),
                Advice("A system call cannot use the memory of a copy that has been submitted. If ",
                       "the callback rightly runs before that copy, use ",
                       "FOOTHILL_CHECK=strict,-pending-copy."));
}

std::string WordCopyKind(const Use& from, const Use& to, aclrtMemcpyKind given,
                         aclrtMemcpyKind right) {
  const auto memory = [&](aclrtMemcpyKind mixed) {
    return right == mixed || right == ACL_MEMCPY_DEVICE_TO_DEVICE ? "device" : "host";
  };
  return Concat(Who(to.actor), " is given ", NameOf(given), ", but copies from ",
                memory(ACL_MEMCPY_DEVICE_TO_HOST), " memory to ", memory(ACL_MEMCPY_HOST_TO_DEVICE),
                " memory\n", Argument(to), Argument(from), Called(to.actor),
                to.block ? Life(*to.block) : "",
                from.block && from.block != to.block ? Life(*from.block) : "",
                Advice("The copy runs. Pass ", NameOf(right), ", or correct the pointers."));
}

std::string WordLackingWorkspace(const Site& site, uint64_t asked, bool is_null, uint64_t given) {
  return Concat(site.Name(), " is given ",
                is_null ? "a null workspace" : "a workspace of " + Count(given, "byte"),
                ", but phase one asked for ", Count(asked, "byte"), '\n', Called(site),
                Advice(kRefused, "Allocate workspaceSize bytes with aclrtMalloc, and pass both."));
}

std::string WordOtherDevicesStream(const Site& site, const Actor& stream, int current_device,
                                   const Site* created) {
  return Concat(site.Name(), " is given ", StreamOf(stream), " of device ", stream.device,
                " while device ", current_device, " is current\n", Called(site),
                created != nullptr ? Stack(*created, "it was made by ", created->Name()) : "",
                Advice(kRefused, "Call aclrtSetDevice(", stream.device, ") first."));
}

std::string WordCopyInCapture(const Site& site, const Site& began) {
  return Concat(
      site.Name(), " is called during a capture in global mode\n", Called(site),
      Stack(began, "the capture was begun by ", began.Name()),
      Advice(kRefused, "Copy before or after the capture, or capture an asynchronous ", "copy."));
}

std::string WordUnalignedRegistration(const Site& site) {
  return Concat(
      site.Name(), " is given ptr, which is not at the start of a page\n", Called(site),
      Advice(kRefused, "Align the memory to ", PageSize(), " bytes, as aligned_alloc can."));
}

std::string WordLateFree(const Site& site, const Block& block, const Site& reset) {
  return Concat(
      site.Name(), " is given ", NameOf(block), " after the last reset of device ", block.device,
      '\n', Called(site), Called(reset), Life(block),
      Advice(kOnlyWarns, "A device refuses the call, so free the memory before the reset."));
}

}  // namespace foothill::observe

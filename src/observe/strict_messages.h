#pragma once

#include <cstdint>
#include <string>

#include "acl/acl_rt_types.h"
#include "observe/access.h"
#include "observe/allocation_table.h"
#include "observe/sites.h"

// The text of the reports that only strict mode makes, in the form of messages.h.
namespace foothill::observe {

// `block` is null if the address is near none that is remembered.
std::string WordHostAccess(const Site& site, uintptr_t address, const Block* block);
std::string WordPendingCopy(const Site& site, uintptr_t address, const Use& copy);
std::string WordGuardedSystemCall(const Site& site);

std::string WordCopyKind(const Use& from, const Use& to, aclrtMemcpyKind given,
                         aclrtMemcpyKind right);
std::string WordLackingWorkspace(const Site& site, uint64_t asked, bool is_null, uint64_t given);

// `created` is null if it has been forgotten.
std::string WordOtherDevicesStream(const Site& site, const Actor& stream, int current_device,
                                   const Site* created);
std::string WordCopyInCapture(const Site& site, const Site& began);
std::string WordUnalignedRegistration(const Site& site);
std::string WordLateFree(const Site& site, const Block& block, const Site& reset);

}  // namespace foothill::observe

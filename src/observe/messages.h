#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "observe/access.h"
#include "observe/allocation_table.h"
#include "observe/nan.h"
#include "observe/sites.h"
#include "runtime/handles.h"

// The text of each report: what happened in one line, the arguments, the calls involved, and what
// to do about it. None holds an address, so that every run prints the same.
namespace foothill::observe {

// `refused` says that the work does not run.
std::string WordOutside(const Use& use, bool refused);
std::string WordUnmapped(const Use& use);
std::string WordFreed(const Use& use, bool refused);
std::string WordForeign(const Use& use, int device);

std::string WordFreedInUse(const Block& block, const Use& use);
std::string WordFreedTwice(const Block& block, const Site& site);
std::string WordUninitialized(const Use& use, uint64_t offset);
std::string WordUnwrittenCopy(const Use& use);
std::string WordRace(const Use& earlier, const Use& later);
std::string WordMissingSync(const Use& queued, const Use& blocking);
// `origin` is the stream that began the capture.
std::string WordUnjoinedStream(const Site& site, int32_t origin, const Actor& work);
std::string WordFrozenSeed(const Actor& actor);
std::string WordNan(const Actor& actor, const NewNan& nan);

// The sites are null if they have been forgotten.
std::string WordStale(HandleKind kind, const char* name, const Site& site, const Site* created,
                      const Site* destroyed);

// What one site made. `block` is the first of them if they are memory.
struct Leak {
  uint64_t serial = 0;
  const Site* site = nullptr;
  HandleKind kind = HandleKind::kTensor;
  const Block* block = nullptr;
  uint64_t count = 0;
  uint64_t bytes = 0;
};
std::string WordLeak(const Leak& leak);

}  // namespace foothill::observe

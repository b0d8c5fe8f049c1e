#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/footprint.h"
#include "base/view.h"
#include "observe/sites.h"
#include "runtime/command.h"

namespace foothill::observe {

struct Block;

// What a command does to the bytes of one argument.
struct Access {
  // A message is what a collective sends without computing on it.
  enum class Role { kTensor, kWorkspace, kUnusedWorkspace, kCopy, kMessage };

  bool IsWorkspace() const { return role == Role::kWorkspace || role == Role::kUnusedWorkspace; }
  // Whether the two need an order if they share a byte.
  bool ConflictsWith(const Access& other) const;

  Role role = Role::kCopy;
  const char* name = "";
  bool writes = false;
  uintptr_t pointer = 0;  // as the program gave it, before any offset
  Footprint footprint;
  std::optional<View> tensor;
  bool indexed = false;  // it touches only those of the bytes that an index tensor picks
};

// Replaces `accesses` with the command's, in the order in which they happen. Only launches, copies,
// fills and collectives have any.
void ListAccesses(const Command& command, std::vector<Access>& accesses);

// Whether `kind` says that this side of a copy is a device's.
bool DeclaresDevice(aclrtMemcpyKind kind, const Access& side);

// The call that made a command, and where it went.
struct Actor {
  static constexpr int32_t kBlocking = -1;

  // For the call that this thread is in.
  static Actor Of(const Origin& origin);

  const Site* site = nullptr;
  const Site* replay = nullptr;  // if `site` was a capture
  int32_t stream = kBlocking;
  int device = 0;
  bool null_stream = false;
};

// An access, with all that a report says of it.
struct Use {
  Use(const Access& its_access, const Actor& its_actor, std::shared_ptr<Block> its_block)
      : access(its_access), actor(its_actor), block(std::move(its_block)) {}

  Access access;
  Actor actor;
  std::shared_ptr<Block> block;
  std::vector<Footprint> mirrors;  // its bytes, where other mappings have them too
};

}  // namespace foothill::observe

#pragma once

#include <cstdint>
#include <ctime>
#include <optional>

namespace foothill {

// A thread of the program, which may end without a word.
class HostThread {
 public:
  // `id` is a pthread_t. One that names no running thread counts as ended.
  explicit HostThread(uint64_t id);

  uint64_t id() const { return id_; }
  bool IsCaller() const;
  bool Ended() const;

 private:
  uint64_t id_;
  // A pthread_t must not be used after its thread, but its processor clock may: it then fails.
  std::optional<clockid_t> clock_;
};

}  // namespace foothill

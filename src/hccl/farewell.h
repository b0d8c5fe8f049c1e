#pragma once

namespace foothill::hccl {

// Lets a thread say goodbye when the process exits, so that the other ranks do not take that for a
// death. While any of these lives, the exit waits for up to a second. Nothing here takes a lock,
// since a signal handler may be the one that exits.
class Farewell {
 public:
  // Roots go last, since they pass on what the ranks have said.
  enum Turn { kRanks, kRoots };

  explicit Farewell(Turn turn);
  Farewell(const Farewell&) = delete;
  Farewell& operator=(const Farewell&) = delete;
  ~Farewell();

  bool IsDue() const;

 private:
  Turn turn_;
};

}  // namespace foothill::hccl

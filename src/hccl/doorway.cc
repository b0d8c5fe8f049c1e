#include "hccl/doorway.h"

#include <chrono>

namespace foothill::hccl {
namespace {

// A rank sends the token at once, and comes again if it is turned away all the same.
constexpr size_t kMostVisitors = 64;
constexpr std::chrono::seconds kMostTimeToShow{5};

}  // namespace

void Doorway::AddInterests(std::vector<pollfd>& interests) const {
  interests.push_back({listener_.descriptor(), POLLIN, 0});
  for (const Visitor& visitor : visitors_) {
    interests.push_back({visitor.socket.descriptor(), POLLIN, 0});
  }
}

Status Doorway::Admit(std::vector<Socket>& admitted) {
  for (auto visitor = visitors_.begin(); visitor != visitors_.end();) {
    visitor = Decide(*visitor, admitted) ? visitors_.erase(visitor) : std::next(visitor);
  }
  // No more than so many at a time, so that a flood leaves time for the ranks.
  for (size_t i = 0; i < kMostVisitors; ++i) {
    Visitor visitor{{}, Clock::now() + kMostTimeToShow};
    Status status = listener_.Accept(&visitor.socket);
    if (!status.ok() && visitors_.empty()) return status;
    if (status.ok() && !visitor.socket.is_open()) break;
    if (status.ok() && !Decide(visitor, admitted)) visitors_.push_back(std::move(visitor));
    if (!status.ok() || visitors_.size() > kMostVisitors) visitors_.pop_front();
  }
  return {};
}

bool Doorway::Decide(Visitor& visitor, std::vector<Socket>& admitted) const {
  const bool is_open = visitor.socket.Read(visitor.shown, token_.size() - visitor.shown.size());
  if (visitor.shown.size() < token_.size()) return !is_open || Clock::now() > visitor.deadline;
  int difference = 0;  // It takes the same time wherever they differ.
  for (size_t i = 0; i < token_.size(); ++i) difference |= visitor.shown[i] ^ token_[i];
  if (difference == 0) admitted.push_back(std::move(visitor.socket));
  return true;
}

}  // namespace foothill::hccl

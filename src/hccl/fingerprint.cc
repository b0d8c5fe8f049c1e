#include "hccl/fingerprint.h"

#include <tuple>

namespace foothill::hccl {
namespace {

std::string Elements(uint64_t count, HcclDataType type) { return Concat(count, ' ', NameOf(type)); }

}  // namespace

Fingerprint Fingerprint::OfCollective(const Operation& operation, int peer) {
  Fingerprint print = {operation.kind, operation.type, operation.op, operation.root,
                       operation.count};
  if (operation.traits().uneven) {
    print.send = Leg::Of(&PartFor(operation.inputs, peer));
    print.receive = Leg::Of(&PartFor(operation.outputs, peer));
  }
  return print;
}

Fingerprint Fingerprint::OfSendRecv(const Part* send, const Part* receive) {
  return {.kind = Operation::Kind::kSendRecv, .send = Leg::Of(send), .receive = Leg::Of(receive)};
}

bool Fingerprint::Matches(const Fingerprint& other) const {
  const auto common = [](const Fingerprint& its) {
    return std::tie(its.kind, its.type, its.op, its.root, its.count);
  };
  if (common(*this) != common(other)) return false;
  if (!Operation::TraitsOf(kind).uneven) return true;
  const bool sends = send.present && other.receive.present;
  const bool receives = receive.present && other.send.present;
  return (sends || receives) && (!sends || send == other.receive) &&
         (!receives || receive == other.send);
}

std::string Fingerprint::Describe() const {
  const std::string sent = Elements(send.count, send.type);
  const std::string received = Elements(receive.count, receive.type);
  if (kind == Operation::Kind::kSendRecv) {
    if (!receive.present) return Concat("HcclSend(", sent, ')');
    if (!send.present) return Concat("HcclRecv(", received, ')');
    return Concat("HcclSend(", sent, ") with HcclRecv(", received, ')');
  }
  const Operation::Traits& traits = Operation::TraitsOf(kind);
  if (kind == Operation::Kind::kBarrier) return traits.name;
  return Concat(traits.name, '(',
                traits.uneven ? Concat("sending the other ", sent, ", receiving ", received)
                              : Elements(count, type),
                traits.reduces ? Concat(", ", NameOf(op)) : "",
                traits.has_root ? Concat(", root ", root) : "", ')');
}

}  // namespace foothill::hccl

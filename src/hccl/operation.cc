#include "hccl/operation.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace foothill::hccl {
namespace {

struct TypeFacts {
  const char* name = nullptr;
  size_t size = 0;
};

TypeFacts FactsOf(HcclDataType type) {
  static constexpr std::array<TypeFacts, 17> kFacts = {{{"INT8", 1},
                                                        {"INT16", 2},
                                                        {"INT32", 4},
                                                        {"FP16", 2},
                                                        {"FP32", 4},
                                                        {"INT64", 8},
                                                        {"UINT64", 8},
                                                        {"UINT8", 1},
                                                        {"UINT16", 2},
                                                        {"UINT32", 4},
                                                        {"FP64", 8},
                                                        {"BFP16", 2},
                                                        {},
                                                        {},
                                                        {},
                                                        {"FP8E4M3", 1},
                                                        {"FP8E5M2", 1}}};
  return static_cast<size_t>(type) < kFacts.size() ? kFacts[type] : TypeFacts();
}

// Without the empty ones.
std::vector<const Part*> SortByAddress(const std::vector<Part>& parts) {
  std::vector<const Part*> sorted;
  for (const Part& part : parts) {
    if (part.count > 0) sorted.push_back(&part);
  }
  std::ranges::sort(sorted, {}, &Part::range);
  return sorted;
}

std::vector<Part> OwnParts(const std::vector<Part>& parts, int rank) {
  std::vector<Part> own;
  std::ranges::copy_if(parts, std::back_inserter(own),
                       [&](const Part& its) { return its.peer == rank; });
  return own;
}

}  // namespace

const char* NameOf(HcclDataType type) { return FactsOf(type).name; }

size_t SizeOf(HcclDataType type) { return FactsOf(type).size; }

const char* NameOf(HcclReduceOp op) {
  static constexpr std::array kNames = {"SUM", "PROD", "MAX", "MIN"};
  return static_cast<size_t>(op) < kNames.size() ? kNames[op] : nullptr;
}

const Operation::Traits& Operation::TraitsOf(Kind kind) {
  static constexpr std::array<Traits, 14> kTraits = {{
      {"", false, false, false},
      {"HcclAllReduce", true, false, false},
      {"HcclReduce", true, true, false},
      {"HcclReduceScatter", true, false, false},
      {"HcclReduceScatterV", true, false, true},
      {"HcclBroadcast", false, true, false},
      {"HcclAllGather", false, false, false},
      {"HcclAllGatherV", false, false, true},
      {"HcclScatter", false, true, false},
      {"HcclAlltoAll", false, false, false},
      {"HcclAlltoAllV", false, false, true},
      {"HcclAlltoAllVC", false, false, true},
      {"HcclBarrier", false, false, false},
      {"HcclBatchSendRecv", false, false, true},
  }};
  return kTraits.at(static_cast<size_t>(kind));
}

Status CheckParts(const Operation& operation, int rank) {
  if (!operation.traits().uneven) return {};
  const std::vector<const Part*> outputs = SortByAddress(operation.outputs);
  for (size_t i = 1; i < outputs.size(); ++i) {
    if (!outputs[i - 1]->range().Overlaps(outputs[i]->range())) continue;
    return Error(ACL_ERROR_INVALID_PARAM, "what ", outputs[i]->name, " receives from rank ",
                 outputs[i]->peer, " overlaps what is received from rank ", outputs[i - 1]->peer,
                 "; expected separate places");
  }

  const std::vector<Part> sent = OwnParts(operation.inputs, rank);
  const std::vector<Part> received = OwnParts(operation.outputs, rank);
  if (sent.size() != received.size()) {
    return Error(ACL_ERROR_INVALID_PARAM, "rank ", rank, " has ", sent.size(),
                 " send(s) to itself and ", received.size(),
                 " receive(s) from itself; expected another rank, or both in one batch");
  }
  for (size_t i = 0; i < sent.size(); ++i) {
    if (sent[i].count == received[i].count && sent[i].type == received[i].type) continue;
    return Error(ACL_ERROR_INVALID_PARAM, "rank ", rank, " sends itself ", sent[i].count, ' ',
                 NameOf(sent[i].type), ", but receives ", received[i].count, ' ',
                 NameOf(received[i].type), " from itself; expected the same");
  }
  return {};
}

bool HasEndangeredInput(const Operation& operation, int rank) {
  const std::vector<const Part*> outputs = SortByAddress(operation.outputs);
  return std::ranges::any_of(operation.inputs, [&](const Part& input) {
    const AddressRange range = input.range();
    const auto first = std::ranges::upper_bound(outputs, range.begin, {},
                                                [](const Part* its) { return its->range().end; });
    if (first == outputs.end() || !(*first)->range().Overlaps(range)) return false;
    return operation.kind == Operation::Kind::kSendRecv || input.peer != rank ||
           (*first)->peer != rank || (*first)->range() != range;
  });
}

}  // namespace foothill::hccl

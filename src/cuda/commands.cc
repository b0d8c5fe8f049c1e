#include "cuda/commands.h"

#include <algorithm>
#include <utility>

#include "cuda/gpu.h"

namespace foothill::cuda {

Status Commands::Submit() {
  FOOTHILL_TRY(std::move(status_));
  for (const Command& command : commands_) {
    if (command.kernel != nullptr) FOOTHILL_TRY(stream_.Load(command.kernel));
  }
  for (const Command& command : commands_) {
    Status status = command.kernel != nullptr ? Check("a launch", command.launch(stream_.handle()))
                                              : command.call(stream_.handle());
    if (status.ok()) continue;
    if (&command == commands_.data() || status.code() != ACL_ERROR_RT_MEMORY_ALLOCATION) {
      return status;
    }
    return Error(ACL_ERROR_RT_INTERNAL_ERROR, status.message(),
                 ". Part of the call was already queued, so its outputs may hold anything");
  }
  return {};
}

// A new block is at least twice as large as any spare one, so that requests which keep growing take
// no more than four times the last.
std::byte* Commands::Take(size_t bytes) {
  if (bytes == 0 || !status_.ok()) return nullptr;
  std::ranges::sort(spare_, {}, &Block::bytes);
  const auto fitting = std::ranges::lower_bound(spare_, bytes, {}, &Block::bytes);
  if (fitting != spare_.end()) {
    taken_.push_back(std::move(*fitting));
    spare_.erase(fitting);
  } else {
    Block block = {nullptr, spare_.empty() ? bytes : std::max(bytes, 2 * spare_.back().bytes)};
    Refuse(stream_.Allocate(block.bytes, &block.memory));
    taken_.push_back(std::move(block));
  }
  return taken_.back().memory.get();
}

void Commands::GiveBack(size_t mark) {
  for (; taken_.size() > mark; taken_.pop_back()) spare_.push_back(std::move(taken_.back()));
}

void Commands::Refuse(Status status) {
  if (status_.ok()) status_ = std::move(status);
}

Job::Job(Commands& commands, const Step& its_step)
    : step(its_step),
      gpu(commands.stream_.facts()),
      commands_(commands),
      scratch_mark_(commands.taken_.size()) {}

Job::~Job() { commands_.GiveBack(scratch_mark_); }

std::byte* Job::Address(const View& view) const {
  return view.Empty() ? nullptr : commands_.launch_.Address(view);
}

std::span<const int64_t> Job::Literals() const { return commands_.launch_.plan->literals; }

View Job::AddTemporary(DType dtype, const Shape& shape) const {
  std::vector<std::byte*>& addresses = commands_.launch_.addresses;
  addresses.push_back(TakeBytes(shape.CountFits() ? shape.Count() : INT64_MAX, SizeOf(dtype)));
  const View view = {"a temporary", static_cast<int>(addresses.size()) - 1, dtype, 0, shape, {}};
  return shape.CountFits() ? view.Dense() : view;
}

View Job::AddCopy(const View& source, DType dtype) const {
  View copy = AddTemporary(dtype, source.shape);
  copy.name = source.name;
  RunStep(Copy{}, {source}, {copy});
  return copy;
}

void Job::AddCall(std::function<Status(cudaStream_t)> call) const {
  commands_.commands_.push_back({nullptr, nullptr, std::move(call)});
}

void Job::Refuse(Status status) const { commands_.Refuse(std::move(status)); }

Findings* Job::OpenFindings(uint64_t* number) const {
  Commands& commands = commands_;
  if (commands.number_ == 0) {
    Refuse(commands.stream_.OpenFindings(&commands.findings_, &commands.number_));
    if (commands.guard_.findings == nullptr) {
      commands.guard_ = {commands.findings_, commands.number_ - 1};
    }
  }
  *number = commands.number_;
  return commands.findings_;
}

std::byte* Job::TakeBytes(int64_t count, int64_t size) const {
  int64_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = INT64_MAX;
  // So that the destructor need not allocate.
  commands_.spare_.reserve(commands_.spare_.size() + commands_.taken_.size() + 1);
  return commands_.Take(bytes);
}

Guard Job::guard() const { return commands_.guard_; }

void Job::AddKernel(const void* kernel, std::function<cudaError_t(cudaStream_t)> launch) const {
  commands_.commands_.push_back({kernel, std::move(launch), nullptr});
}

}  // namespace foothill::cuda

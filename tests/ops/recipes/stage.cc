#include "recipes/stage.h"

#include <algorithm>
#include <cctype>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace foothill::test::recipes {
namespace {

// An INT4 tensor is laid out with a byte for each element, and packed last.
View ViewOf(const Argument& tensor) {
  return {tensor.dtype == ACL_INT4 ? ACL_INT8 : tensor.dtype, tensor.shape, tensor.strides,
          tensor.offset};
}

uint8_t* StartIn(std::vector<Bytes>& memory, const Argument& tensor) {
  return memory[tensor.buffer].data() + kGuard + tensor.displacement;
}

Array Generate(const Argument& tensor, Rng& rng) {
  Array elements(ViewOf(tensor).dtype, tensor.count());
  Draw draw{Rng(rng.Bits()), elements.dtype(), tensor.rank() == 0 ? 1 : tensor.shape.back()};
  for (int64_t done = 0, count = tensor.count(); done < count; ++draw.slice) {
    for (draw.index = 0; draw.index < draw.length; ++draw.index) {
      Element element = tensor.data.draw(draw);
      if (tensor.dtype == ACL_INT4) element.low = ((element.low & 15) ^ 8) - 8;
      elements.Set(done++, element);
    }
  }
  return elements;
}

void PackNibbles(Bytes& buffer) {
  const int64_t count = (std::ssize(buffer) - kGuard + 1) / 2;
  buffer.push_back(kPoison);
  uint8_t* data = buffer.data() + kGuard;
  for (int64_t i = 0; i < count; ++i) data[i] = (data[2 * i] & 15) | data[2 * i + 1] << 4;
  buffer.resize(kGuard + count);
}

bool HasWord(std::string message, const std::string& word) {
  std::replace_if(
      message.begin(), message.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  return (' ' + message + ' ').find(' ' + word + ' ') != std::string::npos;
}

}  // namespace

Element EncodeScalar(aclDataType dtype, Real value) {
  if (dtype == ACL_INT64) return {static_cast<uint64_t>(static_cast<int64_t>(value))};
  if (dtype == ACL_UINT64) return {static_cast<uint64_t>(value)};
  return Encode(dtype, static_cast<double>(value));
}

Stage::Stage(const Recipe& recipe, std::deque<Argument>& arguments, Rng& rng)
    : recipe_(recipe),
      arguments_(arguments),
      offsets_in_addresses_(rng.Chance(0.5)),
      before_(arguments.size(), Bytes(kGuard, kPoison)) {
  // A buffer that is only read ends with its last element, so that a sanitizer sees a read past it.
  for (const Argument& a : arguments) {
    if (!a.IsTensor() || !a.given) continue;
    const size_t end = kGuard + a.displacement + ViewOf(a).Reach() + (a.IsWritten() ? kGuard : 0);
    before_[a.buffer].resize(std::max(end, before_[a.buffer].size()), kPoison);
  }
  // Where they share memory, pure inputs keep their data.
  for (const Argument::Kind kind : {Argument::Kind::kInOut, Argument::Kind::kIn}) {
    for (const Argument& a : arguments) {
      if (a.kind == kind && a.given) Scatter(Generate(a, rng), ViewOf(a), StartIn(before_, a));
    }
  }
  for (Argument& a : arguments) {
    if (!a.IsTensor() || !a.given) continue;
    a.before = Gather(ViewOf(a), StartIn(before_, a));
    if (a.dtype == ACL_INT4) PackNibbles(before_[a.buffer]);
  }
  for (const Bytes& contents : before_) buffers_.emplace_back(contents);
}

aclTensor* Stage::Describe(const Argument& tensor) const {
  if (!tensor.given) return nullptr;
  uint8_t* data = buffers_[tensor.buffer].data() + kGuard + tensor.displacement;
  int64_t offset = tensor.offset;
  // Clients differ: some add the offset to the address, and give an empty tensor no address.
  if (offsets_in_addresses_ && tensor.dtype != ACL_INT4) {
    data = tensor.count() == 0 ? nullptr : data + offset * SizeOf(tensor.before.dtype());
    offset = 0;
  }
  const Shape& strides = tensor.told_strides.empty() ? tensor.strides : tensor.told_strides;
  return aclCreateTensor(tensor.shape.data(), tensor.shape.size(), tensor.dtype, strides.data(),
                         offset, tensor.format, tensor.storage.data(), tensor.storage.size(), data);
}

// The descriptors are gone when this returns.
aclnnStatus Stage::PhaseOne(uint64_t* workspace_size, aclOpExecutor** executor) const {
  std::vector<Word> words;
  std::vector<std::shared_ptr<void>> owners;
  const auto own = [&](auto* descriptor, auto destroy) {
    Call::Require(descriptor != nullptr, "a descriptor can be created");
    words.back().pointer = owners.emplace_back(descriptor, destroy).get();
  };
  for (auto a = arguments_.begin(); a != arguments_.end(); ++a) {
    if (a->in_list) continue;
    words.push_back({nullptr, a->value});
    if (!a->given) continue;
    if (a->IsTensor()) {
      own(Describe(*a), aclDestroyTensor);
    } else if (a->kind == Argument::Kind::kList) {
      std::vector<aclTensor*> items;
      for (auto item = a + 1; item != arguments_.end() && item->in_list; ++item) {
        items.push_back(Describe(*item));
      }
      own(aclCreateTensorList(items.data(), items.size()), aclDestroyTensorList);
    } else if (a->kind == Argument::Kind::kScalar) {
      Element element = EncodeScalar(a->dtype, a->value);
      own(aclCreateScalar(&element, a->dtype), aclDestroyScalar);
    } else if (a->kind == Argument::Kind::kIntegers) {
      own(aclCreateIntArray(a->shape.data(), a->shape.size()), aclDestroyIntArray);
    } else if (a->kind == Argument::Kind::kText) {
      words.back().pointer = a->text.data();
    }
  }
  words.insert(words.end(), {{workspace_size}, {static_cast<void*>(executor)}});
  Call::Require(words.size() == recipe_.parameters, "each parameter has one argument");
  return recipe_.phase_one(words.data());
}

void Stage::Launch(bool busy_stream, bool fails_at_the_wait) {
  uint64_t workspace_size = 1;
  aclOpExecutor* executor = nullptr;
  Must(PhaseOne(&workspace_size, &executor));
  Call::Require(workspace_size == 0, "the workspace size is 0");

  aclrtStream stream = SharedStream();
  if (fails_at_the_wait) Must(aclrtCreateStream(&stream));
  std::optional<DeviceBuffer> ballast;
  if (busy_stream) {
    ballast.emplace(2 << 20);
    Must(aclrtMemsetAsync(ballast->data(), ballast->size(), 0, ballast->size(), stream));
  }
  Must(recipe_.phase_two(nullptr, 0, executor, stream));
  const aclError status = aclrtSynchronizeStream(stream);
  if (fails_at_the_wait) {
    aclrtDestroyStream(stream);
    Call::Require(status != ACL_SUCCESS, "the wait reports the bad data");
  } else {
    Must(status);
  }

  std::vector<Bytes> memory = Download();
  for (Argument& a : arguments_) {
    if (!a.IsWritten() || !a.given) continue;
    a.after = Gather(ViewOf(a), StartIn(memory, a));
    a.judged.assign(a.count(), 0);
  }
  for (const Argument& a : arguments_) {
    if (a.IsWritten() && a.given) Scatter(a.before, ViewOf(a), StartIn(memory, a));
  }
  ExpectAsBefore(memory);
}

void Stage::ExpectRefusal(aclnnStatus code, const char* word) const {
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = PhaseOne(&workspace_size, &executor);
  const char* recent = aclGetRecentErrMsg();
  const std::string message = recent == nullptr ? "" : recent;
  const std::string call = recipe_.op + std::string("GetWorkspaceSize");
  if (status != code || !HasWord(message, call) || !HasWord(message, word)) {
    throw std::runtime_error("got " + std::to_string(status) + " and \"" + message +
                             "\"; expected " + std::to_string(code) + " and a message with " +
                             word);
  }
  Call::Require(executor == nullptr, "a refused call hands out no executor");
}

void Stage::ExpectUntouched() const {
  Must(aclrtSynchronizeStream(SharedStream()));
  ExpectAsBefore(Download());
}

std::vector<Bytes> Stage::Download() const {
  std::vector<Bytes> memory;
  for (const DeviceBuffer& buffer : buffers_) {
    buffer.Read(0, memory.emplace_back(buffer.size()).data(), buffer.size());
  }
  return memory;
}

void Stage::ExpectAsBefore(const std::vector<Bytes>& memory) const {
  for (size_t i = 0; i < memory.size(); ++i) {
    if (memory[i] == before_[i]) continue;
    const auto stray = std::mismatch(memory[i].begin(), memory[i].end(), before_[i].begin()).first;
    throw std::runtime_error("byte " + std::to_string(stray - memory[i].begin() - kGuard) +
                             " of buffer " + std::to_string(i) +
                             " is no output's, but was written");
  }
}

}  // namespace foothill::test::recipes

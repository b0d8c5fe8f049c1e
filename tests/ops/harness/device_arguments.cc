#include "harness/device_arguments.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace foothill::test {
namespace {

// What strict mode asks for where no workspace is needed.
uint64_t StrictWorkspaceBytes() {
  const char* check = std::getenv("FOOTHILL_CHECK");
  return check != nullptr && check == std::string_view("strict") ? 4096 : 0;
}

// Clients differ in these ways, and the bits of a case's seed choose among them.
enum Habit : uint8_t { kOffsetsInAddresses = 1, kOddWorkspace = 2, kShapeAsStorage = 4 };

// In the order in which elements are numbered. An INT4 tensor is laid out with a byte for each
// element, and packed last.
View ViewOf(const Argument& tensor) {
  View view = tensor.WithAxesLast(tensor.axes);
  if (view.dtype == ACL_INT4) view.dtype = ACL_INT8;
  return view;
}

uint8_t* StartIn(std::vector<Bytes>& memory, const Argument& tensor) {
  return memory[tensor.buffer].data() + kGuard + tensor.displacement;
}

Array Generate(const Argument& tensor, uint64_t seed) {
  Array elements(ViewOf(tensor).dtype, tensor.count());
  Draw draw{Rng(seed), elements.dtype(), tensor.SliceLength()};
  for (int64_t done = 0, count = tensor.count(); done < count; ++draw.slice) {
    for (draw.index = 0; draw.index < draw.length; ++draw.index) {
      Element element = tensor.data.draw(draw);
      if (tensor.dtype == ACL_INT4) element.low = ((element.low & 15) ^ 8) - 8;
      elements.Set(done++, element);
    }
  }
  return elements;
}

Array Derive(const Argument& tensor, Case& c) {
  const std::vector<Real> values = tensor.derivation(c);
  if (std::ssize(values) != tensor.count()) Fail(c, "expected one derived value for each element");
  Array elements(tensor.dtype, tensor.count());
  for (int64_t i = 0; i < elements.size(); ++i) {
    elements.Set(i, EncodeScalar(tensor.dtype, values[i]));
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

aclTensor* CreateTensor(const Argument& tensor, const Addresses& buffers, uint64_t habits) {
  if (!tensor.given) return nullptr;
  uint8_t* data = buffers[tensor.buffer] + tensor.displacement;
  int64_t offset = tensor.offset;
  if ((habits & kOffsetsInAddresses) != 0 && tensor.dtype != ACL_INT4 && tensor.dtype >= 0) {
    if (offset != 0) data += std::exchange(offset, 0) * SizeOf(tensor.dtype);
    if (tensor.count() == 0) data = nullptr;
  }
  const Shape& strides = tensor.told_strides.empty() ? tensor.strides : tensor.told_strides;
  Shape storage = tensor.storage;
  if (storage.empty()) storage = (habits & kShapeAsStorage) != 0 ? tensor.shape : Shape{1};
  return aclCreateTensor(tensor.shape.data(), tensor.shape.size(), tensor.dtype, strides.data(),
                         offset, tensor.format, storage.data(), storage.size(), data);
}

aclScalar* CreateScalar(aclDataType dtype, Real value, Real imaginary = 0) {
  Element element = EncodeScalar(dtype, value);
  if (dtype == ACL_COMPLEX64) element.low |= EncodeScalar(dtype, imaginary).low << 32;
  if (dtype == ACL_COMPLEX128) element.high = EncodeScalar(dtype, imaginary).low;
  return aclCreateScalar(&element, dtype);
}

// An unsigned parameter gets the same bits as a signed one.
Word WordOf(Real value) {
  const Real wrapped = value >= 0x1p63L ? value - 0x1p64L : value;
  const bool fits = wrapped >= -0x1p63L && wrapped < 0x1p63L;
  return {nullptr, fits ? static_cast<int64_t>(wrapped) : 0, static_cast<double>(value),
          static_cast<float>(value)};
}

void MustSucceed(const Case& c, aclError status, const char* what) {
  if (status == ACL_SUCCESS) return;
  Fail(c, std::string(what) + " returned " + std::to_string(status) + ": " + RecentError());
}

}  // namespace

Descriptors::Descriptors(const Case& c, const Addresses& buffers) : row_(*c.row) {
  if (row_.phase_one == nullptr) Fail(c, "the library lacks the operator");
  const auto own = [&](auto* descriptor, auto destroy) {
    if (descriptor == nullptr) Fail(c, RecentError());
    words_.back().pointer = owners_.emplace_back(descriptor, destroy).get();
  };
  for (auto a = c.arguments.begin(); a != c.arguments.end(); ++a) {
    if (a->in_list) continue;
    words_.push_back(WordOf(a->value));
    if (!a->given) continue;
    if (a->IsTensor()) {
      own(CreateTensor(*a, buffers, c.seed), aclDestroyTensor);
    } else if (a->kind == Argument::Kind::kList) {
      std::vector<aclTensor*> items;
      for (auto item = a + 1; item != c.arguments.end() && item->in_list; ++item) {
        items.push_back(CreateTensor(*item, buffers, c.seed));
      }
      own(aclCreateTensorList(items.data(), items.size()), aclDestroyTensorList);
    } else if (a->kind == Argument::Kind::kScalar) {
      own(CreateScalar(a->dtype, a->value, a->imaginary), aclDestroyScalar);
    } else if (a->kind == Argument::Kind::kScalars) {
      std::vector<aclScalar*> items;
      for (const Real value : a->scalars) items.push_back(CreateScalar(a->dtype, value));
      own(aclCreateScalarList(items.data(), items.size()), aclDestroyScalarList);
    } else if (a->kind == Argument::Kind::kFloatArray) {
      const std::vector<float> values(a->scalars.begin(), a->scalars.end());
      own(aclCreateFloatArray(values.data(), values.size()), aclDestroyFloatArray);
    } else if (a->kind == Argument::Kind::kBools) {
      const auto flags = std::make_unique<bool[]>(a->shape.size());
      std::copy(a->shape.begin(), a->shape.end(), flags.get());
      own(aclCreateBoolArray(flags.get(), a->shape.size()), aclDestroyBoolArray);
    } else if (a->kind == Argument::Kind::kArray) {
      own(aclCreateIntArray(a->shape.data(), a->shape.size()), aclDestroyIntArray);
    } else if (a->kind == Argument::Kind::kText) {
      words_.back().pointer = const_cast<char*>(a->text.c_str());
    }
  }
  if (words_.size() + 2 != row_.parameters) Fail(c, "expected one argument for each parameter");
}

aclnnStatus Descriptors::PhaseOne(uint64_t* workspace_size, aclOpExecutor** executor) const {
  std::vector<Word> words = words_;
  words.insert(words.end(), {{workspace_size}, {static_cast<void*>(executor)}});
  return row_.apply(row_.phase_one, words.data());
}

std::vector<Shape> Descriptors::FoundShapes(const Case& c) const {
  std::vector<Shape> shapes;
  auto word = words_.begin();
  for (const Argument& a : c.arguments) {
    if (a.in_list) continue;
    const auto* tensor = word++->As<const aclTensor*>();
    if (!a.resized || !a.given) continue;
    int64_t* sizes = nullptr;
    uint64_t rank = 0;
    Must(aclGetViewShape(tensor, &sizes, &rank));
    shapes.emplace_back(sizes, sizes + rank);
    delete[] sizes;
  }
  return shapes;
}

std::vector<Shape> Launch(const Case& c, const Addresses& buffers) {
  auto descriptors = std::make_unique<Descriptors>(c, buffers);
  const ScopedFloatMode mode(c.float_mode);
  // A new thread inherits the mode, so the stream and its threads must start under it too.
  std::optional<Stream> own_stream;
  const bool shares = c.float_mode == FloatMode::kDefault && !c.fails_at_the_wait;
  aclrtStream stream = shares ? SharedStream() : own_stream.emplace().get();

  uint64_t workspace_size = UINT64_MAX;
  aclOpExecutor* executor = nullptr;
  MustSucceed(c, descriptors->PhaseOne(&workspace_size, &executor), "phase one");
  if (std::ranges::none_of(c.arguments, &Argument::resized)) descriptors.reset();
  if (workspace_size > std::max(c.workspace_limit, StrictWorkspaceBytes())) {
    Fail(c, "the workspace has " + std::to_string(workspace_size) + " bytes");
  }
  const auto size = static_cast<int64_t>(workspace_size);
  const int64_t lead = kGuard + ((c.seed & kOddWorkspace) != 0 ? 1 : 0);
  std::optional<DeviceBuffer> workspace;
  uint8_t* address = size == 0 ? nullptr : workspace.emplace(lead + size + kGuard).data() + lead;

  std::optional<DeviceBuffer> ballast;
  if (c.busy_stream) {
    ballast.emplace(2 << 20);
    Must(aclrtMemsetAsync(ballast->data(), ballast->size(), 0, ballast->size(), stream));
  }
  MustSucceed(c, c.row->phase_two(address, size, executor, stream), "phase two");
  const aclError status = aclrtSynchronizeStream(stream);
  if (!c.fails_at_the_wait) MustSucceed(c, status, "the wait");
  if (c.fails_at_the_wait && status == ACL_SUCCESS) Fail(c, "the wait did not report the bad data");

  if (!mode.Intact()) Fail(c, "the caller's floating-point mode was changed");
  if (workspace && !(workspace->IsPoison(0, lead) && workspace->IsPoison(lead + size, kGuard))) {
    Fail(c, "a byte beside the workspace was written");
  }
  return descriptors ? descriptors->FoundShapes(c) : std::vector<Shape>();
}

// A buffer that is only read ends with its last element, so that a sanitizer sees a read past it.
std::vector<int64_t> BufferSizes(const Case& c) {
  std::vector<int64_t> sizes;
  for (const Argument& a : c.arguments) {
    if (a.IsTensor()) sizes.push_back(kGuard);
  }
  for (const Argument& a : c.arguments) {
    if (!a.IsTensor() || !a.given) continue;
    const int64_t end = kGuard + a.displacement + ViewOf(a).Reach() + (a.IsWritten() ? kGuard : 0);
    sizes[a.buffer] = std::max(sizes[a.buffer], end);
  }
  return sizes;
}

Addresses AddressesOf(const std::deque<DeviceBuffer>& buffers) {
  Addresses addresses;
  for (const DeviceBuffer& buffer : buffers) addresses.push_back(buffer.data() + kGuard);
  return addresses;
}

DeviceArguments::DeviceArguments(Case& c) : case_(c) {
  for (const int64_t size : BufferSizes(c)) before_.emplace_back(size, kPoison);
  const std::vector<Argument*> tensors = c.Tensors();
  // Where they share memory, pure inputs keep their data.
  Rng rng(c.seed);
  for (const Argument::Kind kind : {Argument::Kind::kInOut, Argument::Kind::kIn}) {
    for (const Argument* a : tensors) {
      if (a->kind != kind || a->derivation) continue;
      Scatter(Generate(*a, rng.Bits()), ViewOf(*a), StartIn(before_, *a));
    }
  }
  if (std::ranges::any_of(tensors, [](const Argument* a) { return a->derivation != nullptr; })) {
    for (Argument* a : tensors) {
      if (a->derivation) Scatter(Derive(*a, c), ViewOf(*a), StartIn(before_, *a));
      a->before = Gather(ViewOf(*a), StartIn(before_, *a));
    }
  }
  for (Argument* a : tensors) {
    a->before = Gather(ViewOf(*a), StartIn(before_, *a));
    if (a->dtype == ACL_INT4) PackNibbles(before_[a->buffer]);
  }
  for (const Bytes& contents : before_) buffers_.emplace_back(contents);
}

void DeviceArguments::TakeOutputs() {
  std::vector<Bytes> memory = Download();
  std::vector<Argument*> outputs = case_.Tensors();
  std::erase_if(outputs, [](const Argument* a) { return !a->IsWritten(); });
  for (Argument* a : outputs) a->after = Gather(ViewOf(*a), StartIn(memory, *a));
  for (const Argument* a : outputs) Scatter(a->before, ViewOf(*a), StartIn(memory, *a));
  ExpectAsBefore(memory);
}

void DeviceArguments::ExpectUntouched() const {
  Must(aclrtSynchronizeStream(SharedStream()));
  ExpectAsBefore(Download());
}

std::vector<Bytes> DeviceArguments::Download() const {
  std::vector<Bytes> memory;
  for (const DeviceBuffer& buffer : buffers_) {
    buffer.Read(0, memory.emplace_back(buffer.size()).data(), buffer.size());
  }
  return memory;
}

void DeviceArguments::ExpectAsBefore(const std::vector<Bytes>& memory) const {
  for (size_t i = 0; i < memory.size(); ++i) {
    if (memory[i] == before_[i]) continue;
    const auto stray = std::mismatch(memory[i].begin(), memory[i].end(), before_[i].begin()).first;
    Fail(case_, "byte " + std::to_string(stray - memory[i].begin() - kGuard) + " of buffer " +
                    std::to_string(i) + " was written, and belongs to no output");
  }
}

}  // namespace foothill::test

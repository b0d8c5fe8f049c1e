// Seeded random programs of streams, events, copies and operators, on one small buffer. In strict
// mode they also share workspaces, and the host uses pinned blocks between their copies.
#include <algorithm>
#include <array>
#include <list>
#include <optional>
#include <random>

#include "aclnnop/aclnn_logical_xor.h"
#include "fixture.h"
#include "model.h"

namespace foothill::test {
namespace {

constexpr int kBlocks = 3;  // of each of the two kinds
constexpr int kPinnedBytes = 8;
// Where the model has them. A workspace is one byte there.
constexpr int kFirstPinned = Model::kBytes;
constexpr int kFirstWorkspace = kFirstPinned + kBlocks * kPinnedBytes;

struct Style {
  bool race_free = false;  // leaves out the work that would be a mistake
  bool stalls = false;
};

// Rows of elements within the buffer. Strides count elements, and the offset bytes.
struct Grid {
  int size = 1;
  int offset = 0;
  std::array<int64_t, 2> shape{};
  std::array<int64_t, 2> strides{};

  // In row-major order.
  Model::Offsets Offsets() const {
    Model::Offsets offsets;
    for (int64_t element = 0; element < shape[0] * shape[1]; ++element) {
      const int64_t place = element / shape[1] * strides[0] + element % shape[1] * strides[1];
      for (int byte = 0; byte < size; ++byte) offsets.push_back(offset + place * size + byte);
    }
    return offsets;
  }
};

class RandomProgram {
 public:
  RandomProgram(unsigned seed, Style style, const Buffer& ballast)
      : random_(seed), style_(style), ballast_(ballast) {
    void* address = nullptr;
    EXPECT_OK(aclrtMalloc(&address, Model::kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    memory_.reset(address);
    Upload({1, 0, {1, Model::kBytes - Below(2) * 16}, {0, 1}}, Model::kBlocking);
  }

  // Returns the kinds of mistake that the program has made.
  Model::Verdict Run() {
    Model::Verdict all;
    for (int step = 0, steps = 4 + Below(60); step < steps; ++step) {
      Step();
      // Stalled work is judged when its stall ends.
      if (holds_.empty()) Compare(all);
    }
    holds_.clear();
    EXPECT_OK(aclrtSynchronizeDevice());
    Compare(all);
    ExpectContents({1, 0, {1, Model::kBytes}, {0, 1}}, Download(memory_.get(), Model::kBytes));
    return all;
  }

 private:
  // Empty if nothing defines it.
  using Values = std::vector<std::optional<uint8_t>>;

  int Below(int limit) { return static_cast<int>(random_() % limit); }
  uint8_t* At(const Grid& grid) const { return static_cast<uint8_t*>(memory_.get()) + grid.offset; }
  aclrtStream StreamOf(int stream) const { return streams_[stream].get(); }

  void Compare(Model::Verdict& all) {
    Model::Verdict found;
    for (const auto& [kind, count] : TakeReports()) found.insert(kind);
    // Stalls change which of two racing commands comes first.
    if (style_.stalls && !style_.race_free) {
      found.erase("uninitialized");
      expected_.erase("uninitialized");
    }
    EXPECT_EQ(found, Checking() ? expected_ : Model::Verdict());
    all.merge(std::exchange(expected_, {}));
  }

  Grid Place(Grid grid) {
    const Model::Offsets offsets = grid.Offsets();
    const auto [low, high] = std::minmax_element(offsets.begin(), offsets.end());
    const int room = Model::kBytes - (*high - *low + 1);
    grid.offset = -*low + Below(room / grid.size + 1) * grid.size;
    return grid;
  }

  Grid Rows(int64_t height, int64_t width) {
    return Place({1, 0, {height, width}, {width + Below(12), 1}});
  }

  // Any strides for an input; for an output, those that keep its elements apart.
  Grid View(const std::array<int64_t, 2>& shape, bool output) {
    Grid grid{1 << Below(3), 0, shape, {Below(11) - 3, Below(11) - 3}};
    if (output) {
      const int inner = Below(2);
      grid.strides[inner] = 1 + Below(3);
      grid.strides[1 - inner] = grid.strides[inner] * shape[inner] + Below(3);
    }
    return Place(grid);
  }

  Tensor Describe(const Grid& grid) const {
    const aclDataType type = grid.size == 1 ? ACL_UINT8 : grid.size == 2 ? ACL_INT16 : ACL_INT32;
    return {
        aclCreateTensor(grid.shape.data(), 2, type, grid.strides.data(), grid.offset / grid.size,
                        ACL_FORMAT_ND, grid.shape.data(), 2, memory_.get()),
        aclDestroyTensor};
  }

  Values Get(const Grid& grid) const {
    Values values;
    for (const int offset : grid.Offsets()) values.push_back(contents_[offset]);
    return values;
  }

  // Does the work in the sequential model, unless it is left out.
  bool Admit(const Model::Work& work, const Values& results) {
    Model::Verdict verdict = model_.Judge(work);
    if (style_.race_free && !verdict.empty()) return false;
    expected_.merge(verdict);
    model_.Submit(work);
    for (size_t i = 0; i < results.size(); ++i) contents_[work.writes[i]] = results[i];
    return true;
  }

  void ExpectContents(const Grid& grid, const Bytes& found) const {
    if (!style_.race_free) return;
    const Values values = Get(grid);
    Bytes expected = found;
    for (size_t i = 0; i < found.size(); ++i) expected[i] = values[i].value_or(found[i]);
    EXPECT_EQ(found, expected);
  }

  void Transfer(void* to, size_t to_pitch, const void* from, size_t from_pitch, const Grid& grid,
                aclrtMemcpyKind kind, int stream) {
    const auto [height, width] = grid.shape;
    if (height == 1) {
      EXPECT_OK(stream == Model::kBlocking
                    ? aclrtMemcpy(to, width, from, width, kind)
                    : aclrtMemcpyAsync(to, width, from, width, kind, StreamOf(stream)));
      return;
    }
    EXPECT_OK(stream == Model::kBlocking
                  ? aclrtMemcpy2d(to, to_pitch, from, from_pitch, width, height, kind)
                  : aclrtMemcpy2dAsync(to, to_pitch, from, from_pitch, width, height, kind,
                                       StreamOf(stream)));
  }

  void Upload(const Grid& to, int stream) {
    Bytes host(to.Offsets().size());
    for (uint8_t& byte : host) byte = Below(2) * Below(256);
    if (!Admit({stream, {}, to.Offsets()}, {host.begin(), host.end()})) return;
    Transfer(At(to), to.strides[0], host.data(), to.shape[1], to, ACL_MEMCPY_HOST_TO_DEVICE,
             stream);
  }

  void Copy(const Grid& to, int stream) {
    const Grid from = Rows(to.shape[0], to.shape[1]);
    if (!Admit({stream, from.Offsets(), to.Offsets()}, Get(from))) return;
    Transfer(At(to), to.strides[0], At(from), from.strides[0], to, ACL_MEMCPY_DEVICE_TO_DEVICE,
             stream);
  }

  void Inspect(const Grid& from) {
    if (!Admit({Model::kBlocking, from.Offsets(), {}}, {})) return;
    Bytes host(from.Offsets().size());
    Transfer(host.data(), from.shape[1], At(from), from.strides[0], from, ACL_MEMCPY_DEVICE_TO_HOST,
             Model::kBlocking);
    ExpectContents(from, host);
  }

  void Fill(const Grid& to, int stream) {
    const size_t count = to.shape[1];
    const uint8_t value = Below(3);
    if (!Admit({stream, {}, to.Offsets()}, Values(count, value))) return;
    EXPECT_OK(stream == Model::kBlocking
                  ? aclrtMemset(At(to), count, value, count)
                  : aclrtMemsetAsync(At(to), count, value, count, StreamOf(stream)));
  }

  void Xor(int stream) {
    const std::array<int64_t, 2> shape = {1 + Below(3), 1 + Below(4)};
    const std::array inputs = {View(shape, false), View(shape, false)};
    const Grid out = View(shape, true);
    Model::Work work{stream, {}, out.Offsets(), true};
    Values results(work.writes.size(), 0);
    for (const Grid& input : inputs) {
      for (const int offset : input.Offsets()) work.reads.push_back(offset);
      const Values bytes = Get(input);
      for (int64_t element = 0; element < shape[0] * shape[1]; ++element) {
        const auto first = bytes.begin() + element * input.size;
        const auto last = first + input.size;
        std::optional<uint8_t>& low = results[element * out.size];
        if (std::count(first, last, std::nullopt) > 0) low.reset();
        if (low && std::count(first, last, 0) < input.size) low = *low ^ 1;
      }
    }
    const int workspace = Strict() ? Below(kBlocks) : 0;
    if (Strict()) work.writes.push_back(kFirstWorkspace + workspace);
    if (!Admit(work, results)) return;
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    EXPECT_OK(aclnnLogicalXorGetWorkspaceSize(Describe(inputs[0]).get(), Describe(inputs[1]).get(),
                                              Describe(out).get(), &size, &executor));
    EXPECT_OK(
        aclnnLogicalXor(workspaces_.at(workspace * kWorkspace), size, executor, StreamOf(stream)));
  }

  static Grid PinnedGrid(int block) {
    return {1, kFirstPinned + block * kPinnedBytes, {1, kPinnedBytes}, {0, 1}};
  }

  void CopyPinned(int block, bool to_host, int stream) {
    const Grid device = Rows(1, kPinnedBytes);
    const Grid from = to_host ? device : PinnedGrid(block);
    const Grid to = to_host ? PinnedGrid(block) : device;
    if (!Admit({stream, from.Offsets(), to.Offsets()}, Get(from))) return;
    void* const host = pinned_[block].get();
    Transfer(to_host ? host : At(device), 0, to_host ? At(device) : host, 0, device,
             to_host ? ACL_MEMCPY_DEVICE_TO_HOST : ACL_MEMCPY_HOST_TO_DEVICE, stream);
  }

  // A report ends the guards, so a program makes this mistake at most once.
  void TouchPinned(int block, bool writes) {
    const Grid grid = PinnedGrid(block);
    Model::Work work;
    (writes ? work.writes : work.reads) = grid.Offsets();
    auto* const host = static_cast<volatile uint8_t*>(pinned_[block].get());
    if (!model_.Judge(work).empty()) {
      if (style_.race_free || std::exchange(touched_early_, true)) return;
      expected_.insert("pending-copy");
    }
    Bytes seen;
    for (int i = 0; i < kPinnedBytes; ++i) {
      if (writes) host[i] = *(contents_[grid.offset + i] = Below(256));
      seen.push_back(+host[i]);
    }
    ExpectContents(grid, seen);
  }

  // Small work on an idle stream runs at once, which would put all in the order of submission.
  void Delay(int stream) {
    if (style_.stalls && Below(2) == 0) {
      model_.Stall(stream);
      holds_.emplace(Below(2) == 0 ? holds_.begin() : holds_.end(), StreamOf(stream));
    } else if (style_.race_free) {
      const size_t part = ballast_.size() / Model::kStreams;
      model_.Submit({stream, {}, {}});
      EXPECT_OK(aclrtMemsetAsync(ballast_.at(stream * part), part, 0, part, StreamOf(stream)));
    }
  }

  void Synchronize(int stream, int event) {
    holds_.clear();
    if (!style_.race_free) FinishUnseen();
    if (Below(2) == 0) {
      model_.SynchronizeStream(stream);
      Finish(StreamOf(stream));
    } else {
      model_.SynchronizeEvent(event);
      EXPECT_OK(aclrtSynchronizeEvent(events_[event].get()));
    }
  }

  void Step() {
    const int stream = Below(Model::kStreams);
    const int event = Below(Model::kEvents);
    const int stream_or_host = Below(5) == 0 ? Model::kBlocking : stream;
    const int64_t height = 1 + Below(3);
    const int64_t width = 1 + Below(12);
    const int choice = Below(Strict() ? 22 : 16);
    if (choice >= 19) return TouchPinned(Below(kBlocks), Below(2) == 0);
    if (choice >= 16) return CopyPinned(Below(kBlocks), Below(2) == 0, stream_or_host);
    if (choice == 0) Upload(Rows(height, width), stream_or_host);
    if (choice == 1) Fill(Rows(1, width), stream_or_host);
    if (choice == 2) Inspect(Rows(height, width));
    if (choice == 3) Copy(Rows(height, width), stream_or_host);
    if (choice == 4 || choice == 5) Xor(stream);
    if (choice == 6 || choice == 7) Delay(stream);
    if (choice == 8) Synchronize(stream, event);
    if (choice >= 9 && choice < 12) {
      model_.Record(event, stream);
      EXPECT_OK(aclrtRecordEvent(events_[event].get(), StreamOf(stream)));
    }
    if (choice >= 12) {
      model_.Wait(stream, event);
      EXPECT_OK(aclrtStreamWaitEvent(StreamOf(stream), events_[event].get()));
    }
  }

  std::mt19937 random_;
  const Style style_;
  const Buffer& ballast_;
  Model model_;
  Values contents_ = Values(Model::kAllBytes);
  bool touched_early_ = false;
  Model::Verdict expected_;  // since the last comparison

  Owned memory_{nullptr, aclrtFree};
  const Buffer workspaces_{kBlocks * kWorkspace};
  const std::array<Owned, kBlocks> pinned_ = {NewPinned(kPinnedBytes), NewPinned(kPinnedBytes),
                                              NewPinned(kPinnedBytes)};
  const std::array<Owned, Model::kStreams> streams_ = {Owned(nullptr, nullptr), NewStream(),
                                                       NewStream(), NewStream()};
  const std::array<Owned, Model::kEvents> events_ = {NewEvent(), NewEvent(), NewEvent()};
  std::list<Hold> holds_;
};

class RandomProgramTest : public RuntimeTest {
 protected:
  // How many programs made each kind of mistake, or none.
  std::map<std::string, int> RunPrograms(unsigned count, bool race_free) {
    const Buffer ballast(Model::kStreams * (size_t{320} << 10));
    std::map<std::string, int> programs;
    for (unsigned seed = 0; seed < count && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      const Model::Verdict verdict = RandomProgram(seed, {race_free, seed % 2 == 1}, ballast).Run();
      for (const std::string& kind : verdict) ++programs[kind];
      if (verdict.empty()) ++programs["none"];
    }
    return programs;
  }
};

TEST_F(RandomProgramTest, RaceFreeProgramsMatchTheSequentialModel) {
  EXPECT_EQ(RunPrograms(400, true)["none"], 400);
}

TEST_F(RandomProgramTest, TheCheckersVerdictIsTheBruteForceOne) {
  ASSERT_TRUE(Checking()) << "expected FOOTHILL_CHECK=1";
  std::map<std::string, int> programs = RunPrograms(1000, false);
  for (const char* kind : {"none", "race", "missing-sync", "uninitialized"}) {
    EXPECT_GE(programs[kind], 50) << kind;
  }
  EXPECT_GE(programs["pending-copy"], Strict() ? 50 : 0);
}

}  // namespace
}  // namespace foothill::test

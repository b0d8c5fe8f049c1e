#include "plan/temporaries.h"

#include <algorithm>
#include <vector>

namespace foothill {
namespace {

// Calls visit(number of the temporary, offset, bytes in a unit of that offset) for each use.
template <class Visit>
void ForEachUse(std::span<const Extent> temporaries, Step& step, const Visit& visit) {
  for (std::vector<View>* views : {&step.inputs, &step.outputs}) {
    for (View& view : *views) {
      if (view.slot != View::kTemporarySlot || view.Empty()) continue;
      visit(TemporaryAt(temporaries, view.Bytes().begin), view.offset, SizeOf(view.dtype));
    }
  }
  if (step.scratch.begin == step.scratch.end) return;
  const size_t number = TemporaryAt(temporaries, step.scratch.begin);
  visit(number, step.scratch.begin, 1);
  visit(number, step.scratch.end, 1);
}

}  // namespace

size_t TemporaryAt(std::span<const Extent> temporaries, int64_t byte) {
  const auto after = std::partition_point(temporaries.begin() + 1, temporaries.end(),
                                          [=](const Extent& its) { return its.begin <= byte; });
  return after - temporaries.begin() - 1;
}

// At its first use, each takes the lowest gap that fits it among those that are still in use.
void ShareTemporaries(std::span<const Extent> temporaries, Plan& plan) {
  constexpr int64_t kUnplaced = -1;
  struct Life {
    size_t last_step = 0;
    int64_t begin = kUnplaced;
  };
  std::vector<Life> lives(temporaries.size());
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    ForEachUse(temporaries, plan.steps[i],
               [&](size_t number, int64_t, int) { lives[number].last_step = i; });
  }

  const auto size_of = [&](size_t number) {
    return temporaries[number].end - temporaries[number].begin;
  };
  std::vector<size_t> live;  // in the order of their addresses
  plan.temporary_bytes = 0;
  const auto place = [&](size_t number) {
    int64_t begin = 0;
    auto next = live.begin();
    for (; next != live.end() && lives[*next].begin - begin < size_of(number); ++next) {
      begin = lives[*next].begin + size_of(*next);
    }
    live.insert(next, number);
    lives[number].begin = begin;
    plan.temporary_bytes = std::max<uint64_t>(plan.temporary_bytes, begin + size_of(number));
  };
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    std::erase_if(live, [&](size_t number) { return lives[number].last_step < i; });
    ForEachUse(temporaries, plan.steps[i], [&](size_t number, int64_t& offset, int unit) {
      if (lives[number].begin == kUnplaced) place(number);
      offset += (lives[number].begin - temporaries[number].begin) / unit;
    });
  }
}

}  // namespace foothill

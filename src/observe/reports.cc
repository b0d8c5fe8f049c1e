#include "observe/reports.h"

#include <fcntl.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>

#include "runtime/no_destructor.h"

namespace foothill::observe {
namespace {

struct MarkFolder {
  std::string path;
};

}  // namespace

void Reports::MarkFailuresIn(const std::string& folder) {
  NoDestructor<MarkFolder>().path = folder;
}

uint64_t Reports::Take(Mistake mistake) {
  const uint64_t count = counts_[static_cast<size_t>(mistake)].exchange(0);
  if (count > 0) UpdateMark();
  return count;
}

bool Reports::Summarize() const {
  bool failed = false;
  for (size_t index = 0; index < kMistakeCount; ++index) {
    if (Failures(index) == 0) continue;
    std::fprintf(stderr, "%s %" PRIu64 " %s", failed ? "," : "Foothill's checker counted",
                 Failures(index), MistakeName(static_cast<Mistake>(index)));
    failed = true;
  }
  if (failed) std::fputs(", repeats included. The exit status is 66.\n", stderr);
  return failed;
}

bool Reports::Count(Mistake mistake, const Site& site, const std::string* earlier_lines) {
  if (counts_[static_cast<size_t>(mistake)]++ == 0) UpdateMark();
  return sites_.emplace(mistake, &site, earlier_lines).second &&
         places_.emplace(mistake, site.Name() + site.Stack(), earlier_lines).second;
}

uint64_t Reports::Failures(size_t index) const {
  return IsWarning(static_cast<Mistake>(index)) ? 0 : counts_[index].load();
}

void Reports::UpdateMark() const {
  const std::string& folder = NoDestructor<MarkFolder>().path;
  if (folder.empty()) return;
  const std::string mark = Concat(folder, '/', getpid());
  for (size_t index = 0; index < kMistakeCount; ++index) {
    if (Failures(index) == 0) continue;
    // This fails once the run is over and its folder is gone, when no one is left to tell.
    const int file = open(mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0) close(file);
    return;
  }
  unlink(mark.c_str());
}

void Reports::Print(Mistake mistake, const std::string& text) {
  std::fprintf(stderr, "foothill: %s: %s\n", MistakeName(mistake), text.c_str());
  std::fflush(stderr);
}

}  // namespace foothill::observe

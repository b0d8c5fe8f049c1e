#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"
#include "observe/access.h"
#include "observe/allocation_table.h"
#include "observe/sites.h"

// The parts that reports are made of.
namespace foothill::observe {

// What a kind of block is called, and its beginning and its end.
struct Words {
  const char* noun;
  const char* begun;
  const char* ended;
};
Words WordsFor(Block::Kind kind);

std::string Count(uint64_t count, std::string_view noun);
std::string NameOf(const Block& block);
std::string StreamOf(const Actor& actor);
std::string Who(const Actor& actor);
// Such as "aclnnLogit on stream 2 reads input".
std::string Deed(const Use& use);
const char* Doing(const Use& use);
int64_t OffsetIn(const Block& block, uintptr_t address);
std::string Layout(const View& view);

// The rest give whole lines.
std::string Argument(const Use& use);
std::string Called(const Site& site);
std::string Called(const Actor& actor);
std::string Life(const Block& block);
std::string Particulars(const Use& use);
std::string Particulars(const Use& earlier, const Use& later);

template <class... Parts>
std::string Stack(const Site& site, const Parts&... heading) {
  return Concat("  ", heading..., ":\n", site.Stack());
}

template <class... Parts>
std::string Advice(const Parts&... parts) {
  return Concat("  ", parts..., '\n');
}

inline constexpr const char* kRefused = "The call is refused. ";
inline constexpr const char* kOnlyWarns = "This is only a warning. ";

}  // namespace foothill::observe

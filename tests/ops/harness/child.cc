#include "harness/child.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <stdexcept>

namespace foothill::test {

std::string OutputOfChild(int threads, const std::string& arguments) {
  static const int self = open("/proc/self/exe", O_RDONLY);  // the one path that an emulator maps
  const std::string command = "FOOTHILL_THREADS=" + std::to_string(threads) +
                              " " EMULATOR " /proc/" + std::to_string(getpid()) + "/fd/" +
                              std::to_string(self) + " " + arguments;
  FILE* child = popen(command.c_str(), "r");
  if (child == nullptr) throw std::runtime_error("could not start " + command);
  std::string text;
  for (int c = std::fgetc(child); c != EOF; c = std::fgetc(child)) text += static_cast<char>(c);
  if (pclose(child) != 0) throw std::runtime_error(command + " failed:\n" + text);
  return text;
}

}  // namespace foothill::test

// The second audit library (see rtld-audit(7)), which `foothill run` adds under the checker.
//
// A worker of Python's multiprocessing ends with _exit, and so without the checker's exit handler.
// This gives it the checker's status, however it has loaded Foothill. Other programs unload the
// library at once, because la_symbind64 crashes one that has Clang's ThreadSanitizer.

#define _GNU_SOURCE
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { kReportedStatus = 66 };

static const char* report_folder;
static void (*plain_exit)(int);

unsigned la_version(unsigned version) {
  char program[PATH_MAX] = "";
  report_folder = getenv("FOOTHILL_RUN_REPORTS");
  if (report_folder == NULL || readlink("/proc/self/exe", program, sizeof program - 1) < 0 ||
      strncmp(basename(program), "python", strlen("python")) != 0) {
    return 0;
  }
  return version < LAV_CURRENT ? version : LAV_CURRENT;
}

unsigned la_objopen(struct link_map* object, Lmid_t name_space, uintptr_t* cookie) {
  (void)object;
  (void)name_space;
  (void)cookie;
  return LA_FLG_BINDFROM | LA_FLG_BINDTO;
}

// The checker leaves a file in the folder, named for its process, while it has a report.
static void ExitWithReports(int status) {
  char mark[PATH_MAX];
  snprintf(mark, sizeof mark, "%s/%d", report_folder, getpid());
  plain_exit(access(mark, F_OK) == 0 ? kReportedStatus : status);
}

uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned index, uintptr_t* from, uintptr_t* to,
                       unsigned* flags, const char* name) {
  (void)index;
  (void)from;
  (void)to;
  // A sanitizer looks up the function that it wraps, and must get that one.
  if ((*flags & LA_SYMB_DLSYM) != 0 || strcmp(name, "_exit") != 0) return symbol->st_value;
  plain_exit = (void (*)(int))symbol->st_value;
  return (uintptr_t)ExitWithReports;
}

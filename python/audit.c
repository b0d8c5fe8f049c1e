// The loader's audit library (see rtld-audit(7)) that `foothill run` names in LD_AUDIT.
//
// It answers every request for one of the toolkit's libraries with the copy that lies beside it,
// whatever the RPATH or the path given to dlopen. Unlike LD_PRELOAD, it loads nothing into a
// process that does not ask, and leaves a sanitizer's runtime first among the libraries.
//
// It must not define la_symbind64. The loader would then call calloc before Clang's ThreadSanitizer
// has started, which crashes the program.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

static const char* const kLibraries[] = {FOOTHILL_LIBRARIES};
static const char kTlsTunable[] = "glibc.rtld.optional_static_tls=";
enum { kDefaultOptionalTls = 512 };

static char** arguments;
static bool starting = true;

// An audit library brings a second C library into the process, which makes Valgrind report false
// errors and miss real ones. So Valgrind's launcher does not pass ours on to the program.
static void WithdrawFromValgrind(void) {
  char program[PATH_MAX] = "";
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
  const char* name = basename(program);
  if (strcmp(name, "valgrind") != 0 && strcmp(name, "valgrind.bin") != 0) return;
  const char* list = getenv("LD_AUDIT");
  Dl_info self;
  if (list == NULL || !dladdr(kTlsTunable, &self)) return;
  // Ours lie in one folder. The loader skips the empty entries that remain.
  const size_t folder = basename(self.dli_fname) - self.dli_fname;
  char* others = strdup(list);
  for (char* entry = others; entry != NULL && *entry != '\0'; entry += strspn(entry, ":")) {
    const size_t length = strcspn(entry, ":");
    if (strncmp(entry, self.dli_fname, folder) == 0) memset(entry, ':', length);
    entry += length;
  }
  if (others != NULL) setenv("LD_AUDIT", others, 1);
  free(others);
}

__attribute__((constructor)) static void Start(int argc, char** argv) {
  (void)argc;
  arguments = argv;
  WithdrawFromValgrind();
}

unsigned la_version(unsigned version) { return version < LAV_CURRENT ? version : LAV_CURRENT; }

char* la_objsearch(const char* name, uintptr_t* cookie, unsigned flag) {
  (void)cookie;
  static char path[PATH_MAX];  // the loader holds its lock until it has copied this
  for (size_t i = 0; flag == LA_SER_ORIG && i < sizeof kLibraries / sizeof *kLibraries; ++i) {
    Dl_info self;
    if (strcmp(basename(name), kLibraries[i]) != 0 || !dladdr(path, &self)) continue;
    const int folder = (int)(basename(self.dli_fname) - self.dli_fname);
    snprintf(path, sizeof path, "%.*s%s", folder, self.dli_fname, kLibraries[i]);
    return path;
  }
  return (char*)name;
}

// The thread-local storage that a library needs at a fixed offset.
static size_t StaticTlsBytes(const struct link_map* library) {
  const ElfW(Dyn)* tag = library->l_ld;
  while (tag != NULL && tag->d_tag != DT_NULL && tag->d_tag != DT_FLAGS) ++tag;
  Dl_info info;
  if (tag == NULL || tag->d_tag != DT_FLAGS || !(tag->d_un.d_val & DF_STATIC_TLS) ||
      !dladdr(library->l_ld, &info)) {
    return 0;
  }
  const ElfW(Ehdr)* header = info.dli_fbase;
  const ElfW(Phdr)* segments = (const void*)((const char*)header + header->e_phoff);
  for (int i = 0; i < header->e_phnum; ++i) {
    if (segments[i].p_type == PT_TLS) return segments[i].p_memsz + segments[i].p_align;
  }
  return 0;
}

// With an audit library, glibc sizes that storage before it has seen the program's libraries, and
// leaves too little for ThreadSanitizer or jemalloc. So the program starts again with more. None of
// its code has run yet.
static void ReserveStaticTls(size_t more) {
  static size_t needed = 0;
  needed += more;
  const char* tunables = getenv("GLIBC_TUNABLES");
  size_t reserved = kDefaultOptionalTls;
  for (const char* at = tunables; at != NULL && (at = strstr(at, kTlsTunable)) != NULL;) {
    at += strlen(kTlsTunable);
    reserved = strtoul(at, NULL, 0);
  }
  if (needed <= reserved) return;
  char* raised = NULL;
  if (asprintf(&raised, "%s%s%s%zu", tunables != NULL ? tunables : "", tunables != NULL ? ":" : "",
               kTlsTunable, needed + kDefaultOptionalTls) < 0 ||
      setenv("GLIBC_TUNABLES", raised, 1) != 0) {
    return;
  }
  // The process takes its name from the path, but that of a script would add its arguments again.
  const char* started = (const char*)getauxval(AT_EXECFN);
  const char* running = "/proc/self/exe";
  struct stat a;
  struct stat b;
  const bool same = stat(started, &a) == 0 && stat(running, &b) == 0 && a.st_dev == b.st_dev &&
                    a.st_ino == b.st_ino;
  execv(same ? started : running, arguments);
}

unsigned la_objopen(struct link_map* object, Lmid_t name_space, uintptr_t* cookie) {
  (void)name_space;
  (void)cookie;
  // The base is 0 if the loader itself was run, as ldd does, and its options are then gone.
  if (starting && *object->l_name != '\0' && getauxval(AT_BASE) != 0) {
    ReserveStaticTls(StaticTlsBytes(object));
  }
  return 0;
}

void la_activity(uintptr_t* cookie, unsigned flag) {
  (void)cookie;
  if (flag == LA_ACT_CONSISTENT) starting = false;
}

/* usage: open_library LIBRARY OTHER. Checks that both open and share one runtime. */

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* library = argc == 3 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  void* other = library != NULL ? dlopen(argv[2], RTLD_NOW | RTLD_LOCAL) : NULL;
  if (other == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  if (dlsym(library, "aclCreateTensor") == NULL || dlsym(library, "aclnnSoftmax") == NULL) return 2;

  int (*set_device)(int32_t) = (int (*)(int32_t))dlsym(library, "aclrtSetDevice");
  int (*get_device)(int32_t*) = (int (*)(int32_t*))dlsym(other, "aclrtGetDevice");
  int32_t device = -1;
  if (set_device(0) != 0 || get_device(&device) != 0 || device != 0) return 3;
  return dlclose(library) != 0 || dlclose(other) != 0;
}

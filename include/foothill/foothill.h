/* Foothill's own calls, which are not part of AscendCL. */
#ifndef FOOTHILL_FOOTHILL_FOOTHILL_H_
#define FOOTHILL_FOOTHILL_FOOTHILL_H_

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The next two return null if an environment variable is bad, and aclGetRecentErrMsg says why. */

/* Returns the back end in use, which is "cpu" or "cuda". */
ACL_FUNC_VISIBILITY const char* foothillGetBackendName(void);

/*
 * Returns the instruction set of the kernels in use: "baseline", "avx2" or "avx512". On CUDA it is
 * the architecture of the first GPU, such as "sm_90".
 */
ACL_FUNC_VISIBILITY const char* foothillGetInstructionSet(void);

/*
 * Tells the checker that operators will use a range of the program's own memory, which the CPU back
 * end allows. The range then counts as initialised memory of every device. Ranges may overlap and
 * repeat, and empty ones are ignored. This call and the next have no other effect.
 */
ACL_FUNC_VISIBILITY aclError foothillRegisterBuffer(const void* address, size_t size);

/* Undoes one registration with these arguments. It does not wait, so synchronise first. */
ACL_FUNC_VISIBILITY aclError foothillUnregisterBuffer(const void* address, size_t size);

/*
 * This call is for tests that expect a report. *count receives the number of mistakes of this kind,
 * such as "race", that the checker has found since the last call for that kind, repeats included.
 * Those mistakes no longer affect the exit status. The count is 0 while the checker is off.
 */
ACL_FUNC_VISIBILITY aclError foothillTakeReports(const char* kind, uint64_t* count);

/*
 * This call is for a process that ends with _exit, which runs no exit handler. Write
 * _exit(foothillFinalExitStatus(0)). While the checker or the tracer is on, the call waits for
 * queued work. If the checker has reported a mistake in this process, the call prints the checker's
 * summary and returns 66. Otherwise it returns status.
 */
ACL_FUNC_VISIBILITY int foothillFinalExitStatus(int status);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_FOOTHILL_FOOTHILL_H_ */

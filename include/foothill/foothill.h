/* Foothill's own calls, which are no part of AscendCL. */
#ifndef FOOTHILL_FOOTHILL_FOOTHILL_H_
#define FOOTHILL_FOOTHILL_FOOTHILL_H_

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both return null if the environment is bad, and aclGetRecentErrMsg says why. */

/* The back end in use: "cpu". */
ACL_FUNC_VISIBILITY const char* foothillGetBackendName(void);

/* What its kernels were compiled for: "baseline", "avx2" or "avx512". */
ACL_FUNC_VISIBILITY const char* foothillGetInstructionSet(void);

/*
 * Tells the checker that the program's own memory is lent to operators, as it can be on the CPU
 * back end. It then counts as written memory of every device. Ranges may overlap and repeat, and
 * empty ones are ignored. Neither call has any other effect.
 */
ACL_FUNC_VISIBILITY aclError foothillRegisterBuffer(const void* address, size_t size);

/* Undoes one registration with these arguments. It does not wait: synchronise first. */
ACL_FUNC_VISIBILITY aclError foothillUnregisterBuffer(const void* address, size_t size);

/*
 * For tests that expect a report. *count is how often the checker has found a mistake of this kind,
 * such as "race", since the last call for it, repeats included. Those no longer affect the exit
 * status. It is 0 while the checker is off.
 */
ACL_FUNC_VISIBILITY aclError foothillTakeReports(const char* kind, uint64_t* count);

/*
 * For a process that ends with _exit, which runs no exit handler:
 * _exit(foothillFinalExitStatus(0)). While the checker or the tracer is on, it waits for queued
 * work. It returns 66, and prints the checker's summary, if the process has drawn a report.
 * Otherwise it returns status.
 */
ACL_FUNC_VISIBILITY int foothillFinalExitStatus(int status);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_FOOTHILL_FOOTHILL_H_ */

#pragma once

// Marks a small function that both the host's code and a GPU's may call.
#ifdef __CUDACC__
#define FOOTHILL_MATH __host__ __device__ __forceinline__
#else
#define FOOTHILL_MATH __attribute__((always_inline)) inline
#endif

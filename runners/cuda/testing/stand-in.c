// Stands in for the CUDA driver, under the real NVRTC. It traces the calls of a job. Its one kernel is
// dst[i] = src[i] + k, which faults when k is 0, has no room for its stack when k is 7, and too large a stack when 8.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NO_DEVICE = 100, ILLEGAL_ADDRESS = 700 };

enum { ROOM = 16384, LOCAL_SIZE = 3 };

static int sticky, stack;

#define TRACE(...)                              \
  do {                                          \
    FILE *file = fopen(getenv("TRACE"), "a");   \
    fprintf(file, __VA_ARGS__);                 \
    fputc('\n', file);                          \
    fclose(file);                               \
  } while (0)

int cuGetErrorName(int status, const char **name) {
  *name = status == OUT_OF_MEMORY     ? "CUDA_ERROR_OUT_OF_MEMORY"
          : status == INVALID_VALUE   ? "CUDA_ERROR_INVALID_VALUE"
          : status == NO_DEVICE       ? "CUDA_ERROR_NO_DEVICE"
          : status == ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                      : NULL;
  return *name ? 0 : INVALID_VALUE;
}

int cuInit(unsigned flags) { return getenv("NO_GPU") ? NO_DEVICE : 0; }
int cuDriverGetVersion(int *version) { return *version = 13020, 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char *name, int room, int device) { return snprintf(name, room, "Stand-in"), 0; }
int cuDeviceGetAttribute(int *value, int what, int device) {
  int architecture = getenv("ARCHITECTURE") ? atoi(getenv("ARCHITECTURE")) : 86;
  return *value = what == 75 ? architecture / 10 : what == 76 ? architecture % 10 : 1024, 0;
}
int cuDeviceTotalMem_v2(size_t *bytes, int device) { return *bytes = 1ul << 33, 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return *context = &sticky, 0; }
int cuCtxSetCurrent(void *context) { return context == &sticky ? 0 : INVALID_VALUE; }
int cuCtxSynchronize(void) { return sticky; }

int cuModuleLoadData(void **module, const char *image) {
  TRACE("load %.3s", image + 1);
  return *module = &sticky, 0;
}

int cuModuleGetFunction(void **kernel, void *module, const char *name) {
  TRACE("function %s", name);
  return *kernel = module, 0;
}

int cuModuleUnload(void *module) { TRACE("unload"); return sticky; }
int cuFuncGetAttribute(int *value, int what, void *kernel) { return *value = what == LOCAL_SIZE ? stack : 256, 0; }

int cuFuncGetParamInfo(void *kernel, size_t index, size_t *offset, size_t *size) {
  return *offset = 8 * index, *size = index < 2 ? 8 : 4, index < 3 ? 0 : INVALID_VALUE;
}

int cuMemAlloc_v2(void **address, size_t size) {
  TRACE("allocate %zu", size);
  return size > ROOM ? OUT_OF_MEMORY : (*address = malloc(size), sticky);
}

int cuMemFree_v2(void *address) { TRACE("free"); return free(address), sticky; }
int cuMemcpyHtoD_v2(void *to, const void *from, size_t size) { return memcpy(to, from, size), sticky; }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) { return memcpy(to, from, size), sticky; }

int cuLaunchKernel(void *kernel, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, void *stream, void **arguments, void **extra) {
  TRACE("launch %u,%u,%u of %u,%u,%u", gridX, gridY, gridZ, blockX, blockY, blockZ);
  uint32_t *src = *(uint32_t **)arguments[0], *dst = *(uint32_t **)arguments[1], k = *(uint32_t *)arguments[2];
  if (k == 7) return OUT_OF_MEMORY;
  if (k == 8) return stack = 1 << 20, INVALID_VALUE;
  for (unsigned i = 0; i < gridX * blockX; i++) dst[i] = src[i] + k;
  if (k == 0) sticky = ILLEGAL_ADDRESS;
  return 0;
}

// The CUDA driver API and NVRTC, declared here so that no headers are needed.
int cuInit(unsigned);
int cuDeviceGetCount(int *);
int cuDeviceGet(int *, int);
int cuDeviceGetName(char *, int, int);
int cuDeviceGetAttribute(int *, int, int);
int cuDevicePrimaryCtxRetain(Handle *, int);
int cuCtxSetCurrent(Handle);
int cuCtxSynchronize(void);
int cuModuleLoadData(Handle *, const void *);
int cuModuleGetFunction(Handle *, Handle, const char *);
int cuMemAlloc_v2(Handle *, size_t);
int cuMemcpyHtoD_v2(Handle, const void *, size_t);
int cuMemcpyDtoH_v2(void *, Handle, size_t);
int cuLaunchKernel(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void **, void **);
int nvrtcVersion(int *, int *);
int nvrtcCreateProgram(Handle *, const char *, const char *, int, const char **, const char **);
int nvrtcAddNameExpression(Handle, const char *);
int nvrtcCompileProgram(Handle, int, const char **);
int nvrtcGetProgramLogSize(Handle, size_t *);
int nvrtcGetProgramLog(Handle, char *);
int nvrtcGetCUBINSize(Handle, size_t *);
int nvrtcGetCUBIN(Handle, char *);
int nvrtcGetLoweredName(Handle, const char *, const char **);
#define CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR 75
#define CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR 76
#define NVRTC_ERROR_INVALID_OPTION 5
#define NVRTC_ERROR_BUILTIN_OPERATION_FAILURE 7

static char architecture[64];

static int open_device(const char *wanted) {
  int count = 0, ordinal, device = 0, major, minor;
  char name[256];
  Handle context;
  if (cuInit(0) == 0) CALL(cuDeviceGetCount, &count);
  for (ordinal = 0; ordinal < count; ordinal++) {
    CALL(cuDeviceGet, &device, ordinal);
    CALL(cuDeviceGetName, name, sizeof name, device);
    if (strstr(name, wanted)) break;
  }
  if (ordinal == count) return 0;
  CALL(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  CALL(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  snprintf(architecture, sizeof architecture, "--gpu-architecture=sm_%d%d", major, minor);
  CALL(nvrtcVersion, &major, &minor);
  printf("Device: %s (%s), NVRTC %d.%d\n", name, strchr(architecture, '=') + 1, major, minor);
  CALL(cuDevicePrimaryCtxRetain, &context, device);
  CALL(cuCtxSetCurrent, context);
  return 1;
}

// NULL if the kernel is refused. With no entry point, only the source is built.
static Handle build(const char *source, const char *entry, const char **options) {
  Handle program, module, kernel;
  char includes[2][4096];
  const char *home = getenv("CUDA_HOME"), *symbol;
  if (!home) home = getenv("CUDA_PATH");
  if (!home) home = "/usr/local/cuda";
  snprintf(includes[0], sizeof *includes, "--include-path=%s/include", home);
  snprintf(includes[1], sizeof *includes, "--include-path=%s/include/cccl", home);
  int count = 0;
  while (options[count]) count++;
  const char **all = calloc(count + 2, sizeof *all);
  memcpy(all, options, count * sizeof *all);
  all[count] = includes[0];
  all[count + 1] = includes[1];

  CALL(nvrtcCreateProgram, &program, source, "kernel.cu", 0, NULL, NULL);
  if (entry) CALL(nvrtcAddNameExpression, program, entry);
  int refused = nvrtcCompileProgram(program, count + 2, all);
  size_t size;
  CALL(nvrtcGetProgramLogSize, program, &size);
  char *log = calloc(size + 1, 1);
  CALL(nvrtcGetProgramLog, program, log);
  if (*log) puts(log);
  if (refused == NVRTC_ERROR_INVALID_OPTION) finish(2, "this NVRTC does not know the device or an option");
  if (refused == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE) finish(2, "this NVRTC is not whole");
  if (refused) return NULL;

  CALL(nvrtcGetCUBINSize, program, &size);
  if (size == 0) finish(2, "the options name no real architecture");
  char *cubin = malloc(size);
  CALL(nvrtcGetCUBIN, program, cubin);
  CALL(cuModuleLoadData, &module, cubin);
  if (!entry) return module;
  CALL(nvrtcGetLoweredName, program, entry, &symbol);
  CALL(cuModuleGetFunction, &kernel, module, symbol);
  return kernel;
}

Handle upload(void *data, size_t size) {
  Handle buffer;
  CALL(cuMemAlloc_v2, &buffer, size);
  CALL(cuMemcpyHtoD_v2, buffer, data, size);
  return buffer;
}

void launch(Handle kernel, const size_t *groups, const size_t *size, unsigned count, const Argument *arguments) {
  void **addresses = calloc(count + 1, sizeof *addresses), **values = calloc(count + 1, sizeof *values);
  for (unsigned i = 0; i < count; i++) {
    addresses[i] = (void *)((uintptr_t)arguments[i].buffer + arguments[i].offset);
    values[i] = arguments[i].value ? (void *)arguments[i].value : &addresses[i];
  }
  CALL(cuLaunchKernel, kernel, groups[0], groups[1], groups[2], size[0], size[1], size[2], 0, NULL, values, NULL);
  succeed(cuCtxSynchronize(), "cuCtxSynchronize");
}

void download(Handle buffer, void *data, size_t size) {
  CALL(cuMemcpyDtoH_v2, data, buffer, size);
}

// OpenCL 1.2, declared here so that no headers are needed.
int clGetPlatformIDs(unsigned, Handle *, unsigned *);
int clGetDeviceIDs(Handle, uint64_t, unsigned, Handle *, unsigned *);
int clGetDeviceInfo(Handle, unsigned, size_t, void *, size_t *);
Handle clCreateContext(const void *, unsigned, const Handle *, void *, void *, int *);
Handle clCreateCommandQueue(Handle, Handle, uint64_t, int *);
Handle clCreateProgramWithSource(Handle, unsigned, const char **, const size_t *, int *);
int clBuildProgram(Handle, unsigned, const Handle *, const char *, void *, void *);
int clGetProgramBuildInfo(Handle, Handle, unsigned, size_t, void *, size_t *);
Handle clCreateKernel(Handle, const char *, int *);
int clGetKernelWorkGroupInfo(Handle, Handle, unsigned, size_t, void *, size_t *);
Handle clCreateBuffer(Handle, uint64_t, size_t, void *, int *);
Handle clCreateSubBuffer(Handle, uint64_t, unsigned, const void *, int *);
int clGetMemObjectInfo(Handle, unsigned, size_t, void *, size_t *);
int clSetKernelArg(Handle, unsigned, size_t, const void *);
int clEnqueueNDRangeKernel(Handle, Handle, unsigned, const size_t *, const size_t *, const size_t *, unsigned, const Handle *, Handle *);
int clWaitForEvents(unsigned, const Handle *);
int clGetEventInfo(Handle, unsigned, size_t, void *, size_t *);
int clEnqueueReadBuffer(Handle, Handle, unsigned, size_t, size_t, void *, unsigned, const Handle *, Handle *);
int clReleaseMemObject(Handle);
#define CL_DEVICE_TYPE_ALL 0xffffffff
#define CL_DEVICE_MAX_WORK_GROUP_SIZE 0x1004
#define CL_DEVICE_MAX_WORK_ITEM_SIZES 0x1005
#define CL_DEVICE_MEM_BASE_ADDR_ALIGN 0x1019
#define CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE 0x1020
#define CL_DEVICE_MAX_CONSTANT_ARGS 0x1021
#define CL_DEVICE_LOCAL_MEM_SIZE 0x1023
#define CL_DEVICE_NAME 0x102b
#define CL_DRIVER_VERSION 0x102d
#define CL_DEVICE_EXTENSIONS 0x1030
#define CL_DEVICE_OPENCL_C_VERSION 0x103d
#define CL_MEM_SIZE 0x1102
#define CL_PROGRAM_BUILD_LOG 0x1183
#define CL_KERNEL_WORK_GROUP_SIZE 0x11b0
#define CL_KERNEL_LOCAL_MEM_SIZE 0x11b2
#define CL_EVENT_COMMAND_EXECUTION_STATUS 0x11d3
#define CL_BUFFER_CREATE_TYPE_REGION 0x1220
#define CL_MEM_COPY_HOST_PTR 0x20
#define CL_OUT_OF_RESOURCES -5
#define CL_INVALID_BUILD_OPTIONS -43
#define CL_INVALID_WORK_GROUP_SIZE -54

static Handle device, context, queue;
static int error;
#define CREATE(handle, function, ...) (handle = function(__VA_ARGS__, &error), succeed(error, #function))

static const char *text(Handle of, unsigned what) {
  size_t size;
  CALL(clGetDeviceInfo, of, what, 0, NULL, &size);
  char *answer = calloc(size + 1, 1);
  CALL(clGetDeviceInfo, of, what, size, answer, NULL);
  return answer;
}

uint64_t limit(unsigned what, int axis) {
  union { uint64_t number; size_t sizes[16]; } answer = {0};
  CALL(clGetDeviceInfo, device, what, sizeof answer, &answer, NULL);
  return what == CL_DEVICE_MAX_WORK_ITEM_SIZES ? answer.sizes[axis] : answer.number;
}

int has(const char *extension) { return strstr(text(device, CL_DEVICE_EXTENSIONS), extension) != NULL; }

// True of Mesa's Clover, which may be installed beside a newer driver whose device has the same name.
static int is_old(void) {
  const char *version = text(device, CL_DEVICE_OPENCL_C_VERSION);
  return strstr(version, "OpenCL C 1.0") || strstr(version, "OpenCL C 1.1");
}

static int open_device(const char *wanted) {
  Handle platforms[16], devices[16];
  unsigned platform_count = 0;
  clGetPlatformIDs(16, platforms, &platform_count);
  for (unsigned p = 0; p < platform_count && p < 16 && (!device || is_old()); p++) {
    unsigned count = 0;
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &count);
    for (unsigned d = 0; d < count && d < 16 && (!device || is_old()); d++)
      if (strstr(text(devices[d], CL_DEVICE_NAME), wanted)) device = devices[d];
  }
  if (!device) return 0;
  printf("Device: %s, driver %s\n", text(device, CL_DEVICE_NAME), text(device, CL_DRIVER_VERSION));
  CREATE(context, clCreateContext, NULL, 1, &device, NULL, NULL);
  CREATE(queue, clCreateCommandQueue, context, device, 0);
  return 1;
}

// NULL if the kernel is refused. With no entry point, only the source is built.
static Handle build(const char *source, const char *entry, const char **options) {
  Handle program;
  size_t size = 1;
  for (int i = 0; options[i]; i++) size += strlen(options[i]) + 1;
  char *line = calloc(size, 1);
  for (int i = 0; options[i]; i++) strcat(strcat(line, options[i]), " ");
  CREATE(program, clCreateProgramWithSource, context, 1, &source, NULL);
  int refused = clBuildProgram(program, 1, &device, line, NULL, NULL);
  CALL(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  CALL(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  if (*log) puts(log);
  if (refused == CL_INVALID_BUILD_OPTIONS) finish(2, "this driver does not know an option");
  if (refused && strstr(line, "-cl-std=CL1.2") && is_old()) finish(2, "this needs OpenCL C 1.2");
  return refused ? NULL : entry ? clCreateKernel(program, entry, &error) : program;
}

Handle upload(void *data, size_t size) {
  Handle buffer;
  CREATE(buffer, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, size, data);
  return buffer;
}

static uint64_t measure(Handle kernel, unsigned what) {
  uint64_t answer = 0;
  CALL(clGetKernelWorkGroupInfo, kernel, device, what, sizeof answer, &answer, NULL);
  return answer;
}

void launch(Handle kernel, const size_t *groups, const size_t *size, unsigned count, const Argument *arguments) {
  Handle *ranges = calloc(count + 1, sizeof *ranges), event;
  for (unsigned i = 0; i < count; i++) {
    Argument argument = arguments[i];
    size_t whole, region[] = {argument.offset, argument.size};
    ranges[i] = argument.buffer;
    if (argument.value) {
      CALL(clSetKernelArg, kernel, i, argument.size, argument.value);
      continue;
    }
    CALL(clGetMemObjectInfo, argument.buffer, CL_MEM_SIZE, sizeof whole, &whole, NULL);
    if (argument.size > 0 && argument.size < whole)
      CREATE(ranges[i], clCreateSubBuffer, argument.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, region);
    CALL(clSetKernelArg, kernel, i, sizeof(Handle), &ranges[i]);
  }
  size_t global[] = {groups[0] * size[0], groups[1] * size[1], groups[2] * size[2]};
  if (measure(kernel, CL_KERNEL_LOCAL_MEM_SIZE) > limit(CL_DEVICE_LOCAL_MEM_SIZE, 0))
    finish(2, "this needs more local memory");
  error = clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, size, 0, NULL, &event);
  if ((error == CL_INVALID_WORK_GROUP_SIZE || error == CL_OUT_OF_RESOURCES) &&
      size[0] * size[1] * size[2] > measure(kernel, CL_KERNEL_WORK_GROUP_SIZE))
    finish(2, "this needs a larger workgroup than the device allows this kernel");
  succeed(error, "clEnqueueNDRangeKernel");
  CALL(clWaitForEvents, 1, &event);
  CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof error, &error, NULL);
  succeed(error, "the kernel's event");
  for (unsigned i = 0; i < count; i++)
    if (ranges[i] != arguments[i].buffer) CALL(clReleaseMemObject, ranges[i]);
}

void download(Handle buffer, void *data, size_t size) {
  CALL(clEnqueueReadBuffer, queue, buffer, 1, 0, size, data, 0, NULL, NULL);
}

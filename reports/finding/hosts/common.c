// Prints PASS and exits 0 if the device is right, prints FAIL and exits 1 if the fault shows, and exits 2 if it
// cannot run. The first argument, if any, is part of the name of the device to use. By default that is the
// device on which the fault was found, or else the first.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <signal.h>
#include <unistd.h>
#endif
#if __FINITE_MATH_ONLY__
#error "Build this without -ffast-math, under which a NaN passes for any value."
#endif

typedef void *Handle;

// A range of a buffer or, if `value` is set, bytes passed by value.
typedef struct {
  Handle buffer;
  size_t offset, size;
  const void *value;
} Argument;

static int wrong;

static void finish(int status, const char *message) {
  printf("%s: %s\n", status == 0 ? "PASS" : status == 1 ? "FAIL" : "CANNOT RUN", message);
  exit(status);
}

static void succeed(int status, const char *call) {
  if (status == 0) return;
  printf("%s gave %d\n", call, status);
  finish(1, "a call failed");
}
#define CALL(function, ...) succeed(function(__VA_ARGS__), #function)

#ifndef _WIN32
static void give_up(int number) {
  static const char message[] = "FAIL: no answer in 60 s\n";
  (void)number;
  (void)!write(1, message, sizeof message - 1);
  _exit(1);
}
#endif

// Output must outlive a crash, and a hang must end.
static void start(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
#ifndef _WIN32
  signal(SIGALRM, give_up);
  alarm(60);
#endif
}

double load(const char *type, const void *buffer, size_t offset) {
  union { uint8_t u8; uint16_t u16; uint32_t u32; int32_t i32; float f32; } bits;
  size_t size = !strcmp(type, "u8") ? 1 : !strcmp(type, "f16") ? 2 : 4;
  memcpy(&bits, (const char *)buffer + offset, size);
  if (size == 1) return bits.u8;
  if (size == 4) return type[0] == 'f' ? (double)bits.f32 : type[0] == 'i' ? (double)bits.i32 : (double)bits.u32;
  int exponent = bits.u16 >> 10 & 31, fraction = bits.u16 & 1023;
  double sign = bits.u16 >> 15 ? -1 : 1;
  if (exponent == 31) return fraction ? NAN : sign * INFINITY;
  return sign * (exponent ? (1024.0 + fraction) * (1 << (exponent - 1)) : fraction) / (1 << 24);
}

#define CHECK(name, type, buffer, offset, condition, allowed)                                    \
  do {                                                                                           \
    double v = load(type, buffer, offset);                                                       \
    int right = condition;                                                                       \
    printf("%s %s: actual %.10g, allowed %s\n", right ? "ok   " : "WRONG", name, v, allowed);    \
    wrong += !right;                                                                             \
  } while (0)

// Runs a dispatch on one thread. Each invocation of a workgroup is a fiber that runs until it must wait, so
// a run is repeatable. Between them, the two orders of turns put any two invocations either way round.
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "include/invocation.h"

using namespace gpuconform;

namespace {

constexpr unsigned MAX_INVOCATIONS = 1024;
constexpr size_t STACK_BYTES = 1 << 20;
constexpr size_t BUFFER_ALIGNMENT = 16;

// A maximum hides negative garbage, and a minimum or a limit hides positive garbage.
struct Garbage {
  unsigned char workgroup, stack;
};
constexpr Garbage NEGATIVE = {0xcd, 0xfe}, POSITIVE = {0x5b, 0x5b};

enum class State { Ready, AtExchange, AtBarrier, Finished };

// As `ENDINGS` in scheduler.ts.
enum class Ending { Done, ArgumentsUnfit, Diverged, OutOfRange };

struct Fiber {
  ucontext_t context;
  void *stack;
  State state;
  unsigned offered, partners, width, active;
  size_t place;
};

struct Block {
  char *start;
  size_t size;
};

Fiber fibers[MAX_INVOCATIONS];
ucontext_t scheduler;
Invocation invocation;
Exchange exchanged;
Entry entry;
Ending ending;
unsigned votesAtBarrier;
bool reversed;
Garbage garbage;

size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

unsigned inTurn(unsigned turn, unsigned count) { return reversed ? count - 1 - turn : turn; }

[[noreturn]] void fail(const char *reason) {
  fprintf(stderr, "%s, in invocation %u of its workgroup\n", reason, invocation.index);
  _exit(1);
}

void suspend(State state) {
  Fiber &fiber = fibers[invocation.index];
  fiber.state = state;
  swapcontext(&fiber.context, &scheduler);
}

void outOfRange() {
  ending = Ending::OutOfRange;
  suspend(State::Finished);
}

unsigned barrier(bool vote) {
  fibers[invocation.index].offered = vote;
  suspend(State::AtBarrier);
  return votesAtBarrier;
}

// A hash of the calls that led here. An optimiser copies and merges calls, so then all places are taken for one.
size_t placeIn([[maybe_unused]] const Fiber &fiber) {
  size_t place = 0;
#ifndef __OPTIMIZE__
  struct Frame {
    const Frame *caller;
    size_t returnAddress;
  };
  const auto *frame = static_cast<const Frame *>(__builtin_frame_address(0));
  for (; size_t(frame) - size_t(fiber.stack) < STACK_BYTES; frame = frame->caller) {
    place = (place ^ frame->returnAddress) * 0x100000001b3;
  }
#endif
  return place;
}

const Exchange &exchange(unsigned word, unsigned partners, unsigned width) {
  Fiber &fiber = fibers[invocation.index];
  fiber.offered = word;
  fiber.partners = partners;
  fiber.width = width;
  if (partners == ANY_PARTNERS) fiber.place = placeIn(fiber);
  suspend(State::AtExchange);
  exchanged.active = fiber.active;
  return exchanged;
}

void runFiber() {
  if (!entry(&invocation)) ending = Ending::ArgumentsUnfit;
  fibers[invocation.index].state = State::Finished;
}

void resume(unsigned index) {
  const unsigned *size = invocation.size;
  invocation.index = index;
  invocation.local[0] = index % size[0];
  invocation.local[1] = index / size[0] % size[1];
  invocation.local[2] = index / size[0] / size[1];
  swapcontext(&scheduler, &fibers[index].context);
}

template <class Test>
unsigned lanesWhere(unsigned first, unsigned end, Test test) {
  unsigned lanes = 0;
  for (unsigned index = first; index < end; index++) lanes |= unsigned(test(fibers[index])) << (index - first);
  return lanes;
}

// Lets those exchange whose partners have all come or ended. `anyway` lets all that wait do so, as one group.
bool releaseExchanges(unsigned first, unsigned end, bool anyway) {
  const unsigned live = lanesWhere(first, end, [](Fiber &each) { return each.state != State::Finished; });
  bool released = false;
  for (unsigned index = first; index < end; index++) {
    if (fibers[index].state != State::AtExchange) continue;
    const unsigned partners = fibers[index].partners;
    const unsigned come = lanesWhere(first, end, [&](Fiber &each) {
      return each.state == State::AtExchange && (anyway || each.partners == partners);
    });
    if (!anyway && (partners & live & ~come)) continue;
    for (unsigned lane = 0; lane < end - first; lane++) {
      if (!(come >> lane & 1)) continue;
      Fiber &fiber = fibers[first + lane];
      exchanged.words[lane] = fiber.offered;
      fiber.active = come;
      fiber.state = State::Ready;
    }
    released = true;
  }
  return released;
}

// Which of them would wait for the others on a GPU depends on where their branches join, which is not known here.
bool waitAtDifferentPlaces(unsigned first, unsigned end) {
  const unsigned waiting = lanesWhere(first, end, [](Fiber &each) {
    return each.state == State::AtExchange && each.partners == ANY_PARTNERS;
  });
  // It is enough to hold each against the one before it.
  for (unsigned rest = waiting; rest & (rest - 1); rest &= rest - 1) {
    const unsigned a = first + __builtin_ctz(rest), b = first + __builtin_ctz(rest & (rest - 1));
    const unsigned width = fibers[a].width > fibers[b].width ? fibers[a].width : fibers[b].width;
    if (fibers[a].place != fibers[b].place && a / width == b / width) return true;
  }
  return false;
}

// Runs a subgroup up to the next barrier. CUDA leaves it undefined what a wait for partners that never come gives.
void runSubgroup(unsigned first, unsigned end) {
  do {
    for (unsigned turn = 0; turn < end - first; turn++) {
      const unsigned index = first + inTurn(turn, end - first);
      if (fibers[index].state == State::Ready && ending == Ending::Done) resume(index);
    }
    if (waitAtDifferentPlaces(first, end)) ending = Ending::Diverged;
  } while (ending == Ending::Done && (releaseExchanges(first, end, false) || releaseExchanges(first, end, true)));
}

bool releaseBarrier(unsigned count) {
  bool released = false;
  votesAtBarrier = 0;
  for (unsigned index = 0; index < count; index++) {
    if (fibers[index].state != State::AtBarrier) continue;
    votesAtBarrier += fibers[index].offered;
    fibers[index].state = State::Ready;
    released = true;
  }
  return released;
}

// Memory that ends at an inaccessible page and has one before it, so that straying far from it faults.
void *allocateGuarded(size_t size) {
  const size_t page = getpagesize(), inner = roundUp(size, page);
  void *mapping = mmap(nullptr, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  char *start = static_cast<char *>(mapping) + page;
  if (mprotect(start, inner, PROT_READ | PROT_WRITE) == 0) return start + inner - roundUp(size, BUFFER_ALIGNMENT);
  munmap(mapping, inner + 2 * page);
  return nullptr;
}

void start(Fiber &fiber) {
  if (!fiber.stack) fiber.stack = allocateGuarded(STACK_BYTES);
  if (!fiber.stack) fail("there is no memory for a stack");
  getcontext(&fiber.context);
  fiber.context.uc_stack = {.ss_sp = fiber.stack, .ss_flags = 0, .ss_size = STACK_BYTES};
  fiber.context.uc_link = &scheduler;
  makecontext(&fiber.context, runFiber, 0);
  fiber.state = State::Ready;
}

void runWorkgroup(Block memory) {
  const unsigned count = invocation.size[0] * invocation.size[1] * invocation.size[2];
  memset(memory.start, garbage.workgroup, memory.size);
  for (unsigned index = 0; index < count; index++) start(fibers[index]);
  const unsigned subgroups = roundUp(count, SUBGROUP_SIZE) / SUBGROUP_SIZE;
  do {
    for (unsigned turn = 0; turn < subgroups && ending == Ending::Done; turn++) {
      const unsigned first = inTurn(turn, subgroups) * SUBGROUP_SIZE;
      runSubgroup(first, first + SUBGROUP_SIZE < count ? first + SUBGROUP_SIZE : count);
    }
  } while (ending == Ending::Done && releaseBarrier(count));
}

// The thread-local block of the library that `anchor` is in.
Block workgroupMemory(void *anchor) {
  Block found{static_cast<char *>(anchor), 0};
  const auto visit = [](dl_phdr_info *library, size_t, void *data) {
    Block &found = *static_cast<Block *>(data);
    char *start = static_cast<char *>(library->dlpi_tls_data);
    for (int i = 0; start && i < library->dlpi_phnum; i++) {
      const auto &segment = library->dlpi_phdr[i];
      if (segment.p_type != PT_TLS || found.start < start || found.start >= start + segment.p_memsz) continue;
      found = {start, segment.p_memsz};
      return 1;
    }
    return 0;
  };
  if (!dl_iterate_phdr(visit, &found)) fail("the kernel's workgroup memory was not found");
  return found;
}

}  // namespace

extern "C" void *gpuconform_allocate(size_t size) { return allocateGuarded(size); }

extern "C" void gpuconform_free(char *address, size_t size) {
  const size_t page = getpagesize(), inner = roundUp(size, page);
  munmap(address + roundUp(size, BUFFER_ALIGNMENT) - inner - page, inner + 2 * page);
}

extern "C" Ending gpuconform_dispatch(Entry kernel, void *anchor, const unsigned *groups, const unsigned *size,
                                      const Argument *arguments, unsigned argumentCount, bool lastFirst,
                                      bool positiveGarbage) {
  reversed = lastFirst;
  garbage = positiveGarbage ? POSITIVE : NEGATIVE;
  entry = kernel;
  ending = Ending::Done;
  invocation = {0, {}, {}, {size[0], size[1], size[2]}, {groups[0], groups[1], groups[2]},
                arguments, argumentCount, garbage.stack, barrier, exchange, fail, outOfRange};
  const Block memory = workgroupMemory(anchor);
  auto &[x, y, z] = invocation.group;
  for (z = 0; z < groups[2]; z++) {
    for (y = 0; y < groups[1]; y++) {
      for (x = 0; x < groups[0] && ending == Ending::Done; x++) runWorkgroup(memory);
    }
  }
  return ending;
}

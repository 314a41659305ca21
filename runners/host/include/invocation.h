// What the scheduler tells a kernel. No header here includes a system header: they are slow to compile, and
// their names would collide with a kernel's own.
#pragma once

namespace gpuconform {

constexpr unsigned SUBGROUP_SIZE = 32;
constexpr unsigned ANY_PARTNERS = 0;

struct Argument {
  void *address;
  unsigned long size;
  bool byValue;
};

// The word that each active invocation of a subgroup offered.
struct Exchange {
  unsigned active;
  unsigned words[SUBGROUP_SIZE];
};

struct Invocation {
  unsigned index, local[3], group[3], size[3], groups[3];
  const Argument *arguments;
  unsigned argumentCount;
  // The byte that a stack is filled with.
  unsigned char garbage;
  // Gives how many invocations voted true.
  unsigned (*barrier)(bool vote);
  // `partners` is a mask of the lanes to wait for. With none, the call concerns the caller's group of `width` lanes.
  const Exchange &(*exchange)(unsigned word, unsigned partners, unsigned width);
  // Prints the reason and ends the process.
  void (*fail)(const char *reason);
  // Ends the dispatch, at a conversion of a float that its integer type cannot hold.
  void (*outOfRange)();
};

// Runs one invocation. False means that the arguments do not fit the kernel's parameters.
using Entry = bool (*)(const Invocation *);

}  // namespace gpuconform

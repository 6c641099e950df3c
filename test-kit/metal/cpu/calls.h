// What the library and a kernel's caller ask of `dispatch.cpp`, which stands in for the GPU.
#pragma once

namespace __cpu {
// It is lavapipe's, so that the results of the two can be compared.
constexpr unsigned simd_width = 8;

// Ends the run, and names what Metal leaves undefined, unless `holds`.
void require(bool holds, const char* what);
// Each gives its first argument back, if that is in range.
long index(long at, long count);
unsigned shift(unsigned long amount, unsigned long bits);

// Has the layout of a `uint3`.
struct alignas(16) Position { unsigned x, y, z; };

// The members have the names of Metal's attributes.
struct BuiltIns {
    Position thread_position_in_grid, thread_position_in_threadgroup, threadgroup_position_in_grid;
    Position dispatch_threads_per_threadgroup, threadgroups_per_grid;
    unsigned thread_index_in_threadgroup, thread_index_in_simdgroup, simdgroup_index_in_threadgroup;
    unsigned simdgroups_per_threadgroup, threads_per_simdgroup;
};
const BuiltIns& current();

// Waits for every thread of the threadgroup.
void barrier();

struct Meeting {
    unsigned lane;
    // A bit for each lane that took part.
    unsigned active;
    alignas(32) char values[simd_width][32];
};
// Waits for the lanes of the SIMD group that come to the same call, and gives what each brought.
const Meeting& meet(const void* value, unsigned long size);

// Fills a threadgroup variable with rubbish, the first time that a threadgroup comes to it.
void share(void* variable, unsigned long size);

// Becomes whichever reference a kernel takes.
struct Argument {
    const void* address;
    template <class T> operator T&() const { return *(T*)address; }
};
// The buffers are numbered in the order of standard input.
Argument buffer(unsigned index);

// The program defines this: a function for each of its kernels, which calls it.
extern void (*const kernels[])();
}

// Dispatches one kernel on the CPU. Each thread of a threadgroup has a stack of its own, and runs
// until it must wait for others.
//
// Standard input is 32-bit words: the kernel's index, the size of a threadgroup (3), the number of
// threadgroups (3), the number of buffers, and then each buffer's length and words. Standard output
// is the first buffer afterwards.
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <span>
#include <vector>

#include "calls.h"

namespace __cpu {
namespace {
constexpr size_t stack_bytes = 8 << 20;
constexpr size_t guard_bytes = 1 << 20;
constexpr unsigned time_limit_seconds = 60;

enum class State { ready, at_barrier, at_meeting, finished };

struct Thread {
    BuiltIns built_ins;
    State state;
    char* stack;
    ucontext_t context;
    void* first_frame;
    // Where it waits: the return address of each call, from the outermost.
    std::vector<void*> place;
    Meeting meeting;
};

std::vector<std::span<unsigned>> buffers;
std::set<void*> shared_variables;
void (*chosen_kernel)();
ucontext_t scheduler;
Thread* running;

// An access that misses this memory by less than `guard_bytes` is a crash.
char* guarded(size_t bytes) {
    size_t page = sysconf(_SC_PAGESIZE), rounded = (bytes + page - 1) / page * page;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void* mapped = mmap(nullptr, rounded + 2 * guard_bytes, PROT_NONE, flags, -1, 0);
    char* start = static_cast<char*>(mapped) + guard_bytes;
    if (mapped == MAP_FAILED || mprotect(start, rounded, PROT_READ | PROT_WRITE)) {
        perror("cannot map memory");
        exit(1);
    }
    return start + (rounded - bytes) / 16 * 16;
}

unsigned read_word() {
    unsigned word;
    if (fread(&word, sizeof word, 1, stdin) != 1) {
        fputs("the input ends too soon\n", stderr);
        exit(1);
    }
    return word;
}

Position position(unsigned index, Position size) {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

void start_thread() {
    running->first_frame = __builtin_frame_address(0);
    chosen_kernel();
    running->state = State::finished;
}

void wait_as(State state) {
    Thread& self = *running;
    self.state = state;
    self.place.clear();
    // A frame starts with the address of the one before it, and then the return address.
    for (void* frame = __builtin_frame_address(0); frame != self.first_frame; frame = *static_cast<void**>(frame))
        self.place.push_back(static_cast<void**>(frame)[1]);
    std::ranges::reverse(self.place);
    swapcontext(&self.context, &scheduler);
}

// Lets the lanes go on that are earliest in the code, so that they catch up with the others.
bool hold_meeting(std::span<Thread> lanes) {
    const Thread* earliest = nullptr;
    for (const Thread& lane : lanes)
        if (lane.state == State::at_meeting && (!earliest || lane.place < earliest->place)) earliest = &lane;
    if (!earliest) return false;
    Meeting meeting{};
    for (unsigned lane = 0; lane < lanes.size(); lane++) {
        if (lanes[lane].state != State::at_meeting || lanes[lane].place != earliest->place) continue;
        meeting.active |= 1u << lane;
        memcpy(meeting.values[lane], lanes[lane].meeting.values[lane], sizeof meeting.values[lane]);
    }
    for (meeting.lane = 0; meeting.lane < lanes.size(); meeting.lane++) {
        if (!(meeting.active >> meeting.lane & 1)) continue;
        lanes[meeting.lane].meeting = meeting;
        lanes[meeting.lane].state = State::ready;
    }
    return true;
}

void run_threadgroup(std::span<Thread> threads) {
    for (;;) {
        // The first thread runs last, which shows a missing barrier after what it alone writes.
        for (size_t index = threads.size(); index--;) {
            running = &threads[index];
            if (running->state == State::ready) swapcontext(&scheduler, &running->context);
        }
        bool has_met = false;
        for (size_t first = 0; first < threads.size(); first += simd_width)
            has_met |= hold_meeting(threads.subspan(first, std::min<size_t>(simd_width, threads.size() - first)));
        if (has_met) continue;
        if (std::ranges::all_of(threads, [](const Thread& it) { return it.state == State::finished; })) return;
        for (Thread& each : threads) {
            require(each.state == State::at_barrier && each.place == threads[0].place,
                    "a barrier that some threads do not reach");
            each.state = State::ready;
        }
    }
}

void dispatch(Position size, Position groups) {
    std::vector<Thread> threads(size_t{size.x} * size.y * size.z);
    for (Thread& each : threads) each.stack = guarded(stack_bytes);
    for (unsigned number = 0; number < groups.x * groups.y * groups.z; number++) {
        Position group = position(number, groups);
        for (unsigned index = 0; index < threads.size(); index++) {
            Thread& each = threads[index];
            Position local = position(index, size);
            each.built_ins = {
                .thread_position_in_grid = {group.x * size.x + local.x, group.y * size.y + local.y, group.z * size.z + local.z},
                .thread_position_in_threadgroup = local,
                .threadgroup_position_in_grid = group,
                .dispatch_threads_per_threadgroup = size,
                .threadgroups_per_grid = groups,
                .thread_index_in_threadgroup = index,
                .thread_index_in_simdgroup = index % simd_width,
                .simdgroup_index_in_threadgroup = index / simd_width,
                .simdgroups_per_threadgroup = (unsigned(threads.size()) + simd_width - 1) / simd_width,
                .threads_per_simdgroup = simd_width,
            };
            each.state = State::ready;
            getcontext(&each.context);
            each.context.uc_stack = {.ss_sp = each.stack, .ss_flags = 0, .ss_size = stack_bytes};
            each.context.uc_link = &scheduler;
            makecontext(&each.context, start_thread, 0);
        }
        shared_variables.clear();
        run_threadgroup(threads);
    }
}
}

void require(bool holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "undefined in Metal: %s\n", what);
    exit(1);
}

long index(long at, long count) {
    require(at >= 0 && at < count, "an index outside a vector or a matrix");
    return at;
}

unsigned shift(unsigned long amount, unsigned long bits) {
    require(amount < bits, "a shift by the width or more");
    return amount;
}

const BuiltIns& current() { return running->built_ins; }

void barrier() { wait_as(State::at_barrier); }

const Meeting& meet(const void* value, unsigned long size) {
    if (size) memcpy(running->meeting.values[current().thread_index_in_simdgroup], value, size);
    wait_as(State::at_meeting);
    return running->meeting;
}

void share(void* variable, unsigned long size) {
    if (shared_variables.insert(variable).second) memset(variable, 0xa5, size);
}

Argument buffer(unsigned index) { return {buffers.at(index).data()}; }
}

int main() {
    using namespace __cpu;
    alarm(time_limit_seconds);
    chosen_kernel = kernels[read_word()];
    Position size{read_word(), read_word(), read_word()}, groups{read_word(), read_word(), read_word()};
    buffers.resize(read_word());
    for (std::span<unsigned>& words : buffers) {
        size_t length = read_word();
        words = {reinterpret_cast<unsigned*>(guarded(length * sizeof(unsigned))), length};
        std::ranges::generate(words, read_word);
    }
    dispatch(size, groups);
    return fwrite(buffers[0].data(), sizeof(unsigned), buffers[0].size(), stdout) != buffers[0].size();
}

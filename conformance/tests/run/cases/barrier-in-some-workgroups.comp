// A barrier depends on the workgroup's id and on globals, which `wgsl` must then pass by pointer.
// workgroups: 3 1 1
// in: 2
// initial: 99 99 99 99 99 99
// out: 12 11 22 21 99 99
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Result { uint result[]; };
layout(binding = 2) uniform Given { uint tiles; };
shared uint part[2];
uint base = 10u;
uint tile;

bool is_past() { return tile >= tiles; }
void share() { part[gl_LocalInvocationIndex] = base + gl_LocalInvocationIndex + 1u; }

void main() {
    tile = gl_WorkGroupID.x;
    if (is_past()) return;
    base *= tile + 1u;
    share();
    barrier();
    result[gl_GlobalInvocationID.x] = part[1u - gl_LocalInvocationIndex];
}

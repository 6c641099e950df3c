// refused: spirv-wgpu (its device has no scalar layout)
#version 450
#extension GL_EXT_scalar_block_layout : require
#include "common.glsl"

struct Small { float a; vec2 b; };
struct Tiny { float a; };
struct Packed { vec3 position; float weight; vec2 uv; mat3x2 turn; };

layout(set = 0, binding = 1, scalar) buffer Tight {
    float first;
    vec3 off_alignment;
    layout(row_major) mat2x3 by_rows[2];
    vec3 points[4];
    Packed items[];
} tight;

layout(set = 0, binding = 2, std140) uniform Loose {
    float weights[4];
    float gain;
    mat2 turn;
    vec2 grid[2][3];
    Tiny tiny;
    float after_tiny;
    Small smalls[3];
    layout(row_major) mat4x3 by_rows;
    mat3x2 turns[2];
    layout(offset = 1024) vec3 far;
} loose;

float total(float values[4]) { return values[0] + 2.0 * values[1] + 4.0 * values[2] + 8.0 * values[3]; }

void main() {
    put(loose.weights[ID % 4]); put(total(loose.weights)); put(loose.gain);
    put(loose.turn * vec2(1.0, 8.0)); put(loose.turn[ID % 2]); put(loose.grid[ID % 2][ID % 3]);
    put(loose.tiny.a); put(loose.after_tiny); put(loose.far);
    Small small = loose.smalls[ID % 3];
    put(small.a); put(small.b);
    put(loose.by_rows * vec4(1.0, 2.0, 4.0, 8.0)); put(loose.by_rows[ID % 4]); put(loose.by_rows[ID % 4][ID % 3]);
    put(loose.turns[ID % 2][ID % 3].y);

    put(tight.first); put(tight.off_alignment); put(tight.off_alignment[ID % 3]); put(tight.points[ID % 4]);
    put(tight.by_rows[ID % 2][1]); put(tight.items.length());
    Packed item = tight.items[ID];
    put(item.position); put(item.turn[2]);
    item.turn[1] = item.uv;
    item.position = item.position.zxy;
    tight.items[ID + 64] = item;
    tight.items[ID + 128].turn[ID % 3][ID % 2] = 99.0;
    barrier();
    if (ID == 0) {
        tight.by_rows[0] = mat2x3(1.0, 2.0, 3.0, 4.0, 5.0, 6.0);
        tight.by_rows[1][1] = vec3(7.0, 8.0, 9.0);
    }
}

#version 450

layout(std140, set = 0, binding = 0) uniform Std140 {
    bool on;
    float weights[2];
    mat2 turn;
    layout(row_major) mat2x3 wide;
} std140_block;

layout(std430, set = 0, binding = 1) buffer Points { vec3 points[]; } points_block;

void main() {
    points_block.points[0] = std140_block.wide[0];
}

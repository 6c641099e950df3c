#version 450
layout(early_fragment_tests) in;
layout(location = 0) in float height;
void main() { gl_FragDepth = height * 0.25; } // refused for glsl-es: after an early depth test

#version 460
// GLSL ES: both are read from uniforms.
void main() { gl_Position = vec4(gl_BaseVertex, gl_BaseInstance, gl_InstanceIndex, 3.4028235e38); }

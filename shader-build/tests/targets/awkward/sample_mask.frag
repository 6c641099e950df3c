#version 450
void main() { gl_SampleMask[0] = gl_SampleMaskIn[0] + gl_SampleID; }

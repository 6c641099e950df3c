// Metal: two attributes get a comma, and the barycentric member is brought into scope.
enable dual_source_blending;
struct In { @builtin(barycentric) weights: vec3f }
struct Out { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
@fragment fn main(in: In) -> Out { return Out(in.weights.xyzx, vec4(1)); }

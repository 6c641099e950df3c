enable dual_source_blending;
enable primitive_index;
struct Between {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(perspective, centroid) a: vec2f,
    @location(3) @interpolate(flat, either) b: vec3i,
    @location(7) @interpolate(perspective, sample) c: f32,
}
struct Covered { @builtin(sample_mask) mask: u32, @builtin(sample_index) index: u32 }
struct Out { @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32, @location(2) id: vec2u }
struct Dual { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }

@vertex fn vs(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32, @location(5) p: vec4f) -> Between {
    return Between(p, vec2(f32(v)), vec3(i32(i)), 1);
}
@fragment fn fs(in: Between, covered: Covered, @builtin(front_facing) front: bool, @builtin(primitive_index) n: u32) -> Out {
    if front { discard; }
    return Out(in.position.z, covered.mask >> covered.index, vec2(n));
}
@fragment fn mask(@builtin(sample_index) i: u32) -> @builtin(sample_mask) u32 { return 1u << i; }
@fragment fn dual() -> Dual { return Dual(); }
@fragment @early_depth_test(force) fn early() {}
@fragment @early_depth_test(greater_equal) fn deeper() -> @builtin(frag_depth) f32 { return 1; }

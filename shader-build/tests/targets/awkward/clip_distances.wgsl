enable clip_distances;
struct Clipped { @builtin(position) position: vec4f, @builtin(clip_distances) planes: array<f32, 2> } // refused for glsl-es: clip distances
@vertex fn clipped() -> Clipped { return Clipped(vec4(1), array(1, 2)); }

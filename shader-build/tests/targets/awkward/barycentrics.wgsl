struct In { @builtin(barycentric) weights: vec3f, @location(0) x: f32 }
@fragment fn loose(@builtin(barycentric) weights: vec3f) -> @location(0) vec3f { return weights; }
@fragment fn held(in: In) -> @location(0) vec3f { return in.weights * in.x; }

struct Push { tint: vec3f, scale: f32, @size(32) turn: mat2x2f, index0: u32 }
var<immediate> push: Push;
@vertex fn vs() -> @builtin(position) vec4f { return vec4(push.turn[1], push.scale, f32(push.index0)); }
@fragment fn fs() -> @location(0) vec4f { let all = push; return all.tint.xyzz; }

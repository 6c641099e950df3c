// wgpu 29 and 30 misread this matrix, so the build must say that it needs a later one.
// out: 4.0 7.0 8.0
struct Sprite { turn: mat2x2f, gain: f32 }
struct Scene { first: vec4f, sprite: Sprite }
@group(0) @binding(0) var<storage, read_write> result: array<f32, 3>;
@group(0) @binding(2) var<uniform> scene: Scene;
@compute @workgroup_size(1) fn main() {
    result = array(scene.sprite.turn[0].x, scene.sprite.turn[1].y, scene.sprite.gain);
}

//! Textures and meshes, all made by code.

use glam::{Vec2, Vec3, vec2, vec3};
use shader_runtime::fields;
use shader_runtime::wgpu_31::format::{Rgba8Unorm, Rgba8UnormSrgb};
use shader_runtime::wgpu_31::{Cube, D2Array, D3, Texture};

use crate::gpu::Gpu;
use crate::shaders::lib::mesh::Vertex;

/// The layers of [`materials`].
#[derive(Clone, Copy)]
pub enum Material {
    Tile,
    Brick,
    Ball,
    Gem,
}

impl Material {
    const ALL: [Self; 4] = [Self::Tile, Self::Brick, Self::Ball, Self::Gem];

    /// The colour at a texel of a 64 by 64 image.
    fn color(self, x: u32, y: u32) -> Vec3 {
        let grain = 0.94 + 0.1 * noise(x / 2, y / 2);
        let from_edge = x.min(63 - x).min(y).min(63 - y);
        let along = x + y / 16 % 2 * 16;
        match self {
            Self::Tile if from_edge < 2 => vec3(0.2, 0.27, 0.33),
            Self::Tile if from_edge == 9 => vec3(0.28, 0.41, 0.46),
            Self::Tile => vec3(0.35, 0.5, 0.54) * grain,
            Self::Brick if y % 16 < 2 || along % 32 < 2 => vec3(0.35, 0.29, 0.3),
            Self::Brick => vec3(0.7, 0.38, 0.3) * (grain - 0.2 * noise(along / 32 % 2, y / 16)),
            Self::Ball if from_edge < 5 => vec3(0.25, 0.9, 1.0),
            Self::Ball => vec3(0.08, 0.16, 0.26),
            Self::Gem if from_edge < 6 => vec3(1.0, 0.85, 0.4),
            Self::Gem => vec3(0.75, 0.42, 0.08),
        }
    }
}

pub fn materials(Gpu { device, queue, .. }: &Gpu) -> Texture<D2Array, Rgba8UnormSrgb> {
    let texture = Texture::with_mips(device, "materials", [64, 64, Material::ALL.len() as u32], 7);
    for mip in 0..7 {
        let side = 1 << mip;
        texture.fill(queue, mip, |[x, y, layer]| {
            let material = Material::ALL[layer as usize];
            let block =
                (0..side * side).map(|i| material.color(x * side + i % side, y * side + i / side));
            texel(block.sum::<Vec3>() / (side * side) as f32)
        });
    }
    texture
}

/// Dusk over a sea of clouds.
pub fn skybox(Gpu { device, queue, .. }: &Gpu) -> Texture<Cube, Rgba8UnormSrgb> {
    const SIDE: u32 = 192;
    Texture::from_fn(device, queue, "skybox", SIDE, |[x, y, face]| {
        let direction = on_cube(face, (vec2(x as f32, y as f32) + 0.5) / SIDE as f32).normalize();
        let horizon = vec3(0.98, 0.62, 0.45);
        let far = if direction.y > 0.0 {
            vec3(0.25, 0.33, 0.62)
        } else {
            let at = vec2(direction.x, direction.z) / (0.15 - direction.y) * 3.0 + 100.0;
            let cloud = 0.55 * smooth_noise(at)
                + 0.3 * smooth_noise(at * 2.3)
                + 0.15 * smooth_noise(at * 5.1);
            vec3(0.14, 0.14, 0.34).lerp(vec3(0.75, 0.45, 0.55), cloud * cloud)
        };
        texel(far.lerp(horizon, (-6.0 * direction.y.abs()).exp()))
    })
}

/// More contrast, with cool shadows and warm lights.
pub fn color_table(Gpu { device, queue, .. }: &Gpu) -> Texture<D3, Rgba8Unorm> {
    Texture::from_fn(device, queue, "color table", [16; 3], |at: [u32; 3]| {
        let color = Vec3::from(at.map(|step| step as f32 / 15.0));
        let contrast = color.lerp(color * color * (3.0 - 2.0 * color), 0.4);
        texel(contrast + vec3(0.04, 0.0, -0.05) * (color.element_sum() / 1.5 - 1.0))
    })
}

/// A cube of side 1 whose faces are cut into `cuts` by `cuts` squares. With more than one cut it
/// is blown up into a ball.
pub fn mesh(cuts: u16) -> (Vec<Vertex>, Vec<u16>) {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for face in 0..6 {
        for (row, column) in (0..=cuts).flat_map(|row| (0..=cuts).map(move |column| (row, column)))
        {
            if row < cuts && column < cuts {
                let (here, below) = (vertices.len() as u16, vertices.len() as u16 + cuts + 1);
                indices.extend([here, below, here + 1, here + 1, below, below + 1]);
            }
            let uv = vec2(column.into(), row.into()) / f32::from(cuts);
            let point = on_cube(face, uv);
            let (point, normal) = match cuts {
                1 => (point, on_cube(face, Vec2::splat(0.5))),
                _ => (point.normalize(), point.normalize()),
            };
            vertices.push(fields!(Vertex { position: point / 2.0, normal, uv }));
        }
    }
    (vertices, indices)
}

/// The point at `uv` on a face of the cube from -1 to 1, as a cube texture lays its faces out.
fn on_cube(face: u32, uv: Vec2) -> Vec3 {
    let [u, v] = (uv * 2.0 - 1.0).into();
    let faces =
        [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
    faces[face as usize].into()
}

fn texel(color: Vec3) -> [u8; 4] {
    color.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8)
}

/// A number from 0 up to 1 that looks random.
pub fn noise(x: u32, y: u32) -> f32 {
    let bits = x.wrapping_mul(0x9e37_79b9) ^ y.wrapping_mul(0x85eb_ca6b);
    ((bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65536.0
}

fn smooth_noise(at: Vec2) -> f32 {
    let (cell, part) = (at.as_uvec2(), at.fract());
    let blend = part * part * (3.0 - 2.0 * part);
    let row = |y| noise(cell.x, y) * (1.0 - blend.x) + noise(cell.x + 1, y) * blend.x;
    row(cell.y) * (1.0 - blend.y) + row(cell.y + 1) * blend.y
}

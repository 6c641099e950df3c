//! Every query, load and store on every kind of texture.

use std::fmt::Write;

use conformance::gpu::Gpu;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureFormat as Format, TextureUsages, TextureViewDimension as Shape};

use crate::compute::{Resource, same_both_ways};

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Sampled,
    Multisampled,
    Storage,
}

#[derive(Clone, Copy)]
struct Kind(Class, Shape, Format);

fn kinds() -> Vec<Kind> {
    let mut kinds = Vec::new();
    for format in [Format::Rgba32Float, Format::Rgba32Sint, Format::Rgba32Uint] {
        let shapes = [Shape::D2, Shape::D1, Shape::D2Array, Shape::D3];
        kinds.extend(shapes.map(|shape| Kind(Class::Sampled, shape, format)));
        kinds.extend(shapes.map(|shape| Kind(Class::Storage, shape, format)));
    }
    for format in [Format::Rgba16Float, Format::Depth32Float] {
        let shapes = [Shape::D2, Shape::D2Array, Shape::Cube, Shape::CubeArray];
        kinds.extend(shapes.map(|shape| Kind(Class::Sampled, shape, format)));
        kinds.push(Kind(Class::Multisampled, Shape::D2, format));
    }
    kinds.extend(
        [Format::R32Float, Format::R32Sint].map(|it| Kind(Class::Storage, Shape::D2Array, it)),
    );
    kinds
}

impl Kind {
    fn scalar(self) -> char {
        match self.2 {
            Format::Rgba32Sint | Format::R32Sint => 'i',
            Format::Rgba32Uint => 'u',
            _ => 'f',
        }
    }

    fn wgsl_type(self) -> String {
        let Self(class, shape, format) = self;
        let shape = format!("{shape:?}").to_lowercase().replace("array", "_array");
        let shape = shape
            .strip_prefix('d')
            .map_or(shape.clone(), |it| format!("{}d{}", &it[..1], &it[1..]));
        let multi = if class == Class::Multisampled { "multisampled_" } else { "" };
        match class {
            Class::Storage => {
                format!("texture_storage_{shape}<{format:?}, read_write>").to_lowercase()
            }
            _ if format.has_depth_aspect() => format!("texture_depth_{multi}{shape}"),
            _ => format!("texture_{multi}{shape}<{}32>", self.scalar()),
        }
    }

    /// Statements that put out all that can be asked of the texture `name`.
    fn statements(self, name: &str) -> String {
        let Self(class, shape, _) = self;
        let (size, at) = match shape {
            Shape::D1 => ("vec4u(#)", "2"),
            Shape::D3 => ("#.xyzz", "vec3(2, 1, 1)"),
            Shape::D2Array => ("#.xyxy", "vec2(2u, 1u), 2"),
            _ => ("#.xyxy", "vec2(2, 1)"),
        };
        let dimensions = |level| size.replace('#', &format!("textureDimensions({name}{level})"));
        let mut text = format!("put_u({});\n", dimensions(""));
        let (scalar, level) =
            (self.scalar(), if shape == Shape::D1 { ", zero()" } else { ", zero() + 1u" });
        let load = |last| format!("put_{scalar}(vec4(textureLoad({name}, {at}{last})));\n");
        match class {
            Class::Sampled => {
                _ = writeln!(text, "put_u({}); put(textureNumLevels({name}));", dimensions(level))
            }
            Class::Multisampled => _ = writeln!(text, "put(textureNumSamples({name}));"),
            Class::Storage => {
                text += &load("");
                _ = writeln!(
                    text,
                    "textureStore({name}, {at}, {scalar}(vec4(9, 8, 7, 6))); textureBarrier();"
                );
            }
        }
        if matches!(shape, Shape::D2Array | Shape::CubeArray) {
            _ = writeln!(text, "put(textureNumLayers({name}));");
        }
        if !matches!(shape, Shape::Cube | Shape::CubeArray) {
            text += &load(if class == Class::Storage { "" } else { level });
        }
        text
    }

    fn create(self, gpu: &Gpu) -> Resource {
        let Self(class, shape, format) = self;
        let (height, depth_or_array_layers) = match shape {
            Shape::D1 => (1, 1),
            Shape::D2 => (4, 1),
            Shape::D2Array | Shape::D3 => (4, 6),
            Shape::Cube => (8, 6),
            _ => (8, 12),
        };
        // Depth and samples cannot be copied in, only drawn.
        let is_drawn = class == Class::Multisampled || format.has_depth_aspect();
        let usage = if is_drawn {
            TextureUsages::RENDER_ATTACHMENT
        } else {
            TextureUsages::STORAGE_BINDING
        };
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 8, height, depth_or_array_layers },
            mip_level_count: if class == Class::Sampled && shape != Shape::D1 { 3 } else { 1 },
            sample_count: if class == Class::Multisampled { 4 } else { 1 },
            dimension: shape.compatible_texture_dimension(),
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let texture = if is_drawn {
            cleared(gpu, &descriptor)
        } else {
            let texels: Vec<u32> = (0..4096).map(|index| 0x4000_3c00 + index).collect();
            let order = TextureDataOrder::LayerMajor;
            gpu.device.create_texture_with_data(
                &gpu.queue,
                &descriptor,
                order,
                bytemuck::cast_slice(&texels),
            )
        };
        let ty = match class {
            Class::Storage => {
                let access = wgpu::StorageTextureAccess::ReadWrite;
                wgpu::BindingType::StorageTexture { access, format, view_dimension: shape }
            }
            _ => wgpu::BindingType::Texture {
                sample_type: match format.sample_type(None, None).unwrap() {
                    wgpu::TextureSampleType::Float { .. } => {
                        wgpu::TextureSampleType::Float { filterable: false }
                    }
                    other => other,
                },
                view_dimension: shape,
                multisampled: class == Class::Multisampled,
            },
        };
        let view = wgpu::TextureViewDescriptor { dimension: Some(shape), ..Default::default() };
        Resource::Texture(ty, texture.create_view(&view))
    }
}

/// A texture with a value of its own in each layer of each level.
fn cleared(gpu: &Gpu, descriptor: &wgpu::TextureDescriptor) -> wgpu::Texture {
    let texture = gpu.device.create_texture(descriptor);
    let levels = descriptor.mip_level_count;
    for index in 0..levels * descriptor.array_layer_count() {
        let view = &texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(Shape::D2),
            base_mip_level: index % levels,
            mip_level_count: Some(1),
            base_array_layer: index / levels,
            array_layer_count: Some(1),
            ..Default::default()
        });
        let (value, store) = ((index + 1) as f32 / 64.0, wgpu::StoreOp::Store);
        let is_depth = descriptor.format.has_depth_aspect();
        let load = wgpu::LoadOp::Clear(wgpu::Color { r: value.into(), g: 0.5, b: 0.25, a: 1.0 });
        let colour = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store },
        };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(value), store });
        let depth = wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
        gpu.submit(|encoder| {
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[(!is_depth).then_some(colour)],
                depth_stencil_attachment: is_depth.then_some(depth),
                ..Default::default()
            });
        });
    }
    texture
}

#[test]
#[ignore = "needs DXC and lavapipe"]
fn queries_loads_and_stores() {
    let (mut declarations, mut body) = (String::new(), String::new());
    for (binding, kind) in (2..).zip(kinds()) {
        _ = writeln!(
            declarations,
            "@group(0) @binding({binding}) var t{binding}: {};",
            kind.wgsl_type()
        );
        body += &kind.statements(&format!("t{binding}"));
    }
    let shader = format!("{declarations}@compute @workgroup_size(1) fn main() {{\n{body}}}");
    let words =
        same_both_ways(&shader, |gpu| kinds().into_iter().map(|it| it.create(gpu)).collect());
    assert_eq!(words[..9], [8, 4, 8, 4, 4, 2, 4, 2, 3], "sizes at two levels, and the levels");
}

#[test]
#[ignore = "needs glslang, DXC and lavapipe"]
fn texel_atomics_from_glsl_give_what_was_there() {
    let gpu = Gpu::vulkan();
    let module = crate::through_hlsl(&gpu, "comp", include_str!("shaders/texels.comp"));
    let counts = Kind(Class::Storage, Shape::D2, Format::R32Sint).create(&gpu);
    let words = crate::compute::dispatch(&gpu, &module, vec![counts]);
    assert_eq!(bytemuck::cast_slice::<_, i32>(&words), [97, -4, -4, 6, 5]);
}

//! The bindings without wgpu: constant data, and a draw through ash.

use ash::vk;
use conformance::rustc::Mistake;
use shader_runtime::texture::{D2, Filtering, Float, Sampler, View};
use shader_runtime::{
    Binding, Engine, GroupLayout, Handle, ResourceKind, SlotClass, Stage, Target, Vertex, buffer,
};

use crate::support::{bindings, rustc};
use crate::vulkan::Vulkan;

mod shaders {
    shader_runtime::include_shaders!();
}
use shaders::bindings::engine as quad;

impl Engine for Vulkan {
    type Buffer = vk::DescriptorBufferInfo;
    type View = vk::ImageView;
    type Sampler = vk::Sampler;
    type TexelBuffer = ();
    type AccelerationStructure = ();
    type Group = vk::DescriptorSet;

    fn create_group(&mut self, layout: &GroupLayout, bindings: &[Binding<Self>]) -> Self::Group {
        let set = self.allocate_set(set_layout(self, layout));
        for binding in bindings {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding.resource.binding)
                .dst_array_element(binding.element)
                .descriptor_type(descriptor_type(binding.resource.kind));
            let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
            match binding.handle {
                Handle::Buffer(range) => self.update(write.buffer_info(&[*range])),
                Handle::View(view) => self.update(write.image_info(&[image.image_view(*view)])),
                Handle::Sampler(it) => self.update(write.image_info(&[image.sampler(*it)])),
                _ => unreachable!("our shaders have no other kind"),
            }
        }
        set
    }
}

fn descriptor_type(kind: ResourceKind) -> vk::DescriptorType {
    match kind {
        ResourceKind::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
        ResourceKind::Sampler(_) => vk::DescriptorType::SAMPLER,
        _ => vk::DescriptorType::SAMPLED_IMAGE,
    }
}

fn set_layout(vulkan: &Vulkan, layout: &GroupLayout) -> vk::DescriptorSetLayout {
    let bindings = layout.resources.iter().map(|resource| {
        assert!(resource.visibility.contains(Stage::Fragment));
        vk::DescriptorSetLayoutBinding::default()
            .binding(resource.binding)
            .descriptor_type(descriptor_type(resource.kind))
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::FRAGMENT)
    });
    vulkan.set_layout(&bindings.collect::<Vec<_>>())
}

#[test]
#[ignore = "needs lavapipe"]
fn ash_draws_from_the_bindings_alone() {
    let mut vulkan = Vulkan::new();
    let range = vulkan.buffer(bytemuck::bytes_of(&quad::Tint { color: [1.0, 0.5, 0.0, 1.0] }));
    let (image_view, sampler) = (vulkan.solid_texture([0.2, 0.8, 1.0, 1.0]), vulkan.sampler());

    let tint = buffer::Uniform::<_, quad::Tint>::new_unchecked(range);
    let picture = View::<vk::ImageView, D2, Float>::new_unchecked(image_view);
    let linear = Sampler::<vk::Sampler, Filtering>::new_unchecked(sampler);
    let group = quad::Group0::new(
        &mut vulkan,
        quad::Group0Resources { tint: &tint, picture: &picture, picture_sampler: &linear },
    );

    let (artifact, symbol) = quad::SPIRV.get(&quad::place());
    let vertex = vulkan.stage(vk::ShaderStageFlags::VERTEX, artifact.words(), symbol.name);
    let (artifact, symbol) = quad::SPIRV.get(&quad::shade());
    let fragment = vulkan.stage(vk::ShaderStageFlags::FRAGMENT, artifact.words(), symbol.name);

    let &[attribute] = quad::PlaceInput::ATTRIBUTES else { panic!("there is one input") };
    assert_eq!(attribute.format, shader_runtime::VertexFormat::Float32x2);
    let attribute = vk::VertexInputAttributeDescription::default()
        .location(attribute.location)
        .offset(attribute.offset)
        .format(vk::Format::R32G32_SFLOAT);
    let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
    let corners = corners.map(|position| quad::PlaceInput { position });
    let vertices = (vulkan.buffer(bytemuck::bytes_of(&corners)).buffer, attribute);
    let stride = size_of::<quad::PlaceInput>() as u32;
    let set = (set_layout(&vulkan, quad::Group0::LAYOUT), *group.raw());
    assert_eq!(vulkan.draw_pixel(&[vertex, fragment], set, vertices, stride), [51, 102, 0, 255]);
}

#[test]
fn the_interface_has_each_targets_slots() {
    let slot = quad::INTERFACE.slot(Target::Msl, "picture_sampler").unwrap();
    assert_eq!((slot.class, slot.resource), (SlotClass::Sampler, Some((0, 5))));
    let (artifact, symbol) = quad::MSL.get(&quad::shade());
    assert!(artifact.text().contains(&format!("picture_sampler [[sampler({})]]", slot.index)));
    assert_eq!(symbol.name, c"shade");

    assert_eq!(quad::INTERFACE.slot(Target::Spirv, "picture").unwrap().index, 2);
    assert_eq!(quad::INTERFACE.slot(Target::Hlsl, "picture"), None);
    assert_eq!(quad::INTERFACE.resource("tint").unwrap().min_size, 16);
    assert!(quad::INTERFACE.needs(Target::Spirv, "Shader"));
    assert!(!quad::INTERFACE.needs(Target::Spirv, "Float64"));
    assert_eq!(quad::GLSL_ES.all().len(), 2);
    assert!(quad::GLSL_ES.get(&quad::place()).0.text().contains("gl_Position"));
    assert!(shaders::INTERFACES.iter().any(|interface| interface.name == "bindings/engine"));
}

const SKY: &str = "
    @group(0) @binding(0) var sky: texture_cube<f32>;
    @fragment fn main() -> @location(0) vec4f { return vec4f(textureDimensions(sky).xyxy); }";

#[test]
fn the_wrong_image_view_does_not_compile() {
    let built = bindings("targets = ['spirv']", &[("sky.wgsl", SKY)]).assert_ok();
    let prelude = "
        mod shaders { shader_runtime::include_shaders!(); }
        use {ash::vk, shader_runtime::{*, texture::*}, shaders::sky};
        struct Vulkan;
        impl Engine for Vulkan {
            type Buffer = (); type View = vk::ImageView; type Sampler = (); type TexelBuffer = ();
            type AccelerationStructure = (); type Group = vk::DescriptorSet;
            fn create_group(&mut self, _: &GroupLayout, _: &[Binding<Self>]) -> Self::Group { any() }
        }";
    let bind = |view| {
        format!("sky::Group0::new(&mut Vulkan, sky::Group0Resources {{ sky: any::<&{view}>() }})")
    };
    let right = &bind("View<vk::ImageView, Cube, Float>");
    let (flat, integers) = ("View<vk::ImageView, D2, Float>", "View<vk::ImageView, Cube, Uint>");
    let mistakes = [
        Mistake { wrong: &bind(flat), right, says: "wrong texture dimension" },
        Mistake { wrong: &bind(integers), right, says: "wrong sample type" },
        Mistake { wrong: &bind("vk::ImageView"), right, says: "ImageView" },
    ];
    rustc(&built).assert_mistakes(prelude, &mistakes);

    let text = std::fs::read_to_string(built.out_dir.join("shader-build/shaders.rs")).unwrap();
    assert!(!text.contains("wgpu_31") && !text.contains("wgpu::"));
}

#[test]
fn a_binary_holds_only_the_targets_that_it_uses() {
    let built = bindings("targets = ['spirv', 'msl', 'hlsl', 'wgsl']", &[("sky.wgsl", SKY)]);
    let built = built.assert_ok();
    let folder = built.out_dir.join("shader-build");
    let paths: Vec<_> = built.shaders[0].artifacts.iter().map(|it| folder.join(&it.path)).collect();
    let outcome = rustc(&built).run(&format!(
        r#"mod shaders {{ shader_runtime::include_shaders!(wgpu_31); }}
        fn main() {{
            std::hint::black_box((&shaders::sky::MSL, shaders::INTERFACES, shaders::sky::main()));
            let binary = std::fs::read(std::env::current_exe().unwrap()).unwrap();
            let binary = String::from_utf8_lossy(&binary);
            for path in {paths:?} {{
                let artifact = std::fs::read(path).unwrap();
                let copies = binary.matches(String::from_utf8_lossy(&artifact).trim_matches('\u{{fffd}}')).count();
                print!("{{}} {{copies}}, ", path.rsplit('.').next().unwrap());
            }}
        }}"#
    ));
    assert_eq!(outcome.assert_ok().stdout, "spv 0, metal 1, hlsl 0, wgsl 0, ");
}

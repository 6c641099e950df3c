use test_kit::Target::{Hlsl, Msl, Wgsl};

use crate::{TEXT_TARGETS, Translated};

/// The offset of each member of the first buffer in the WGSL, and the stride of each array.
fn layout(translated: &Translated) -> String {
    let text = translated.0.artifact(&translated.0.shaders[0].name, Wgsl).text();
    let module = naga::front::wgsl::parse_str(&text).unwrap();
    let (_, buffer) = module.global_variables.iter().find(|(_, it)| it.binding.is_some()).unwrap();
    describe(&module, buffer.ty)
}

fn describe(module: &naga::Module, ty: naga::Handle<naga::Type>) -> String {
    match &module.types[ty].inner {
        naga::TypeInner::Struct { members, .. } => {
            let named = members.iter().filter_map(|member| {
                let name = member.name.as_deref().filter(|name| !name.starts_with("padding"))?;
                Some(format!("{name}@{}{}", member.offset, describe(module, member.ty)))
            });
            format!("({})", named.collect::<Vec<_>>().join(" "))
        }
        naga::TypeInner::Array { base, stride, .. } => {
            format!("*{stride}{}", describe(module, *base))
        }
        _ => String::new(),
    }
}

#[test]
#[ignore = "needs glslang and DXC"]
fn members_keep_their_offsets() {
    let cases = [
        ("miscompile/std140_float_array.frag", "(weights@0*16(value@0) gain@64)"),
        ("refused/std140_mat2.vert", "(turn@0*16(value@0) shift@32)"),
        ("refused/empty_struct.frag.hlsl", "(ambient@0 sun@16)"),
        ("refused/empty_struct_nested.comp.hlsl", "(member@0*8(mass@0 charge@4))"),
    ];
    for (probe, wanted) in cases {
        assert_eq!(layout(&Translated::probe(probe).everywhere()), wanted, "{probe}");
    }
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_write_only_buffer_is_read_write() {
    Translated::probe("refused/writeonly_buffer.comp")
        .everywhere()
        .has(Wgsl, &["var<storage, read_write> indices"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn push_constants_keep_their_offsets_and_strides() {
    let source =
        "layout(push_constant) uniform Push { layout(offset = 64) float gains[2]; int pick; } push;
        layout(location = 0) out float color;
        void main() { color = push.gains[push.pick]; }";
    let translated = Translated::glsl("frag", source, &TEXT_TARGETS).everywhere();
    translated.has(Wgsl, &["padding_at_48_: vec4<u32>, gains_0_: f32, gains_1_: f32, pick: i32"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn an_array_of_buffers_is_an_array_of_bindings() {
    let source = "layout(binding = 0) buffer Part { float value; } parts[3];
        void main() { parts[gl_WorkGroupID.x].value = 1.0; }";
    Translated::glsl("comp", source, &[Wgsl, Hlsl]).has(Wgsl, &["parts: binding_array<Part, 3>"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn specialization_constants_are_fixed_or_stay_overrides() {
    Translated::probe("refused/spec_constant.frag").everywhere().has(Wgsl, &["array<f32, 4>"]);
    Translated::probe("refused/spec_workgroup_size.comp")
        .everywhere()
        .has(Wgsl, &["@workgroup_size(32, 1, 1)", "(32u, 1u, 1u).x"]);
    let derived = Translated::probe("refused/spec_constant_op.frag").everywhere();
    derived
        .has(Wgsl, &["@id(3) override RADIUS: i32 = 4i", "= RADIUS;", " * 2i) + 1i"])
        .has(Msl, &["constant int RADIUS = 4;"]);
}

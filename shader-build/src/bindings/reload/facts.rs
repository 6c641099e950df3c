//! All that a game's Rust assumes about a shader.
//!
//! The rule of each fact allows whatever still runs on the game's layouts: a shader may stop
//! declaring a resource, but not start to.

use shader_runtime::reload::published::{Facts, Rule};
use shader_runtime::{Stage, Target};

use super::describe;
use crate::model::interface::{EntryPoint, Interface, Resource, Varying};
use crate::model::settings::Settings;
use crate::model::shader::{Artifact, Shader};

pub fn of(shader: &Shader) -> String {
    let mut facts = Facts::default();
    let interface = &shader.interface;
    let names = describe::struct_names(interface);
    facts.add(Rule::Same, "the version of shader-build", [env!("CARGO_PKG_VERSION")]);
    settings(&mut facts, &shader.settings);
    structs(&mut facts, interface, &names);
    resources(&mut facts, interface, &names);
    values(&mut facts, interface);
    entry_points(&mut facts, interface);
    for variant in &shader.variants {
        let of_variant = match variant.values.is_empty() {
            true => String::new(),
            false => format!(" in the variant {}", describe::defines(&variant.values)),
        };
        for &index in &variant.artifacts {
            artifact(&mut facts, shader, &shader.artifacts[index], &of_variant);
        }
    }
    if shader.settings.targets.contains(&Target::SpirvWgpu) {
        passthrough(&mut facts, interface);
    }
    facts.text
}

/// `targets` changes no artifact, and `notes` and `entry_points` show in the interface.
fn settings(facts: &mut Facts, settings: &Settings) {
    let Settings { defines, variants, skip_variants, options, .. } = settings;
    let mut setting = |name: &str, values: Vec<String>| {
        facts.add(Rule::Same, format_args!("the setting `{name}`"), values);
    };
    setting("defines", vec![describe::defines(defines)]);
    let axes = variants.iter().map(|(axis, values)| {
        let values: Vec<_> = values.iter().map(ToString::to_string).collect();
        format!("{axis} = [{}]", values.join(", "))
    });
    setting("variants", axes.collect());
    setting("skip-variants", skip_variants.iter().map(describe::defines).collect());
    for (name, value) in [
        ("bounds-checks", options.bounds_checks),
        ("zero-workgroup-memory", options.zero_workgroup_memory),
        ("flip-y", options.flip_y),
        ("argument-buffers", options.argument_buffers),
    ] {
        setting(name, vec![value.to_string()]);
    }
    let hardware = &options.hardware;
    let versions = [
        ("shader-model", hardware.shader_model),
        ("metal", hardware.metal),
        ("glsl-es", hardware.glsl_es),
        ("spirv", hardware.spirv),
    ];
    let limits =
        versions.iter().filter_map(|(name, version)| Some(format!("{name} = {}", (*version)?)));
    let features = hardware.features.iter().map(|features| format!("features = {features:?}"));
    setting("hardware", limits.chain(features).collect());
}

fn structs(facts: &mut Facts, interface: &Interface, names: &[String]) {
    for (declared, name) in interface.structs.iter().zip(names) {
        let fields =
            declared.members.iter().map(|it| format!("the field `{}`", it.declaration.name));
        facts.add(Rule::Exactly, format_args!("`{name}`"), fields);
        for member in &declared.members {
            let field = format!("`{name}.{}`", member.declaration.name);
            facts.add(Rule::Offset, &field, [member.offset]);
            facts.add(Rule::Same, &field, [describe::ty(&member.ty, names)]);
        }
        facts.add(Rule::Same, format_args!("the size of `{name}`"), [declared.size]);
    }
}

fn resource_name(Resource { declaration, group, binding, .. }: &Resource) -> String {
    format!("`{}` (group {group}, binding {binding})", declaration.name)
}

fn resources(facts: &mut Facts, interface: &Interface, names: &[String]) {
    let resources = interface.resources.iter().map(|resource| {
        (resource_name(resource), describe::resource(resource, names), resource.visibility)
    });
    let immediates = interface.immediates.iter().map(|it| {
        let name = format!("`{}` (immediates)", it.declaration.name);
        (name, describe::ty(&it.ty, names), it.visibility)
    });
    let all: Vec<_> = resources.chain(immediates).collect();
    facts.add(Rule::AtMost, "the shader", all.iter().map(|(name, ..)| name));
    for (name, kind, visibility) in &all {
        facts.add(Rule::Same, name, [kind]);
        facts.add(Rule::AtMost, name, visibility.iter().map(|stage| format!("the {stage} stage")));
    }
}

fn values(facts: &mut Facts, interface: &Interface) {
    let required = interface.overrides.iter().filter(|it| it.required);
    let required =
        required.map(|it| format!("the override `{}`, with no default", it.declaration.name));
    facts.add(Rule::AtMost, "the shader", required);
    for it in &interface.overrides {
        let subject = format!("the override `{}`", it.declaration.name);
        facts.add(Rule::Same, &subject, [format!("{} with the key `{}`", it.scalar, it.key)]);
    }
    // Most constants are tuned in the shader and never read by Rust, so a new value is taken.
    for constant in &interface.constants {
        let subject = format!("the constant `{}`", constant.declaration.name);
        facts.add(Rule::Copied, subject, &constant.components);
    }
}

fn entry_name(stage: Stage, name: &str) -> String {
    format!("the {stage} entry point `{name}`")
}

fn name_of(entry: &EntryPoint) -> String {
    entry_name(entry.stage, &entry.declaration.name)
}

fn entry_points(facts: &mut Facts, interface: &Interface) {
    facts.add(Rule::AtLeast, "the shader", interface.entry_points.iter().map(name_of));
    for entry in &interface.entry_points {
        let name = name_of(entry);
        match entry.stage {
            Stage::Vertex => {
                let attributes = entry.inputs.iter().flat_map(|buffer| {
                    let step = if buffer.per_instance { "instance" } else { "vertex" };
                    buffer.varyings.iter().map(move |it| {
                        let name = &it.declaration.name;
                        format!("the {step} input `{name}`: {}", describe::varying(it))
                    })
                });
                facts.add(Rule::AtMost, &name, attributes);
            }
            Stage::Fragment => {
                let targets = entry.outputs.iter().map(describe::varying);
                facts.add(Rule::Exactly, &name, targets.map(|it| format!("an output of {it}")));
            }
            _ => {
                let axes = entry.workgroup_size_overrides.iter().zip(["x", "y", "z"]);
                let axes =
                    axes.filter_map(|(by, axis)| Some(format!("{axis} = `{}`", by.as_ref()?)));
                facts.add(Rule::Same, format_args!("the workgroup overrides of {name}"), axes);
            }
        }
    }
}

fn artifact(facts: &mut Facts, shader: &Shader, artifact: &Artifact, of_variant: &str) {
    let Artifact { target, usage, .. } = artifact;
    facts.target = Some(*target);
    for entry in &usage.entry_points {
        let name = entry_name(entry.stage, &entry.source_name) + of_variant;
        facts.add(Rule::Same, format_args!("the {target} name of {name}"), [&entry.name]);
        // The game works out its dispatches from the size that it was built with.
        if let [x @ (1..), y, z] = entry.workgroup_size {
            let size = format!("{x} x {y} x {z}");
            facts.add(Rule::Same, format_args!("the workgroup size of {name}"), [size]);
        }
    }
    // wgpu reads all the rest from the shader itself, and `passthrough` speaks for its SPIR-V.
    if let Some(first) = usage.entry_points.first()
        && !matches!(target, Target::Wgsl | Target::SpirvWgpu)
    {
        let name = if shader.files.len() > 1 || matches!(target, Target::Dxil | Target::GlslEs) {
            format!("the {target} of {}{of_variant}", entry_name(first.stage, &first.source_name))
        } else {
            format!("the {target}{of_variant}")
        };
        // Vulkan's slots are the declared bindings.
        if *target != Target::Spirv {
            facts.add(Rule::AtMost, &name, usage.slots.iter().map(describe::slot));
        }
        let profiles = usage.entry_points.iter().filter_map(|entry| entry.profile.as_ref());
        let needs = usage.version.iter().chain(profiles).chain(&usage.features);
        facts.add(Rule::Copied, format_args!("what {name} needs"), needs);
    }
    facts.target = None;
}

/// wgpu checks nothing of the SPIR-V that it passes through, so these facts do it instead.
fn passthrough(facts: &mut Facts, interface: &Interface) {
    facts.target = Some(Target::SpirvWgpu);
    // A binding's number there is its rank in its group.
    facts.add(Rule::AtLeast, "the shader", interface.resources.iter().map(resource_name));
    let features = interface.wgpu_features.iter().map(|name| format!("a need for {name}"));
    facts.add(Rule::AtMost, "the shader", features);
    let varying = |it: &Varying| format!("a varying of {}", describe::varying(it));
    for entry in &interface.entry_points {
        let inputs = entry.inputs.iter().flat_map(|inputs| &inputs.varyings);
        match entry.stage {
            Stage::Fragment => facts.add(Rule::AtMost, name_of(entry), inputs.map(varying)),
            _ => facts.add(Rule::AtLeast, name_of(entry), entry.outputs.iter().map(varying)),
        }
    }
}

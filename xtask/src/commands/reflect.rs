//! `reflect`.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use shader_build::driver::{self, Interface, Project, Request, Shader, Type, Varying, absolute};
use shader_build::{Level, Target};
use shader_runtime::{Count, ResourceKind, Stages};

use crate::builder::Builder;
use crate::cli::{ReflectArgs, SettingsArgs};
use crate::failure::Failure;
use crate::json::lines;
use crate::output::{Output, Summary};
use crate::workspace;

pub fn run(
    ReflectArgs { path, mut settings }: ReflectArgs,
    output: &Output,
) -> Result<bool, Failure> {
    let started = Instant::now();
    // Unless targets are asked for, one that cannot hold the shader is a finding and no failure.
    let is_survey = settings.targets.is_empty();
    if is_survey {
        settings.targets = Target::ALL.to_vec();
    }
    let path = absolute(&path);
    let (package, project) = match owner(&path, &settings)? {
        Some((name, project)) => (Some(name), project),
        None => (None, workspace::loose(std::slice::from_ref(&path), &settings)?),
    };
    let (package, builder) = (package.as_deref(), Builder::new(output)?);
    let request = Request {
        threads: settings.jobs,
        only: path.is_file().then_some(path),
        ..Request::default()
    };
    let mut outcome = builder.compile(package, &project, &request)?;
    let mut refusals = Vec::new();
    for report in outcome.reports.iter_mut().filter(|_| is_survey) {
        refusals.extend(
            report.diagnostics.extract_if(.., |it| it.target.is_some() && it.level == Level::Error),
        );
    }
    output.diagnostics(package, outcome.all_diagnostics());
    for shader in outcome.reports.iter().filter_map(driver::Report::shader) {
        match output.is_json {
            true => output.json(&lines::reflection(package, &shader)),
            false => output.print(describe(&shader)),
        }
    }
    for refusal in &mut refusals {
        refusal.level = Level::Warning;
        match output.is_json {
            true => output.diagnostics(package, [&*refusal]),
            false => output.print(format!("\n{}\n", refusal.message)),
        }
    }
    builder.flush();
    let mut summary = Summary::of([&outcome]);
    summary.success &= summary.shaders > 0;
    if output.is_json {
        output.finished(&summary, started.elapsed());
    }
    Ok(summary.success)
}

/// The package whose `dir` holds the file.
fn owner(path: &Path, settings: &SettingsArgs) -> Result<Option<(String, Project)>, Failure> {
    let nearest = path
        .ancestors()
        .skip(1)
        .map(|folder| folder.join("Cargo.toml"))
        .find(|file| file.is_file());
    let manifest = settings.packages.manifest_path.clone().or(nearest).filter(|_| path.is_file());
    // A manifest that cargo cannot read may have nothing to do with this file.
    let Some(metadata) = manifest.and_then(|manifest| workspace::metadata(Some(&manifest)).ok())
    else {
        return Ok(None);
    };
    for package in metadata.packages.iter().filter(|package| workspace::has_shaders(package)) {
        let project = workspace::project(package, settings)?;
        if project.inputs.iter().any(|dir| path.starts_with(dir)) {
            return Ok(Some((package.name.to_string(), project)));
        }
    }
    Ok(None)
}

fn describe(shader: &Shader) -> String {
    let interface = &shader.interface;
    let mut text = format!("shader {}\n", shader.name);
    let entry_points = interface.entry_points.iter().map(|it| {
        let inputs = varyings(it.inputs.iter().flat_map(|inputs| &inputs.varyings));
        let size = if it.workgroup_size == [0; 3] {
            String::new()
        } else {
            format!("{:?}", it.workgroup_size)
        };
        [it.declaration.name.clone(), it.stage.to_string(), size, inputs, varyings(&it.outputs)]
    });
    table(&mut text, ["entry point", "stage", "workgroup", "inputs", "outputs"], entry_points);
    let resources = interface.resources.iter().map(|it| {
        let count = match it.count {
            Count::One => String::new(),
            Count::Array(length) => format!(" × {length}"),
            _ => " × any".into(),
        };
        let contents = it.ty.as_ref().map(|ty| type_name(ty, interface)).unwrap_or_default();
        let (group, binding) = (it.group.to_string(), it.binding.to_string());
        [
            it.declaration.name.clone(),
            group,
            binding,
            kind_name(it.kind) + &count,
            contents,
            stages(it.visibility),
        ]
    });
    table(&mut text, ["resource", "group", "binding", "kind", "contents", "visible to"], resources);
    let immediates = interface.immediates.iter().map(|it| {
        [
            it.declaration.name.clone(),
            type_name(&it.ty, interface),
            interface.size_of(&it.ty).to_string(),
        ]
    });
    table(&mut text, ["immediates", "type", "bytes"], immediates);
    let overrides = interface.overrides.iter().map(|it| {
        let (id, default) =
            (it.id.map(|id| id.to_string()), it.default.as_ref().map(ToString::to_string));
        [
            it.declaration.name.clone(),
            id.unwrap_or_default(),
            it.scalar.to_string(),
            default.unwrap_or_default(),
        ]
    });
    table(&mut text, ["override", "id", "type", "default"], overrides);
    for structure in &interface.structs {
        let title = format!("struct {} ({} bytes)", structure.declaration.name, structure.size);
        let members = structure.members.iter();
        let rows = members.map(|it| {
            [it.declaration.name.clone(), it.offset.to_string(), type_name(&it.ty, interface)]
        });
        table(&mut text, [&title, "offset", "type"], rows);
    }
    let axes = shader.settings.variants.iter().map(|(name, values)| [name.clone(), joined(values)]);
    table(&mut text, ["variant axis", "values"], axes);
    table(&mut text, ["wgpu features"], interface.wgpu_features.iter().map(|name| [name.clone()]));

    for artifact in &shader.artifacts {
        let usage = &artifact.usage;
        let entry_points = usage.entry_points.iter().map(|it| {
            format!("{} ({})", it.name, it.profile.as_deref().unwrap_or(it.stage.name()))
        });
        let version =
            usage.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        let features = if usage.features.is_empty() {
            String::new()
        } else {
            format!("; needs {}", joined(&usage.features))
        };
        write!(text, "\n{}{version}: {}{features}", artifact.path, joined(entry_points)).ok();
        let slots = usage.slots.iter().map(|it| {
            [
                it.name.clone(),
                it.role.to_string(),
                it.class.to_string(),
                it.space.to_string(),
                it.index.to_string(),
            ]
        });
        table(&mut text, ["slot", "role", "class", "space", "index"], slots);
        text += if usage.slots.is_empty() { "\n" } else { "" };
    }
    text
}

/// Writes nothing when there are no rows.
fn table<const N: usize>(
    text: &mut String,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) {
    let rows: Vec<_> = [header.map(str::to_owned)].into_iter().chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    if rows.len() > 1 {
        text.push('\n');
        for row in &rows {
            let cells = row.iter().zip(widths).map(|(cell, width)| {
                format!("  {cell}{}", " ".repeat(width - cell.chars().count()))
            });
            writeln!(text, "{}", cells.collect::<String>().trim_end()).ok();
        }
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn stages(stages: Stages) -> String {
    joined(stages.iter())
}

fn varyings<'a>(varyings: impl IntoIterator<Item = &'a Varying>) -> String {
    joined(varyings.into_iter().map(|it| {
        format!("{} {}: {}x{}", it.location, it.declaration.name, it.scalar, it.components)
    }))
}

fn kind_name(kind: ResourceKind) -> String {
    let samples = |multisampled| if multisampled { " multisampled" } else { "" };
    match kind {
        ResourceKind::UniformBuffer => "uniform buffer".into(),
        ResourceKind::StorageBuffer(access) => format!("{access} storage buffer"),
        ResourceKind::Texture(it) => {
            format!("{}{} {} texture", it.dimension, samples(it.multisampled), it.sample)
        }
        ResourceKind::StorageTexture(it) => {
            let format = it.format.map_or(it.sample.name(), |format| format.name());
            format!(
                "{} {}{} {format} storage texture",
                it.access,
                it.dimension,
                samples(it.multisampled)
            )
        }
        ResourceKind::ExternalTexture => "external texture".into(),
        ResourceKind::Sampler(kind) => format!("{kind} sampler"),
        ResourceKind::CombinedSampler(it, kind) => {
            format!("{} with a {kind} sampler", kind_name(ResourceKind::Texture(it)))
        }
        ResourceKind::TexelBuffer(sample) => format!("{sample} texel buffer"),
        ResourceKind::StorageTexelBuffer(it) => format!("{} {} texel buffer", it.access, it.sample),
        ResourceKind::InputAttachment(it, index) => {
            format!("{} input attachment {index}", it.sample)
        }
        ResourceKind::AccelerationStructure { .. } => "acceleration structure".into(),
        other => format!("{other:?}"),
    }
}

fn type_name(ty: &Type, interface: &Interface) -> String {
    match ty {
        Type::Scalar(scalar) => scalar.to_string(),
        Type::Atomic(scalar) => format!("atomic<{scalar}>"),
        Type::Vector { scalar, size } => format!("vec{size}<{scalar}>"),
        Type::Matrix { scalar, columns, rows, .. } => format!("mat{columns}x{rows}<{scalar}>"),
        Type::Array { element, length, stride } => {
            let length = length.map(|length| format!(", {length}")).unwrap_or_default();
            format!("array<{}{length}> by {stride}", type_name(element, interface))
        }
        Type::Struct(index) => interface.structs[*index].declaration.name.clone(),
        Type::Address => "address".into(),
    }
}

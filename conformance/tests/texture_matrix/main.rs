//! Every operation on every type of texture, from HLSL, GLSL and WGSL, to every target.

mod build;
mod cell;
mod manual;
mod programs;
mod source;
mod vulkan;

use std::{env, fs};

use shader_runtime::{Access, ResourceKind, SampleKind, SamplerKind, StorageFormat};
use test_kit::{Target, repository, validate};

use self::build::matrix;
use self::cell::{Cell, Class, Language, Operation, STORED_VALUE};

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
#[ignore = "needs glslang and DXC"]
fn cells_reflect_to_their_typed_bindings() {
    let [whole, _] = &matrix().rounds;
    for batch in &whole.batches {
        let Cell { language, texture, operation } = batch.cells[0];
        let resources = &whole.built.shader(&batch.name).interface.resources;
        let (sample, sampler) = match texture.class {
            _ if operation.compares() => (SampleKind::Depth, SamplerKind::Comparison),
            Class::Multisampled => (SampleKind::UnfilterableFloat, SamplerKind::Filtering),
            _ => (SampleKind::Float, SamplerKind::Filtering),
        };
        let wanted = shader_runtime::TextureType::new(
            texture.dimension,
            sample,
            texture.class == Class::Multisampled,
        );
        match (resources[0].kind, texture.class, language) {
            (ResourceKind::StorageTexture(found), Class::Storage, _) => assert_eq!(
                (found.dimension, found.format, found.access),
                (texture.dimension, Some(StorageFormat::R32Float), Access::ReadWrite),
                "{}",
                batch.name
            ),
            (ResourceKind::CombinedSampler(found, kind), _, Language::Glsl) => {
                assert_eq!(found, wanted, "{}", batch.name);
                assert_eq!(kind == SamplerKind::Comparison, operation.compares(), "{}", batch.name);
            }
            (found, ..) => assert_eq!(found, ResourceKind::Texture(wanted), "{}", batch.name),
        }
        if language != Language::Glsl && texture.class == Class::Sampled {
            assert_eq!(resources[1].kind, ResourceKind::Sampler(sampler), "{}", batch.name);
        }
    }
}

#[test]
#[ignore = "needs glslang and DXC"]
fn spirv_and_dxil_take_every_cell() {
    let refusals = matrix().refusals.iter();
    let refused = refusals
        .filter(|((_, target), _)| matches!(target, Target::Spirv | Target::Dxil | Target::Hlsl));
    assert_none(refused.map(|(cell, reason)| format!("{cell:?}: {reason}")));
}

#[test]
#[ignore = "needs glslang, DXC and spirv-val"]
fn what_builds_is_valid() {
    let artifacts = matrix().rounds.iter().flat_map(|round| round.built.all_artifacts());
    // DXC made the `dxil` from the `hlsl`.
    let judged = artifacts.filter(|artifact| artifact.target != Target::Hlsl);
    assert_none(judged.filter_map(|artifact| validate(&artifact).err()));
}

#[test]
#[ignore = "needs glslang and DXC"]
fn older_wgpu_takes_the_wgsl() {
    let artifacts = matrix().rounds.iter().flat_map(|round| round.built.all_artifacts());
    let artifacts: Vec<_> = artifacts.collect();
    assert!(artifacts.iter().all(|it| it.usage.later_wgpu.is_none()));
    assert_none(conformance::versions::disagreements(&artifacts));
}

#[test]
#[ignore = "needs glslang and DXC"]
fn senseless_cells_are_errors_at_their_lines() {
    let cells: Vec<Cell> =
        Cell::all().filter(|cell| cell.can_be_written() && !cell.makes_sense()).collect();
    // DXC is slow to start, and the only one of the three that goes on after an error.
    let batches = build::rows(&cells)
        .flat_map(|row| row.chunks(if row[0].language == Language::Hlsl { row.len() } else { 1 }));
    let round = build::build(batches.map(|cells| (cells, vec![Target::Spirv])));
    assert_none(round.batches.iter().flat_map(|batch| {
        let lines: Vec<_> = round.errors_of(batch).filter_map(|error| error.line).collect();
        let missed = batch
            .cells
            .iter()
            .zip(batch.first_line..)
            .filter(move |(_, line)| !lines.contains(line));
        missed.map(|(cell, line)| format!("{cell:?}: no error at line {line}"))
    }));
}

#[test]
#[ignore = "needs glslang, DXC and a Vulkan device"]
fn cells_read_the_known_texels() {
    let (programs, vulkan) = (programs::load_or_compile(), vulkan::Vulkan::open());
    let mut faults = Vec::new();
    for case in &programs.cases {
        let outcome = vulkan.run(&programs, case);
        for (&operation, value) in case.operations.iter().zip(outcome.values) {
            let (found, wanted) = match operation {
                Operation::Store => (outcome.stored.unwrap(), STORED_VALUE),
                _ if operation.compares() => (value, 1.0),
                _ => (value, case.texture.read_by(operation)),
            };
            if found != wanted {
                faults.push(format!("{}, {operation:?}: {found}, not {wanted}", case.name));
            }
        }
    }
    let cells: usize = programs.cases.iter().map(|case| case.operations.len()).sum();
    println!("ran {cells} cells in {} shaders on {}", programs.cases.len(), vulkan.name);
    assert_none(faults);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn the_manual_holds_the_matrix() {
    let (path, page) = (repository("docs/texture-matrix.md"), manual::page(matrix()));
    if env::var_os("SHADER_UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "run this test with SHADER_UPDATE_DOCS=1");
}

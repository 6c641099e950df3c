//! The baselines: naga with nothing around it, in this process or as a program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use naga::back::{glsl, hlsl, msl, spv, wgsl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::{Result, measure};

/// Reads each source once, and writes its five targets, with bounds checks on as ours have.
pub fn in_process(sources: &[PathBuf], out: &Path) -> Result {
    fs::create_dir_all(out)?;
    let checked = BoundsCheckPolicy::Restrict;
    let policies = BoundsCheckPolicies {
        index: checked,
        buffer: checked,
        image_load: checked,
        ..Default::default()
    };
    for (number, source) in sources.iter().enumerate() {
        let write = |extension: &str, bytes: &[u8]| {
            fs::write(out.join(format!("{number}.{extension}")), bytes)
        };
        let module = naga::front::wgsl::parse_str(&fs::read_to_string(source)?)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;

        let options = spv::Options { bounds_check_policies: policies, ..Default::default() };
        let words = spv::write_vec(&module, &info, &options, None)?;
        write("spv", &words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())?;
        let options = msl::Options {
            lang_version: (2, 1),
            bounds_check_policies: policies,
            ..Default::default()
        };
        write(
            "metal",
            msl::write_string(&module, &info, &options, &Default::default())?.0.as_bytes(),
        )?;
        let mut text = String::new();
        let options =
            hlsl::Options { immediates_target: Some(Default::default()), ..Default::default() };
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
        write("hlsl", text.as_bytes())?;
        write("wgsl", wgsl::write_string(&module, &info, wgsl::WriterFlags::empty())?.as_bytes())?;
        for entry_point in &module.entry_points {
            let (shader_stage, entry_point) = (entry_point.stage, entry_point.name.clone());
            let (mut text, pipeline) = (
                String::new(),
                glsl::PipelineOptions { shader_stage, entry_point, multiview: None },
            );
            glsl::Writer::new(&mut text, &module, &info, &Default::default(), &pipeline, policies)?
                .write()?;
            write(&format!("{}.glsl", pipeline.entry_point), text.as_bytes())?;
        }
    }
    Ok(())
}

/// One `naga` process for each shader and target, as a script would. For GLSL it writes only the
/// first entry point, which flatters it.
pub fn program_loop(sources: &[PathBuf], out: &Path) -> Result {
    fs::create_dir_all(out)?;
    for (number, source) in sources.iter().enumerate() {
        let text = fs::read_to_string(source)?;
        let stages = [("@vertex", "vert"), ("@fragment", "frag"), ("@compute", "comp")];
        let (after, stage) = stages
            .iter()
            .find_map(|(mark, stage)| Some((text.split_once(mark)?.1, *stage)))
            .ok_or("no entry point")?;
        let name = after
            .split_once("fn ")
            .and_then(|(_, rest)| rest.split_once('('))
            .ok_or("no entry point")?
            .0;
        for extension in ["spv", "metal", "hlsl", "wgsl", stage] {
            let mut naga = Command::new("naga");
            naga.arg(source)
                .arg(out.join(format!("{number}.{extension}")))
                .args(["--metal-version", "2.1"]);
            measure::run(
                naga.args(
                    (extension == stage)
                        .then_some(["--entry-point", name.trim()])
                        .into_iter()
                        .flatten(),
                ),
            )?;
        }
    }
    Ok(())
}

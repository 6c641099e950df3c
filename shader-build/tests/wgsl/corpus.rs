//! Real shaders, with `wesl`'s own linker as the judge of ours.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use naga::compact::{KeepUnused, compact};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shader_build::Value;
use shader_build::driver::{Root, Shader};
use test_kit::{Target, corpus};
use wesl::syntax::PathOrigin;
use wesl::{CompileOptions, EscapeMangler, ModulePath, ResolveError, Resolver};

const OP_FUNCTION: u32 = 54;

/// Each package of the corpus is the `src` of its crate.
struct Packages<'a>(&'a Shader);

impl Resolver for Packages<'_> {
    fn resolve_source(&self, path: &ModulePath) -> Result<Cow<'_, str>, ResolveError> {
        let PathOrigin::Package(package) = &path.origin else { unreachable!() };
        let package = package.rsplit('/').next().unwrap();
        if package == "constants" {
            let defines = self.0.settings.defines.iter();
            return Ok(defines.map(|(name, value)| format!("const {name} = {value};")).collect());
        }
        let file =
            corpus::folder().join(package).join("src").join(PathBuf::from_iter(&path.components));
        let text = fs::read_to_string(file.with_extension("wesl"));
        text.map(Cow::from).map_err(|error| ResolveError::FileNotFound(file, error.to_string()))
    }
}

fn link_with_wesl(shader: &Shader) -> String {
    let path = &shader.files[0].path;
    let Root::Package(package) = &path.root else { panic!("{path:?} is in no package") };
    let components = path.relative.trim_end_matches(".wesl").split('/').map(str::to_owned);
    let root = ModulePath::new(PathOrigin::Package(package.clone()), components.collect());
    let mut options = CompileOptions { validate: false, ..CompileOptions::default() };
    for (name, value) in &shader.settings.defines {
        options.features.flags.insert(name.clone(), (*value == Value::Bool(true)).into());
    }
    wesl::compile(&root, &Packages(shader), &EscapeMangler, &options).unwrap().to_string()
}

/// The instructions of each entry point in SPIR-V, which holds no names.
fn instructions(text: &str) -> BTreeMap<String, Vec<u32>> {
    let mut module = naga::front::wgsl::parse_str(text).unwrap();
    compact(&mut module, KeepUnused::No);
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let (module, info) = naga::back::pipeline_constants::process_overrides(
        &module,
        &info,
        None,
        &Default::default(),
    )
    .unwrap();
    let options = naga::back::spv::Options {
        lang_version: (1, 5),
        flags: naga::back::spv::WriterFlags::empty(),
        ..Default::default()
    };
    let write = |entry: &naga::EntryPoint| {
        let pipeline = naga::back::spv::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
        };
        let words = naga::back::spv::write_vec(&module, &info, &options, Some(&pipeline)).unwrap();
        (entry.name.clone(), opcodes(&words))
    };
    module.entry_points.iter().map(write).collect()
}

/// Those of the functions. Sorted, since the two linkers order declarations differently, and that renumbers all ids.
fn opcodes(words: &[u32]) -> Vec<u32> {
    let starts = std::iter::successors(Some(5), |at| {
        Some(at + (words[*at] >> 16) as usize).filter(|at| *at < words.len())
    });
    let mut opcodes: Vec<_> =
        starts.map(|at| words[at]).skip_while(|word| word & 0xffff != OP_FUNCTION).collect();
    opcodes.sort_unstable();
    opcodes
}

#[test]
#[ignore = "needs the corpus"]
fn every_row_builds_and_links_as_wesl_does() {
    let rows = corpus::rows().into_iter().filter(|row| matches!(&*row.language, "wgsl" | "wesl"));
    let mut count = 0;
    for row in rows {
        let built = row.build(&[Target::Wgsl]).assert_ok();
        if row.language == "wesl" {
            let (ours, theirs) =
                (built.all_artifacts()[0].text(), link_with_wesl(&built.shaders[0]));
            assert!(instructions(&ours) == instructions(&theirs), "{}", row.name);
        }
        count += 1;
    }
    assert_eq!(count, 61);
}

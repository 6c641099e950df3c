//! Real shaders, with `wesl`'s own linker as the judge of ours.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use naga::compact::{KeepUnused, compact};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rspirv::dr::{Module, Operand};
use shader_build::Value;
use shader_build::model::{Root, Shader};
use test_kit::{Target, corpus};
use wesl::syntax::PathOrigin;
use wesl::{CompileOptions, EscapeMangler, ModulePath, ResolveError, Resolver};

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

/// A hash of each entry point in SPIR-V, which holds no names.
fn instructions(text: &str) -> BTreeMap<String, u64> {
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
        let module = rspirv::dr::load_words(words).unwrap();
        let main = module.entry_points[0].operands[1].unwrap_id_ref();
        (entry.name.clone(), meaning(&module, main, &mut HashMap::new()))
    };
    module.entry_points.iter().map(write).collect()
}

/// A hash of what `id` is, and of all that it refers to. The two linkers order declarations
/// differently, so only ids within one function are compared by their numbers.
fn meaning(module: &Module, id: u32, known: &mut HashMap<u32, u64>) -> u64 {
    if let Some(hash) = known.get(&id) {
        return *hash;
    }
    let function = module.functions.iter().find(|it| it.def_id() == Some(id));
    let definition: Vec<_> = match function {
        Some(function) => function.all_inst_iter().collect(),
        None => module.global_inst_iter().filter(|it| it.result_id == Some(id)).collect(),
    };
    let own: HashMap<_, _> = definition.iter().filter_map(|it| it.result_id).zip(0..).collect();
    let decorations = module.annotations.iter().filter(|it| it.operands[0] == Operand::IdRef(id));
    let mut hasher = DefaultHasher::new();
    for instruction in definition.into_iter().chain(decorations) {
        instruction.class.opname.hash(&mut hasher);
        let ty = instruction.result_type.map(Operand::IdRef);
        for operand in ty.iter().chain(&instruction.operands) {
            match operand.id_ref_any() {
                Some(id) => own
                    .get(&id)
                    .copied()
                    .unwrap_or_else(|| meaning(module, id, known))
                    .hash(&mut hasher),
                None => operand.to_string().hash(&mut hasher),
            }
        }
    }
    *known.entry(id).or_insert(hasher.finish())
}

#[test]
fn the_comparison_sees_a_wrong_constant_but_no_name_or_order() {
    let main = "@fragment fn main() -> @location(0) f32 { return a() - b(); }";
    let [a, b] = ["fn a() -> f32 { return 1.0; }", "fn b() -> f32 { return 2.0; }"];
    let first = instructions(&[a, b, main].concat());
    assert_eq!(first, instructions(&[main, b, a].concat().replace("b()", "c()")));
    assert_ne!(first, instructions(&[a, b, main].concat().replace("2.0", "3.0")));
    assert_ne!(first, instructions(&[a, b, main].concat().replace("a() - b()", "b() - a()")));
}

#[test]
#[ignore = "needs the corpus"]
fn every_row_builds_and_links_as_wesl_does() {
    let rows = corpus::rows().into_iter().filter(|row| matches!(&*row.language, "wgsl" | "wesl"));
    let mut count = 0;
    for row in rows {
        let built = row.build(&[Target::Wgsl]).assert_ok();
        if row.language == "wesl" {
            // It is built as plain WGSL, so that both texts are restated for naga alike.
            let theirs = crate::linked(crate::build(&link_with_wesl(&built.shaders[0])));
            let ours = built.all_artifacts()[0].text();
            assert!(instructions(&ours) == instructions(&theirs), "{}", row.name);
        }
        count += 1;
    }
    assert_eq!(count, 61);
}

//! What the tests of the passes share.

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::back::wgsl::{WriterFlags, write_string};
use test_kit::{Project, Target, build_file};

use super::{IR_PASSES, Origin, PASSES, lift_by};
use crate::model::source::{Place, Root, SourcePath};
use crate::spirv::reflect::Reflection;

const FRAGMENT: &str = "#version 460
    #extension GL_KHR_shader_subgroup_ballot : enable
    #extension GL_KHR_shader_subgroup_arithmetic : enable
    #extension GL_EXT_shader_explicit_arithmetic_types : enable
    #extension GL_EXT_shader_subgroup_extended_types_int16 : enable
    #extension GL_EXT_samplerless_texture_functions : enable
    layout(location = 0) in vec4 v; layout(location = 1) flat in ivec4 i;
    layout(location = 0) out vec4 o;";

const COMPUTE: &str = r#"OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid  %bool = OpTypeBool  %int = OpTypeInt 32 1  %fn = OpTypeFunction %void
    %yes = OpConstantTrue %bool  %zero = OpConstant %int 0
    %main = OpFunction %void None %fn  %start = OpLabel"#;

/// Compiles `source`, and lifts it first without `pass` and then with it. Each result is WGSL on one
/// line or an error, and must hold its part of `wanted`. The source goes after a start for its language.
#[track_caller]
pub fn check(pass: *const (), extension: &str, source: &str, wanted: [&str; 2]) {
    let results = results(pass, extension, source);
    let holds = |[a, b]: [&str; 2]| results[0].contains(a) && results[1].contains(b);
    assert!(holds(wanted), "{results:#?}");
    assert!(!holds([wanted[1], wanted[0]]), "nothing tells these apart: {results:#?}");
}

fn results(pass: *const (), extension: &str, source: &str) -> [String; 2] {
    let start = match extension {
        "frag" => FRAGMENT,
        "comp" => "#version 460",
        "spvasm" => COMPUTE,
        _ => "",
    };
    let file = format!("a.{extension}");
    let project = Project::new().file(&file, format!("{start}\n{source}"));
    let bytes = if extension == "spvasm" {
        let mut command = std::process::Command::new("spirv-as");
        test_kit::run(command.args([&file, "-o", "a.spv"]).current_dir(project.path(""))).unwrap();
        std::fs::read(project.path("a.spv")).unwrap()
    } else {
        build_file(project.path(&file), &[Target::Spirv]).assert_ok().all_artifacts()[0].bytes()
    };
    let module = crate::spirv::check::read(&bytes).unwrap();
    let mut reflection = Reflection::new(&SourcePath::new(Root::Dir, file));
    reflection.add(&module).unwrap();
    let interface = reflection.finish();
    [pass, std::ptr::null()].map(|skipped| {
        let (mut passes, mut ir_passes) = (PASSES.to_vec(), IR_PASSES.to_vec());
        passes.retain(|it| *it as *const () != skipped);
        ir_passes.retain(|it| *it as *const () != skipped);
        let text = catch_unwind(AssertUnwindSafe(|| {
            let lifted = lift_by((&passes, &ir_passes), &module, &interface, &());
            let ir = lifted.map_err(|problem| problem.message)?.ir;
            write_string(&ir.module, &ir.info, WriterFlags::empty()).map_err(|it| it.to_string())
        }));
        let (Ok(text) | Err(text)) = text.unwrap_or(Err("a panic".to_owned()));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}

impl Origin for () {
    fn line(&self, _: &str, _: u32) -> Option<Place> {
        None
    }

    fn says_precise(&self) -> bool {
        false
    }
}

//! How often an outside compiler is started.

use std::fs;
use std::process::Command;

use test_kit::{Project, Target, run};

use crate::tools::with_fake_compilers;

/// Calls `body` with a project that has no shaders, whose compilers are all `real`.
fn counting(real: &str, body: impl FnOnce(Project)) {
    let script = format!(
        "case $1 in -v | --version) ;; *) echo \"$*\" >> \"$PROJECT/runs\";; esac\nexec {real} \"$@\""
    );
    with_fake_compilers(&[], &script, |project| {
        fs::remove_file(project.path("shaders/a.frag")).unwrap();
        body(project);
    });
}

/// Since the last call.
fn runs(project: &Project) -> Vec<String> {
    let text = fs::read_to_string(project.path("runs")).unwrap_or_default();
    project.file("runs", "");
    text.lines().map(String::from).collect()
}

#[test]
#[ignore = "needs DXC"]
fn the_first_run_of_dxc_has_the_lowest_shader_model() {
    let head = "RWByteAddressBuffer data; Texture2D<float> depth; SamplerState plain;
        SamplerComparisonState shadow; RaytracingAccelerationStructure scene;
        uint trace() { RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0); return q.Proceed(); }";
    counting("dxc", |project| {
        project.settings("targets = ['dxil']");
        for (minor, attribute, value) in [
            (0, "", "at"),
            (4, "", "dot4add_u8packed(at, at, at)"),
            (5, "", "WaveMatch(at).x"),
            (5, "", "trace()"),
            (6, "", "(uint)pack_u8(uint4(at, 1, 2, 3))"),
            (6, "", "0); uint64_t old; data.InterlockedAdd64(8, 1, old"),
            (6, "", "uint(ddx(float(at)))"),
            (6, "", "uint(depth.Sample(plain, at))"),
            (6, "[WaveSize(32)]", "at"),
            (7, "", "uint(depth.SampleCmpLevel(shadow, at, 0.5, at))"),
        ] {
            let main = "[numthreads(4, 4, 1)] void main(uint at : SV_GroupIndex)";
            let source = format!("{head}\n{attribute} {main} {{ data.Store(0, {value}); }}");
            let built = project.file("shaders/a.comp.hlsl", source).build().assert_ok();
            let profile = built.artifact("a", Target::Dxil).usage.entry_points[0].profile.clone();
            assert_eq!(profile, Some(format!("cs_6_{minor}")), "{value}");
            assert_eq!(runs(&project).len(), 1, "{value}");
            let mut lower = Command::new("dxc");
            lower.current_dir(project.path("")).args(["shaders/a.comp.hlsl", "-Fo", "lower", "-T"]);
            assert!(
                minor == 0 || run(lower.arg(format!("cs_6_{}", minor - 1))).is_err(),
                "{value}"
            );
        }
        let source = format!(
            "{head}\n[numthreads(1, 1, 1)] void main(uint at : SV_GroupIndex) {{\ndata.Store(0, WaveMatch(at).x); }}"
        );
        project.file("shaders/a.comp.hlsl", source);
        let built = project.settings("targets = ['dxil']\nhardware.shader-model = '6.4'").build();
        assert_eq!(built.error().line, Some(5), "{}", built.rendered());
    });
}

#[test]
#[ignore = "needs glslang"]
fn the_first_run_of_glslang_has_the_lowest_version() {
    const SUBGROUPS: &str = "GL_KHR_shader_subgroup_arithmetic";
    counting("glslang", |project| {
        for (extension, more, version, lower) in [
            (SUBGROUPS, "", "spirv1.0", None),
            (
                SUBGROUPS,
                "float unused() { return subgroupAdd(1.0); }",
                "spirv1.3",
                Some("spirv1.2"),
            ),
            ("GL_EXT_ray_tracing", "", "spirv1.4", Some("spirv1.3")),
            ("GL_EXT_mesh_shader", "", "spirv1.4", Some("spirv1.3")),
        ] {
            let source =
                format!("#version 460\n#extension {extension} : enable\n{more}\nvoid main() {{}}");
            project.file("shaders/a.frag", source).build().assert_ok();
            let [only] = &runs(&project)[..] else { panic!("{extension}") };
            assert!(only.contains(version), "{only}");
            let mut glslang = Command::new("glslang");
            glslang.current_dir(project.path("")).args(["-V", "shaders/a.frag", "--target-env"]);
            assert!(lower.is_none_or(|it| run(glslang.arg(it)).is_err()), "{extension}");
        }
    });
}

#[test]
#[ignore = "needs glslang"]
fn stated_hardware_costs_a_second_run_only_to_place_an_error() {
    counting("glslang", |project| {
        let source =
            "#version 450\nlayout(location = 0) out float x;\nlayout(location = 0) in float y;
            void main() {\nx = float(TYPE(y) * TYPE(y));\n}";
        project.file("shaders/a.frag", source);
        let build = |ty| {
            project.settings(&format!("hardware.features = []\ndefines.TYPE = '{ty}'")).build()
        };
        build("float").assert_ok();
        assert_eq!(runs(&project).len(), 1);
        assert_eq!(build("double").error().line, Some(5));
    });
}

/// Its 12 variants are 3 programs.
const VALUE: &str = "
#define JOIN(a, b) a ## b
#define IS_SOFT (SHADOWS && QUALITY > 1)
float JOIN(val, ue)() {
#if IS_SOFT
    return 0.25;
#elif SHADOWS
    return 0.5;
#else
    return 1.0;
#endif
}
";
const VARIANTS: &str = "variants = { SHADOWS = [0, 1], QUALITY = [0, 1, 2], UNUSED = [0, 1] }";

/// Each variant's artifact is what `reference` writes to the file `expected` for its defines.
fn shares_runs(project: &Project, target: Target, reference: &[&str]) {
    let built =
        project.settings(&format!("targets = ['{target}']\n{VARIANTS}")).build().assert_ok();
    assert_eq!(runs(project).len(), 3);
    let shader = built.shader("a");
    assert_eq!(shader.variants.len(), 12);
    for variant in shader.variants.iter().filter(|it| it.values["UNUSED"].to_string() == "1") {
        let mut command = Command::new(reference[0]);
        command.current_dir(project.path("")).args(&reference[1..]);
        run(command.args(variant.values.iter().map(|(name, it)| format!("-D{name}={it}"))))
            .unwrap();
        let ours = project.path("out").join(&shader.artifacts[variant.artifacts[0]].path);
        assert!(fs::read(ours).unwrap() == fs::read(project.path("expected")).unwrap());
    }
}

#[test]
#[ignore = "needs DXC"]
fn variants_of_hlsl_that_come_to_one_program_share_a_run() {
    counting("dxc", |project| {
        let source = format!("{VALUE}float main() : SV_Target {{ return value(); }}");
        project.file("shaders/a.frag.hlsl", source);
        let dxc = ["dxc", "-T", "ps_6_0", "shaders/a.frag.hlsl", "-Fo", "expected"];
        shares_runs(&project, Target::Dxil, &dxc);
    });
}

#[test]
#[ignore = "needs glslang"]
fn variants_of_glsl_that_come_to_one_program_share_a_run() {
    counting("glslang", |project| {
        let main = "layout(location = 0) out float x;\nvoid main() { x = value(); }";
        project.file("shaders/a.frag", format!("#version 450{VALUE}{main}"));
        shares_runs(
            &project,
            Target::Spirv,
            &["glslang", "-V", "shaders/a.frag", "-o", "expected"],
        );
        // A refusal is shared too, though no cache keeps it.
        project.file("shaders/a.frag", format!("#version 450{VALUE}{main}\nwrong"));
        assert!(!project.build().errors().is_empty());
        assert_eq!(runs(&project).len(), 3);
    });
}

#[test]
#[ignore = "needs slangc"]
fn variants_of_slang_that_come_to_one_program_share_a_run() {
    counting("slangc", |project| {
        let main = "[shader(\"fragment\")] float main() : SV_Target { return value(); }";
        project.file("shaders/a.slang", format!("{VALUE}{main}"));
        let slangc = ["slangc", "shaders/a.slang", "-target", "spirv", "-O0", "-o", "expected"];
        shares_runs(&project, Target::Spirv, &slangc);
    });
}

#[test]
#[ignore = "needs slangc"]
fn slang_needs_no_second_run_for_unused_textures_and_samplers() {
    const PLAIN: &str = "Texture2D<float> heights; Texture2DArray<uint2> layers; Texture3D volume;
        [[vk::binding(7, 2)]] TextureCube<int4> sky; SamplerState smooth; SamplerComparisonState nearer;";
    counting("slangc", |project| {
        for (unused, expected) in [
            (PLAIN, 1),
            ("Texture2D many[4];", 2),
            ("RWTexture2D<float> written;", 2),
            ("DepthTexture2D depths;", 2),
            ("Texture2DMS<float4> samples;", 2),
            ("Sampler2D combined;", 2),
            ("namespace inner { Texture2D hidden; }", 2),
        ] {
            let main = "[shader(\"fragment\")] float4 main() : SV_Target { return used.Load(0); }";
            project.file("shaders/a.slang", format!("Texture2D used;\n{unused}\n{main}"));
            let interface = |targets: &str| {
                let built = project.settings(&format!("targets = {targets}")).build().assert_ok();
                built.shader("a").interface.clone()
            };
            let alone = interface("['spirv']");
            assert_eq!(runs(&project).len(), expected, "{unused}");
            assert_eq!(alone.resources.len(), 1 + unused.matches(';').count());
            // For a translation, slangc itself is made to keep them.
            assert_eq!(alone, interface("['msl']"), "{unused}");
            assert!(runs(&project).iter().all(|it| it.contains("-preserve-params")));
        }
    });
}

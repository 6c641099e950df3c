use shader_build::{Config, Target, Value};
use test_kit::Project;

use crate::fragment;

fn project(table: &str) -> Project {
    let project = Project::new().settings(&format!("{table}\n[features]\nshadows = []\nfog = []"));
    project
        .file("shaders/sky.wgsl", fragment(1))
        .file("shaders/post/bloom.wgsl", fragment("constants::N"))
}

#[track_caller]
fn value_of_n(table: &str, features: &[&str], config: &Config) -> String {
    let built = project(table).features(features).build_with(config).assert_ok();
    built.shader("post/bloom").settings.defines["N"].to_string()
}

#[test]
fn the_narrowest_table_wins() {
    let layers = [
        "defines.N = 0",
        "platform.linux.defines.N = 1",
        "features.shadows.defines.N = 2",
        "shader.\"post/*\".defines.N = 3",
        "shader.\"post/bloom\".defines.N = 4",
        "shader.\"post/bloom\".platform.linux.defines.N = 5",
    ];
    let idle =
        "platform.macos.defines.N = 9\nfeatures.fog.defines.N = 9\nshader.\"*\".defines.N = 9";
    for count in 1..=layers.len() {
        let table = format!("{idle}\n{}", layers[..count].join("\n"));
        assert_eq!(value_of_n(&table, &["shadows"], &Config::new()), (count - 1).to_string());
    }
}

#[test]
fn the_builder_is_laid_over_the_table_and_flags_beat_all() {
    let exact = "shader.\"post/bloom\".defines.N = 1";
    assert_eq!(value_of_n("defines.N = 1", &[], Config::new().define("N", 2)), "2");
    assert_eq!(value_of_n(exact, &[], Config::new().define("N", 2)), "1");
    assert_eq!(
        value_of_n(exact, &[], Config::new().shader("post/bloom", |it| it.define("N", 3))),
        "3"
    );
    assert_eq!(value_of_n(exact, &[], Config::flags().define("N", 4)), "4");
}

#[test]
fn globs_that_disagree_are_an_error_until_an_exact_name_settles_it() {
    let globs = "shader.\"post/*\".defines.N = 1\nshader.\"**/bloom\".defines.N = 2";
    let built = project(globs).build();
    let message = &built.error().message;
    assert!(
        message.contains("\"post/*\"")
            && message.contains("\"**/bloom\"")
            && message.contains("define N"),
        "{message}"
    );
    assert_eq!(
        value_of_n(&format!("{globs}\nshader.\"post/bloom\".defines.N = 3"), &[], &Config::new()),
        "3"
    );
}

#[test]
fn the_targets_of_two_features_add_up() {
    let table =
        "defines.N = 1\nfeatures.shadows.targets = [\"msl\"]\nfeatures.fog.targets = [\"spirv\"]";
    let built = project(table).features(&["shadows", "fog"]).build().assert_ok();
    assert_eq!(built.shader("sky").settings.targets, [Target::Spirv, Target::Msl]);
}

#[test]
fn a_wrong_setting_is_shown_in_the_manifest_with_the_nearest_word() {
    for (table, expected) in [
        ("tragets = []", "did you mean `targets`?"),
        ("targets = [\"sprv\"]", "did you mean `spirv`?"),
        ("targets = \"spirv\"", "expected a list for `targets`, found string"),
        ("targets = []", "`targets` is empty"),
        ("platform.mac.targets = [\"msl\"]", "did you mean `macos`?"),
        ("platform.macos.flip_y = true", "did you mean `flip-y`?"),
        ("features.shadow.defines.A = 1", "did you mean `shadows`?"),
        ("shader.sky.dir = \"x\"", "cannot be set for one shader"),
        ("defines.\"A B\" = 1", "cannot be the name of a define"),
        ("defines.A = \"1\\n#include <x>\"", "must be one line"),
        ("defines.A = nan", "no shader can say"),
        ("variants.A = [1, 1]", "has 1 twice"),
        ("hardware.metal = \"new\"", "is not a version"),
        ("derives = [\"Clone)] struct X; #[derive(Copy\"]", "is not the path of a derive"),
        ("exclude = [\"[\"]", "is not a glob"),
    ] {
        let built = project(table).build();
        let error = built.error();
        assert!(error.to_string().contains(expected), "{table}: {error}");
        assert_eq!(
            (error.file.as_ref().unwrap().file_name().unwrap().to_str(), error.line),
            (Some("Cargo.toml"), Some(7))
        );
    }
}

#[test]
fn a_table_for_no_shader_is_a_warning() {
    let built = project("defines.N = 1\nshader.\"post/blom\".flip-y = true").build().assert_ok();
    assert!(built.rendered().contains("did you mean `post/bloom`?"), "{}", built.rendered());
}

#[test]
fn variants_that_come_out_the_same_are_compiled_and_written_once() {
    let table = r#"
        [package.metadata.shaders.shader."post/bloom"]
        variants = { N = [5, 9, 13], UNUSED = [false, true] }
        skip-variants = [{ N = 13, UNUSED = true }]"#;
    let built = project(table).build().assert_ok();
    let bloom = built.shader("post/bloom");
    let variants: Vec<_> =
        bloom.variants.iter().map(|it| (it.values["N"].clone(), it.artifacts[0])).collect();
    assert_eq!(
        variants,
        [(5, 0), (5, 0), (9, 1), (9, 1), (13, 2)].map(|(n, index)| (Value::from(n), index))
    );
    assert_eq!((bloom.artifacts.len(), built.compiled, built.cached), (3, 4, 2));
}

#[test]
fn too_many_variants_are_refused_before_any_work() {
    for axes in [13, 40, 100] {
        let table: String =
            (0..axes).map(|axis| format!("variants.A{axis} = [false, true]\n")).collect();
        let project = project(&table);
        assert!(project.build().error().message.contains("the limit is 4096"));
        assert!(!project.path("out/wgsl").exists());
    }
}

#[test]
fn an_error_names_the_variant_that_has_it() {
    let built = project("shader.\"post/bloom\".variants.N = [\"1.0\", \"nothing\"]").build();
    assert!(built.error().to_string().contains("in the variant N=nothing"), "{}", built.rendered());
}

#[test]
fn mutated_settings_never_panic() {
    let table = r#"dir = "shaders"
        targets = ["spirv", "wgsl"]
        packages = { engine = "vendor/engine" }
        defines = { N = 8, X = 1.5e3, T = "4u" }
        exclude = ["wip/**"]
        hardware = { shader-model = "6.2", features = ["WaveOps"] }
        platform.linux.features.shadows.defines = { SHADOWS = true }
        shader."post/*" = { variants = { A = [false, true] }, skip-variants = [{ A = true }], notes.a.b = ["instance"] }"#;
    let (mut random, project) = (fastrand::Rng::with_seed(3), project(""));
    let mut accepted = 0;
    for _ in 0..400 {
        let mut letters: Vec<_> = table.chars().collect();
        let at = random.usize(..letters.len());
        match random.u8(..3) {
            0 => drop(letters.remove(at)),
            1 => {
                letters[at] = random.choice("\"[]{}.,=*-0é\n".chars().collect::<Vec<_>>()).unwrap()
            }
            _ => letters.insert(at, letters[random.usize(..letters.len())]),
        }
        let built = project
            .settings(&format!("{}\n[features]\nshadows = []", String::from_iter(letters)))
            .build();
        assert!(!built.rendered().contains("panicked"), "{}", built.rendered());
        accepted += usize::from(built.errors().is_empty());
    }
    assert!((1..400).contains(&accepted));
}

#[test]
fn each_variant_has_its_own_interface_and_equal_ones_are_stored_once() {
    let source = format!("@if(FOG) @group(0) @binding(0) var<uniform> fog: f32;\n{}", fragment(1));
    let project = Project::new().settings("variants = { FOG = [false, true], N = [1, 2] }");
    let built = project.file("shaders/sky.wgsl", source).build().assert_ok();
    let sky = built.shader("sky");
    let counts = sky.variants.iter().map(|it| sky.interface_at(it.interface).resources.len());
    assert_eq!(Vec::from_iter(counts), [0, 0, 1, 1]);
    assert_eq!((sky.interface.resources.len(), sky.interfaces.len()), (1, 1));
}

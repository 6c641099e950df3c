use std::collections::BTreeMap;

use test_kit::{Target, corpus, validate};

#[test]
#[ignore = "needs the corpus, glslang and DXC"]
fn nineteen_in_twenty_translations_build_and_all_are_valid() {
    let mut counts = BTreeMap::<_, (u32, u32)>::new();
    for row in
        corpus::rows().into_iter().filter(|row| matches!(&*row.language, "glsl" | "hlsl" | "spv"))
    {
        let targets = [Target::Dxil, Target::Msl, Target::GlslEs, Target::Wgsl];
        let built = row.build(&targets);
        for artifact in built.all_artifacts() {
            validate(&artifact).unwrap_or_else(|error| panic!("{}: {error}", row.name));
        }
        for target in targets {
            let (passed, all) = counts.entry((row.language.clone(), target)).or_default();
            *passed +=
                u32::from(built.errors().iter().all(|it| it.target.is_some_and(|it| it != target)));
            *all += 1;
        }
        built.errors().iter().for_each(|error| println!("{}: {}", row.name, error.message));
    }
    println!("{counts:?}");
    let (passed, all) =
        counts.values().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    assert!(all > 0 && passed * 20 >= all * 19, "{passed} of {all}");
}

//! Stops requiring the extensions that a shader does not need. naga asks for some that are part of
//! GLSL ES 3.2, and for every subgroup extension if any is used.

const PART_OF_320: &[&str] = &[
    "GL_EXT_texture_cube_map_array",
    "GL_OES_sample_variables",
    "GL_OES_shader_image_atomic",
    "GL_OES_texture_storage_multisample_2d_array",
];

/// What follows `GL_KHR_shader_subgroup_`, and what follows `subgroup` in its functions.
const SUBGROUP_FUNCTIONS: &[(&str, &[&str])] = &[
    ("vote", &["All(", "Any("]),
    (
        "arithmetic",
        &["Add(", "Mul(", "Min(", "Max(", "And(", "Or(", "Xor(", "Inclusive", "Exclusive"],
    ),
    ("ballot", &["Ballot", "Broadcast"]),
    ("shuffle", &["Shuffle(", "ShuffleXor("]),
    ("shuffle_relative", &["ShuffleUp(", "ShuffleDown("]),
    ("quad", &["Quad"]),
];

pub fn trim_extensions(text: &mut String) {
    let is_needless = |name: &&str| match name.strip_prefix("GL_KHR_shader_subgroup_") {
        Some(part) => SUBGROUP_FUNCTIONS.iter().any(|(known, functions)| {
            *known == part && !functions.iter().any(|it| text.contains(&format!("subgroup{it}")))
        }),
        None => text.starts_with("#version 320") && PART_OF_320.contains(name),
    };
    let needless = extensions(text).filter(is_needless);
    let lines: Vec<_> = needless.map(|name| format!("#extension {name} : require\n")).collect();
    for line in lines {
        *text = text.replacen(&line, "", 1);
    }
}

/// The extensions that the text requires.
pub fn extensions(text: &str) -> impl Iterator<Item = &str> {
    text.lines().skip(1).map_while(|line| line.strip_prefix("#extension ")?.split(' ').next())
}

#[test]
fn what_is_used_and_not_in_the_version_stays() {
    let all = ["GL_OES_sample_variables", "GL_KHR_shader_subgroup_basic"]
        .into_iter()
        .chain(["GL_KHR_shader_subgroup_vote", "GL_KHR_shader_subgroup_quad"]);
    let lines: String = all.map(|name| format!("#extension {name} : require\n")).collect();
    let mut text = format!("#version 320 es\n{lines}bool b = subgroupAny(a);");
    trim_extensions(&mut text);
    let left: Vec<_> = extensions(&text).collect();
    assert_eq!(left, ["GL_KHR_shader_subgroup_basic", "GL_KHR_shader_subgroup_vote"]);
}

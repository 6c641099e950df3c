//! Removes the gradients that naga gives to a comparing gather from an array or cube texture.

pub fn mend_gathers(text: &mut String) {
    if !text.contains("textureGather") {
        return;
    }
    let mend = |line: &str| match line.contains(" = textureGather") {
        true => line
            .replace(", vec2(0.0), vec2(0.0), ivec2(", ", ivec2(")
            .replace(", vec2(0.0), vec2(0.0));", ");")
            .replace(", vec3(0.0), vec3(0.0));", ");"),
        false => line.to_owned(),
    };
    *text = text.split_inclusive('\n').map(mend).collect();
}

#[test]
fn only_a_gather_loses_them() {
    let sample = "float b = textureGrad(t, p, vec2(0.0), vec2(0.0));\n";
    let mut text = format!("vec4 a = textureGather(t, p, z, vec2(0.0), vec2(0.0));\n{sample}");
    mend_gathers(&mut text);
    assert_eq!(text, format!("vec4 a = textureGather(t, p, z);\n{sample}"));
}

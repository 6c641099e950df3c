//! Converts to and from GLSL's sample variables, which are signed, and arrays for the masks.

pub fn mend_sample_variables(text: &mut String) {
    if !text.contains("gl_Sample") {
        return;
    }
    let lines = text.lines().map(|line| match line.split_once("gl_SampleMask = ") {
        Some((indent, value)) => {
            format!("{indent}gl_SampleMask[0] = int({});\n", value.trim_end_matches(';'))
        }
        None => format!("{line}\n"),
    });
    *text = lines
        .collect::<String>()
        .replace("gl_SampleMaskIn", "uint(gl_SampleMaskIn[0])")
        .replace("gl_SampleID", "uint(gl_SampleID)");
}

#[test]
fn masks_and_the_index_are_converted() {
    let mut text =
        "In a = In(gl_SampleMaskIn, gl_SampleID);\n  gl_SampleMask = a.mask;\n".to_owned();
    mend_sample_variables(&mut text);
    let expected = "In a = In(uint(gl_SampleMaskIn[0]), uint(gl_SampleID));\n  gl_SampleMask[0] = int(a.mask);\n";
    assert_eq!(text, expected);
}

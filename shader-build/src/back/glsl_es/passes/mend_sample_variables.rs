//! Converts to and from GLSL's sample variables, which are signed, and arrays for the masks.

pub fn mend_sample_variables(text: &mut String) {
    if !text.contains("gl_Sample") {
        return;
    }
    let lines = text.lines().map(|line| {
        let statement = line.trim_start();
        let indent = &line[..line.len() - statement.len()];
        match statement.strip_prefix("gl_SampleMask = ") {
            Some(value) => {
                format!("{indent}gl_SampleMask[0] = int({});\n", value.trim_end_matches(';'))
            }
            None => format!("{line}\n"),
        }
    });
    *text = lines.collect();
    // An input is read only as an initializer or an argument. A longer name may end in its own.
    for before in [' ', '('] {
        for (name, element) in [("gl_SampleMaskIn", "[0]"), ("gl_SampleID", "")] {
            for after in [',', ')', ';'] {
                let converted = format!("{before}uint( {name}{element} ){after}");
                *text = text.replace(&format!("{before}{name}{after}"), &converted);
            }
        }
    }
}

#[test]
fn masks_and_the_index_are_converted() {
    let mut text =
        "In(gl_SampleMaskIn, gl_SampleID, my_gl_SampleID);\n  gl_SampleMask = a.mask;\n".to_owned();
    mend_sample_variables(&mut text);
    let expected = "In(uint( gl_SampleMaskIn[0] ), uint( gl_SampleID ), my_gl_SampleID);\n  gl_SampleMask[0] = int(a.mask);\n";
    assert_eq!(text, expected);
}

//! Removes the struct with no members that naga declares for an entry point whose inputs are all
//! built in.

pub fn remove_empty_inputs(text: &mut String) {
    const TAIL: &str = " {\n};\n";
    let ends: Vec<_> = text.match_indices(TAIL).map(|(at, _)| at).collect();
    for end in ends.into_iter().rev() {
        let start = text[..end].rfind('\n').map_or(0, |at| at + 1);
        // A mesh shader's output types are named in its signature, members or none.
        if text[start..end]
            .strip_prefix("struct ")
            .is_some_and(|name| name.rfind("Input") > name.rfind("Output"))
        {
            text.replace_range(start..end + TAIL.len(), "");
        }
    }
}

#[test]
fn only_an_empty_input_goes() {
    let kept = "struct vInput {\n    float x;\n};\nstruct mPrimitiveOutput {\n};\n";
    let mut text = format!("struct kInput {{\n}};\n{kept}");
    remove_empty_inputs(&mut text);
    assert_eq!(text, kept);
}

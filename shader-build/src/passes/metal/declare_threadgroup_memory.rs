//! Declares workgroup variables in the kernel. As the parameters that naga makes of them, each
//! would need its length set by the engine, at an index that nothing states.

pub fn declare_threadgroup_memory(text: &mut String) {
    if !text.contains(" threadgroup ") {
        return;
    }
    super::edit_signatures(text, |signature| {
        let variables = signature.parameters.extract_if(.., |it| it.starts_with("threadgroup "));
        let declarations =
            variables.map(|it| it.replacen(" const&", "&", 1).replacen('&', "", 1) + ";");
        signature.prologue.extend(declarations);
    });
}

#[test]
fn a_kernel_declares_it_and_a_helper_still_takes_it() {
    let helper = "void f(\n    threadgroup Tile& tile\n) {\n}\n";
    let mut text =
        format!("{helper}kernel void k(\n  threadgroup Tile& tile\n, uint i [[a]]\n) {{\n}}\n");
    declare_threadgroup_memory(&mut text);
    assert_eq!(
        text,
        format!("{helper}kernel void k(\n  uint i [[a]]\n) {{\n    threadgroup Tile tile;\n}}\n")
    );
}

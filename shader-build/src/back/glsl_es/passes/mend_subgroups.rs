//! Asks for the subgroup extension where only its variables or its barrier are used, and keeps that
//! barrier from waiting for the whole workgroup.

const EXTENSION: &str = "#extension GL_KHR_shader_subgroup_basic : require\n";

pub fn mend_subgroups(text: &mut String) {
    if !["gl_Subgroup", "gl_NumSubgroups", "subgroupMemoryBarrier();"]
        .iter()
        .any(|it| text.contains(it))
    {
        return;
    }
    let mut mended = String::new();
    let mut previous = "";
    for line in text.lines() {
        match (previous.trim(), line.trim()) {
            ("subgroupMemoryBarrier();", "barrier();") => {
                mended += &line.replace("barrier", "subgroupBarrier")
            }
            _ => mended += line,
        }
        mended.push('\n');
        if line.starts_with("#version") && !text.contains(EXTENSION) {
            mended += EXTENSION;
        }
        previous = line;
    }
    *text = mended;
}

#[test]
fn a_barrier_alone_gets_the_extension() {
    let mut text =
        "#version 310 es\n  subgroupMemoryBarrier();\n  barrier();\n  barrier();\n".to_owned();
    mend_subgroups(&mut text);
    assert_eq!(
        text,
        format!(
            "#version 310 es\n{EXTENSION}  subgroupMemoryBarrier();\n  subgroupBarrier();\n  barrier();\n"
        )
    );
}

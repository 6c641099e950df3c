//! Puts the comma that C++ wants between the two attributes of a dual-source output.

pub fn separate_attributes(text: &mut String) {
    const WRITTEN: &str = "[[color(0) index(";
    if text.contains(WRITTEN) {
        *text = text.replace(WRITTEN, "[[color(0), index(");
    }
}

#[test]
fn a_comma_is_added() {
    let mut text = "float4 b [[color(0) index(1)]];".to_owned();
    separate_attributes(&mut text);
    assert_eq!(text, "float4 b [[color(0), index(1)]];");
}

//! Brings barycentric coordinates into scope where they are a member of a struct. naga puts them
//! in the stage's input, and then reads them as if they were a parameter.

pub fn name_barycentrics(text: &mut String) {
    let found: Vec<_> = text.match_indices(" [[barycentric_coord").map(|(at, _)| at).collect();
    for at in found.into_iter().rev() {
        let word_before = |at: usize| text[..at].rsplit(' ').next();
        let after = |pattern| text[at..].find(pattern).map(|length| at + length);
        let (Some(input), Some(body), Some(end)) =
            (after(" [[stage_in]]"), after("\n) {\n"), after("\n}\n"))
        else {
            continue;
        };
        let (Some(name), Some(input)) = (word_before(at), word_before(input)) else { continue };
        let declaration = format!("    const auto {name} = {input}.{name};\n");
        if !text[at..end].contains(&declaration) {
            text.insert_str(body + "\n) {\n".len(), &declaration);
        }
    }
}

#[test]
fn it_is_declared_once() {
    let head = "struct I {\n    float3 w [[barycentric_coord]];\n};\nfragment void f(\n  I v [[stage_in]]\n) {\n";
    let mut text = format!("{head}    use(w);\n}}\n");
    for _ in 0..2 {
        name_barycentrics(&mut text);
        assert_eq!(text, format!("{head}    const auto w = v.w;\n    use(w);\n}}\n"));
    }
}

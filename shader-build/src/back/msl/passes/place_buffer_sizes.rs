//! Puts each buffer's size at a stated word of the buffer of sizes. naga lists them in the order
//! of one module's variables, which differs between stages and variants.

use std::collections::BTreeMap;
use std::fmt::Write;

const HEAD: &str = "struct _mslBufferSizes {\n";

/// `word` is given the index of a global variable. A size with no word is of an unused buffer.
pub fn place_buffer_sizes(text: &mut String, word: impl Fn(usize) -> Option<u32>) {
    let Some(start) = text.find(HEAD).map(|at| at + HEAD.len()) else { return };
    let Some(end) = text[start..].find("};").map(|length| start + length) else { return };
    let mut members = BTreeMap::<u32, Vec<(&str, u32)>>::new();
    for member in text[start..end].lines().map(str::trim) {
        // `uint size3;` or `uint size3[8];`
        let mut numbers =
            member.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        let at = numbers.next().and_then(|global: u32| word(global as usize));
        members.entry(at.unwrap_or(0)).or_default().push((member, numbers.next().unwrap_or(1)));
    }
    let (mut body, mut next) = (String::new(), 0);
    for (at, aliases) in members {
        if at > next {
            _ = writeln!(body, "    uint unused{next}[{}];", at - next);
        }
        next = at + aliases.iter().map(|(_, words)| *words).max().unwrap_or(1);
        _ = match aliases.into_iter().map(|(member, _)| member).collect::<Vec<_>>()[..] {
            [only] => writeln!(body, "    {only}"),
            ref several => writeln!(body, "    union {{ {} }};", several.join(" ")),
        };
    }
    text.replace_range(start..end, &body);
}

#[test]
fn sizes_move_to_their_words() {
    let mut text = format!("{HEAD}    uint size0;\n    uint size1[2];\n    uint size2;\n}};\n");
    place_buffer_sizes(&mut text, |global| Some([5, 1, 5][global]));
    let body =
        "uint unused0[1]; uint size1[2]; uint unused3[2]; union { uint size0; uint size2; }; };";
    assert_eq!(text[HEAD.len()..].split_whitespace().collect::<Vec<_>>().join(" "), body);
}

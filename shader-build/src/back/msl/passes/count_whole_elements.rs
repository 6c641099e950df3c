//! Makes the length of a runtime-sized array of three-component vectors count only whole strides.
//! naga's writer also counts a last element that lacks its padding, which Metal may read or write.

const SIZE: &str = "(_buffer_sizes.size";

/// The end of the writer's `(size - offset - element) / stride`, for each width of component.
const ENDS: [(&str, &str); 3] =
    [(" - 6) / 8", " - 8) / 8"), (" - 12) / 16", " - 16) / 16"), (" - 24) / 32", " - 32) / 32")];

pub fn count_whole_elements(text: &mut String) {
    let starts: Vec<_> = text.match_indices(SIZE).map(|(at, _)| at).collect();
    for start in starts {
        let mut depth = 0;
        let length = text[start..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        let Some(at) = length.and_then(|it| text[start..start + it].rfind(" - ")) else { continue };
        let at = start + at;
        if let Some((written, whole)) = ENDS.iter().find(|(it, _)| text[at..].starts_with(it)) {
            text.replace_range(at..at + written.len(), whole);
        }
    }
}

#[test]
fn only_an_element_with_padding_changes() {
    let lengths = |size| {
        format!(
            "(_buffer_sizes.size0[unsigned(i)] - 12 - {size}) / 16 + (_buffer_sizes.size1 - 6 - 8) / 8"
        )
    };
    let mut text = lengths(12);
    count_whole_elements(&mut text);
    assert_eq!(text, lengths(16));
}

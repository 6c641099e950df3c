//! Mends the count of a texture's layers. naga asks an image for the size of a level, and forgets
//! that it has made a 1D array a 2D one.

/// `symbol` names an arrayed texture or image.
pub fn mend_layer_queries(text: &mut String, symbol: &str) {
    for (function, level) in [("imageSize", ""), ("textureSize", ", 0")] {
        for component in ["y", "z"] {
            let written = format!("uint({function}({symbol}, 0).{component})");
            if text.contains(&written) {
                *text = text.replace(&written, &format!("uint({function}({symbol}{level}).z)"));
            }
        }
    }
}

#[test]
fn layers_are_always_the_third_component() {
    let mut text =
        "uint(imageSize(t, 0).z) uint(textureSize(t, 0).y) uvec2(textureSize(t, 0).xy)".to_owned();
    mend_layer_queries(&mut text, "t");
    assert_eq!(text, "uint(imageSize(t).z) uint(textureSize(t, 0).z) uvec2(textureSize(t, 0).xy)");
}

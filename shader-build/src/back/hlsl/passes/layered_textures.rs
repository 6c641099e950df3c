//! Mends the two texture types that WGSL lacks: 1D arrays and multisampled arrays.

use naga::{ImageDimension, TypeInner};

use super::Listing;
use super::text::{Edits, end_of, line_at, operand_end, word_at, word_starts};

pub fn layered_textures(listing: &mut Listing) {
    let is_layered = |ty: &TypeInner| match *ty {
        TypeInner::Image { dim, arrayed, class } => {
            arrayed && (dim == ImageDimension::D1 || class.is_multisampled())
        }
        _ => false,
    };
    if listing.count_types(is_layered) == 0 {
        return;
    }
    listing.text = listing.text.replace("Texture2DArrayMS<", "Texture2DMSArray<");
    let mut edits = Edits::new();
    mend_queries(&listing.text, &mut edits);
    mend_stores(&listing.text, &mut edits);
    listing.apply(edits);
}

/// naga asks a 1D array for its layers as if it were 2D, and for its levels as if it had no layers.
fn mend_queries(text: &str, edits: &mut Edits) {
    for at in text.match_indices("\nuint Naga").map(|(at, _)| at + "\nuint ".len()) {
        let (arguments, answer) = match word_at(text, at) {
            "NagaRWNumLayers1DArray" => ("ret.x, ret.y", 'y'),
            "NagaNumLayers1DArray" | "NagaDepthNumLayers1DArray" => ("0, ret.x, ret.y, ret.z", 'y'),
            "NagaNumLevels1DArray" | "NagaDepthNumLevels1DArray" => ("0, ret.x, ret.y, ret.z", 'z'),
            _ => continue,
        };
        let tail = end_of(text, at, "GetDimensions(")..end_of(text, at, "\n}\n");
        edits.push((tail, format!("{arguments});\n    return ret.{answer};\n}}\n")));
    }
}

/// naga writes every store to a layer as `image[int3(coordinate, layer)] = texel`.
fn mend_stores(text: &str, edits: &mut Edits) {
    let images =
        word_starts(text, "RWTexture1DArray<").map(|at| word_at(text, end_of(text, at, "> ")));
    let images: Vec<_> = images.collect();
    for (at, _) in text.match_indices("[int3(") {
        let line = text[line_at(text, at)].trim_start();
        let is_store = text[operand_end(text, at + 1, b"")..].starts_with("] = ");
        if is_store && images.contains(&word_at(line, 0)) {
            edits.push((at + 4..at + 5, "2".to_owned()));
        }
    }
}

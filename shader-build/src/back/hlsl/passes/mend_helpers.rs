//! Mends the helper functions that naga writes ahead of the shader's own.

use std::collections::HashSet;

use naga::{ImageClass, TypeInner};

use super::Listing;
use super::text::{Edits, end_of, line_at};

pub fn mend_helpers(listing: &mut Listing) {
    let mut edits = Edits::new();
    let is_storage =
        |ty: &TypeInner| matches!(ty, TypeInner::Image { class: ImageClass::Storage { .. }, .. });
    if listing.count_types(is_storage) > 1 {
        drop_repeated_queries(&listing.text, &mut edits);
    }
    if listing.count_types(|ty| ty.scalar_width() == Some(8)) > 0 {
        mend_wide_masks(&listing.text, &mut edits);
    }
    if !listing.module.special_types.predeclared_types.is_empty() {
        mend_frexp(&listing.text, &mut edits);
    }
    if listing.module.special_types.ray_desc.is_some() {
        mend_ray_checks(&listing.text, &mut edits);
    }
    listing.apply(edits);
}

/// naga writes a query once for each storage format, though many formats are one type in HLSL.
fn drop_repeated_queries(text: &str, edits: &mut Edits) {
    let mut headers = HashSet::new();
    for (at, _) in text.match_indices(" NagaRW") {
        let line = line_at(text, at);
        let header = text[line.clone()].replace("<unorm ", "<").replace("<snorm ", "<");
        if header.starts_with("uint") && !headers.insert(header) {
            edits.push((line.start..end_of(text, at, "\n}\n\n"), String::new()));
        }
    }
}

/// The fraction of `frexp` gets its sign once, whether or not the compiler has kept it.
fn mend_frexp(text: &str, edits: &mut Edits) {
    for (at, call) in text.match_indices(" frexp(arg, other)") {
        edits.push((at..at + call.len(), " abs(frexp(arg, other))".to_owned()));
    }
}

/// The test of a ray for NaNs has `&&` between vectors, which HLSL has not allowed since 2021.
fn mend_ray_checks(text: &str, edits: &mut Edits) {
    for (at, _) in text.match_indices(" & 0x7fffff) != 0))") {
        edits.extend(
            text[..at].rfind("&& ").map(|operator| (operator..operator + 1, String::new())),
        );
    }
}

/// `insertBits` of 64 bits has a mask of 32.
fn mend_wide_masks(text: &str, edits: &mut Edits) {
    for (at, mask) in text.match_indices("uint mask = ((18446744073709551615u") {
        edits.push((at..at + mask.len(), "uint64_t mask = ((0xffffffffffffffffull".to_owned()));
    }
}

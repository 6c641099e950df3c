//! Puts samplers in `s` registers. naga reaches them through a heap and a buffer of indices.

use naga::TypeInner;

use super::Listing;
use super::text::{
    Edits, brackets, end_of, line_at, operand_end, word_at, word_before, word_starts,
};

pub fn plain_samplers(listing: &mut Listing) {
    let (text, module) = (&listing.text, listing.module);
    let mut edits = Edits::new();
    let mut searched = None;
    let mut has_arrays = false;
    for (_, global) in module.global_variables.iter() {
        let (ty, length) = match module.types[global.ty].inner {
            TypeInner::BindingArray { base, size } => (base, brackets(size)),
            _ => (global.ty, String::new()),
        };
        let TypeInner::Sampler { comparison } = module.types[ty].inner else { continue };
        // The heaps come first. Each sampler is then the next constant, after its group's indices.
        let from = searched.unwrap_or_else(|| {
            let heaps = line_at(text, end_of(text, 0, " nagaSamplerHeap["));
            let heaps = heaps.start..line_at(text, heaps.end).end;
            edits.push((heaps.clone(), String::new()));
            heaps.end
        });
        let line = line_at(text, end_of(text, from, "static const "));
        let previous = line_at(text, line.start - 1);
        if text[previous.clone()].starts_with("StructuredBuffer<uint> nagaGroup") {
            edits.push((previous, String::new()));
        }
        let name = word_before(text, end_of(text, line.start, " =") - 2);
        let ty = if comparison { "SamplerComparisonState" } else { "SamplerState" };
        let register = listing.register('s', global);
        searched = Some(line.end);
        has_arrays |= !length.is_empty();
        edits.push((line, format!("{ty} {name}{length} : {register};\n")));
    }
    listing.apply(edits);
    if has_arrays {
        index_arrays(listing);
    }
}

/// `heap[indices[name + i]]` becomes `name[i]`. A `NonUniformResourceIndex(…)` stays around `i`.
fn index_arrays(listing: &mut Listing) {
    let text = &listing.text;
    let mut edits = Edits::new();
    for heap in ["nagaSamplerHeap[", "nagaComparisonSamplerHeap["] {
        for start in word_starts(text, heap) {
            let indices = end_of(text, start, "nagaGroup") - "nagaGroup".len();
            let base = end_of(text, indices, "[");
            let (name, end) = (word_at(text, base), operand_end(text, base, b""));
            edits.extend([
                (start..start + heap.len(), format!("{name}[")),
                (indices..end_of(text, base, " + "), String::new()),
                (end..end + 1, String::new()),
            ]);
        }
    }
    listing.apply(edits);
}

//! Marks in GLSL, where naga names a texture by its binding.

use naga::{GlobalVariable, Handle, Module};

use super::returned::{self, Atomic};
use super::{Mark, declare_precise};

/// `symbols` are the names that the writer gave to textures.
pub fn mend(text: &mut String, module: &Module, symbols: &[(Handle<GlobalVariable>, String)]) {
    declare_precise(text, module);
    for (global, symbol) in symbols {
        let edits = [
            (Mark::Coherent, "uniform ", "coherent uniform "),
            (Mark::Cube, "image2DArray", "imageCube"),
        ];
        for (mark, old, new) in edits {
            if mark.is_on(&module.global_variables[*global].name) {
                let name = text.find(&format!(" {symbol};")).unwrap_or(0);
                if let Some(at) = text[..name].rfind(old) {
                    text.replace_range(at..at + old.len(), new);
                }
            }
        }
    }
    returned::join(text, module, " imageAtomic", |Atomic { mark, head, operands, ty, result }| {
        let head = match mark {
            Mark::Exchanged => head.replacen("Add", "Exchange", 1),
            Mark::Compared => head.replacen("Add", "CompSwap", 1),
            _ => head.to_owned(),
        };
        format!("{ty} {result} = {head}, {operands});")
    });
}

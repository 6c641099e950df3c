//! Marks in HLSL. A cube needs nothing: Direct3D writes to one as an array of its faces.

use naga::Module;

use super::returned::{self, Atomic};
use super::{Mark, declare_precise, edit_lines};

pub fn mend(text: &mut String, module: &Module) {
    declare_precise(text, module);
    edit_lines(text, module, Mark::Coherent, |line| match line.contains(": register(") {
        true => format!("globallycoherent {line}"),
        false => line.to_owned(),
    });
    edit_lines(text, module, Mark::TexelBuffer, |line| match line.contains(": register(") {
        true => line.replacen("Texture1D<", "Buffer<", 1),
        // A load is a statement of its own, and the cast drops its mip level.
        false => line.replacen(".Load(int2(", ".Load((int)int2(", 1),
    });
    returned::join(text, module, " Interlocked", |Atomic { mark, head, operands, ty, result }| {
        let head = match mark {
            Mark::Exchanged => head.replacen("Add", "Exchange", 1),
            Mark::Compared => head.replacen("Add", "CompareExchange", 1),
            _ => head.to_owned(),
        };
        format!("{ty} {result}; {head}, {operands}, {result});")
    });
}

//! 16-bit types, which need an option of DXC's and shader model 6.2. naga writes them regardless.

use crate::back::patch::{Outcome, Patch, words};

/// Without the option `half` means `float`, and a load of one reads four bytes.
pub fn require(patch: &mut Patch) -> Outcome {
    let guard =
        "#if !__HLSL_ENABLE_16_BIT\n#error compile this with -enable-16bit-types\n#endif\n\n";
    patch.prepend(patch.text, guard);
    Ok(())
}

/// Writes them in 32 bits, for HLSL in which no 16-bit value is ever used. They are then only members
/// of structs, whose layout in HLSL says nothing of the layout in a buffer.
pub fn widen(patch: &mut Patch) -> Outcome {
    for word in words(patch.text) {
        match word.split_once("16") {
            Some((stem @ ("int" | "uint"), size @ ("_t" | "_t2" | "_t3" | "_t4"))) => {
                patch.replace(word, [stem, &size[2..]].concat())
            }
            Some((stem @ "asfloat", "")) => patch.replace(word, stem),
            _ => {}
        }
    }
    Ok(())
}

#[test]
fn only_types_are_widened() {
    let source = "enable wgpu_int16; struct S { a: vec2<u16>, int16_t: i16 }";
    let edit =
        |edit: fn(&mut Patch) -> Outcome| crate::back::testing::Writer::Hlsl.edit(edit, source);
    edit(widen).turns("uint16_t2 a; int16_t int16_t_;", "uint2 a; int int16_t_;");
    edit(require).adds("#endif struct S");
}

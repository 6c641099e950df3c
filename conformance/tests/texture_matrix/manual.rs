//! Writes the manual's page from what the builds gave.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::build::{Matrix, TARGETS};
use crate::cell::{Cell, LANGUAGES, Operation, Texture};

const INTRODUCTION: &str = "\
# The texture matrix

Which targets take each operation on each type of texture. Rows and columns have HLSL's names: GLSL's
`textureLod` on a `sampler2DShadow` is `SampleCmpLevel` on a `Texture2D`.

| entry | meaning |
|---|---|
| all | builds for `spirv`, `dxil`, `hlsl`, `msl`, `glsl-es` and `wgsl` |
| not … | builds for every target but these, which refuse it with a [reason](#reasons) |
| error | makes no sense, and is an error at its line |
| (empty) | the language has no way to write it |

What builds is judged by spirv-val, DXC, glslang or naga. The MSL is only checked by clang against a
stand-in for Metal's library: Apple's compiler has not seen it. Every
cell also runs on Vulkan with known texels: as its `spirv` and, for a translated source, as the `hlsl`
and `wgsl` that were written for it.

GLSL's `texture` on a `samplerCubeArrayShadow` takes a bias by an extension, but glslang 16.6 drops it
without a word, so such a shader is refused for every target. That cell is left empty.

This page is generated, and a test holds it true:

```sh
SHADER_UPDATE_DOCS=1 cargo test -p conformance --test texture_matrix -- --ignored
```

To run the cells on a GPU whose machine has no compilers, run the test `cells_read_the_known_texels`
twice with `SHADER_MATRIX_CELLS` naming one folder. The first run saves the compiled cells there, and
later ones load them.
";

pub fn page(matrix: &Matrix) -> String {
    let mut page = INTRODUCTION.to_owned();
    for language in LANGUAGES {
        writeln!(page, "\n## From {}", format!("{language:?}").to_uppercase()).unwrap();
        for compares in [false, true] {
            let is_written = |operation| {
                Texture::all().any(|texture| Cell { language, texture, operation }.can_be_written())
            };
            let mut columns = Operation::ALL.to_vec();
            columns.retain(|&operation| operation.compares() == compares && is_written(operation));
            let names: String = columns.iter().map(|it| format!(" `{}` |", it.name())).collect();
            writeln!(page, "\n| |{names}\n|---|{}", "---|".repeat(columns.len())).unwrap();
            for texture in Texture::all() {
                let entry = |&operation: &Operation| {
                    format!(" {} |", entry(matrix, Cell { language, texture, operation }))
                };
                writeln!(
                    page,
                    "| `{}` |{}",
                    texture.name(),
                    columns.iter().map(entry).collect::<String>()
                )
                .unwrap();
            }
        }
    }
    let mut reasons = BTreeMap::<_, BTreeSet<Texture>>::new();
    for ((cell, target), reason) in &matrix.refusals {
        reasons.entry((target, reason)).or_default().insert(cell.texture);
    }
    page += "\n## Reasons\n\n| target | textures | reason |\n|---|---|---|\n";
    for ((target, reason), textures) in reasons {
        let names: Vec<String> = textures.into_iter().map(Texture::name).collect();
        writeln!(page, "| `{target}` | `{}` | {reason} |", names.join("`, `")).unwrap();
    }
    page
}

fn entry(matrix: &Matrix, cell: Cell) -> String {
    let refusing = TARGETS.iter().filter(|&&target| matrix.refusals.contains_key(&(cell, target)));
    let refusing: Vec<&str> = refusing.map(|target| target.name()).collect();
    match refusing.is_empty() {
        _ if !cell.can_be_written() => String::new(),
        _ if !cell.makes_sense() => "error".to_owned(),
        true => "all".to_owned(),
        false => format!("not {}", refusing.join(", ")),
    }
}

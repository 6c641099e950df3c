//! What the targets' edits for [marks](crate::ir::marks) have in common.

use naga::proc::NameKey;
use naga::{ImageDimension, Statement};

use super::patch::{Outcome, Patch, expect, find, words};
use crate::ir::Refusal;
use crate::ir::marks::{Mark, MarkedSample};

/// GLSL and HLSL both carry `precise` back from a variable to all that is stored in it.
pub fn declare_precise(patch: &mut Patch) -> Outcome {
    let locals = patch.module.functions.iter().map(|(_, function)| &function.local_variables);
    let marked = locals.flat_map(|it| patch.program.marks.on(Mark::Precise, it)).count();
    if marked > 0 {
        let found = find(patch.text, "$ $ =").only(|[_, _, name]| patch.has(Mark::Precise, name));
        for [all, ..] in found.exactly(marked)? {
            patch.prepend(all, "precise ");
        }
    }
    Ok(())
}

/// A marked sample, with the names that the writer gave its arguments.
pub struct SampleCall<'a> {
    pub of: &'a MarkedSample<'a>,
    pub texture: &'a str,
    pub sampler: &'a str,
    pub coordinate: &'a str,
    pub layer: Option<&'a str>,
    pub reference: Option<&'a str>,
    /// The values that choose the level, between commas.
    pub level: String,
}

impl SampleCall<'_> {
    pub fn axes(&self) -> usize {
        match self.of.dim {
            ImageDimension::D1 => 1,
            ImageDimension::D2 => 2,
            ImageDimension::D3 | ImageDimension::Cube => 3,
        }
    }

    pub fn offset(&self, int: &str) -> Option<String> {
        let texels: Vec<_> = self.of.offset.iter().map(i32::to_string).collect();
        (!texels.is_empty()).then(|| format!("{int}{}({})", self.axes(), texels.join(", ")))
    }

    /// A method of the texture, which takes the sampler first.
    pub fn call(&self, method: &str, arguments: &[Option<&str>]) -> String {
        let arguments: Vec<_> =
            arguments.iter().flatten().copied().filter(|it| !it.is_empty()).collect();
        format!("{}.{method}({}, {})", self.texture, self.sampler, arguments.join(", "))
    }
}

/// Makes the function of each marked sample return what `write` gives.
pub fn write_samples(
    patch: &mut Patch,
    write: fn(&SampleCall) -> Result<String, Refusal>,
) -> Outcome {
    let samples: Vec<_> = patch.program.marks.samples(patch.module).collect();
    // Functions are written in the order of the module.
    for (of, [_, _, parameters, body]) in samples.iter().zip(definitions(patch, Mark::Sample)?) {
        let is_own = |it: &&str| matches!(patch.named(it), Some(NameKey::FunctionArgument(function, _)) if *function == of.function);
        let names: Vec<_> = words(parameters).filter(is_own).collect();
        expect("a parameter", names.len(), patch.module.functions[of.function].arguments.len())?;
        let mut rest = names[3..].iter().copied();
        let [layer, reference] =
            [of.arrayed, of.compares].map(|it| it.then(|| rest.next()).flatten());
        let (texture, sampler, coordinate) = (names[0], names[1], names[2]);
        let level = rest.collect::<Vec<_>>().join(", ");
        let sample =
            write(&SampleCall { of, texture, sampler, coordinate, layer, reference, level })?;
        patch.replace(body, format!("return {sample};"));
    }
    Ok(())
}

/// Each function with the mark: all from its name on, its name, its parameters and its body.
fn definitions<'t>(patch: &Patch<'t>, mark: Mark) -> Result<Vec<[&'t str; 4]>, Refusal> {
    match patch.program.marks.on(mark, &patch.module.functions).count() {
        0 => Ok(Vec::new()),
        marked => find(patch.text, "$(..) {..}").only(|it| patch.has(mark, it[1])).exactly(marked),
    }
}

/// A texel atomic, and the marked call after it.
pub struct TexelAtomic<'a> {
    pub mark: Mark,
    /// The atomic, up to the comma before its operand. An exchange is written as an addition.
    pub head: &'a str,
    /// The name of its function or method, which is in `head`.
    pub operation: &'a str,
    pub operands: &'a str,
    pub ty: &'a str,
    pub result: &'a str,
}

/// Joins the two into the one statement that `write` gives. `atomic` is the pattern of the first,
/// whose second capture is its operation.
pub fn join_texel_atomics(
    patch: &mut Patch,
    atomic: &str,
    write: fn(TexelAtomic) -> String,
) -> Outcome {
    for mark in [Mark::Returned, Mark::Exchanged, Mark::Compared] {
        let functions = definitions(patch, mark)?;
        if functions.is_empty() {
            continue;
        }
        functions.into_iter().for_each(|[all, ..]| patch.remove_lines(all));
        let calls = patch.program.count_statements(|scope, it| {
            matches!(*it, Statement::Call { function, .. }
                if patch.program.marks.has(mark, scope.module.functions.get_span(function)))
        });
        let found = find(patch.text, "$ $ = $(..);").only(|it| patch.has(mark, it[3]));
        let mut searched = &patch.text[..0];
        for [call, ty, result, _, operands] in found.exactly(calls)? {
            let [all, _, operation] = find(patch.through(searched, call), atomic).last()?;
            let head = all.rsplit_once(',').map_or(all, |(head, _)| head);
            patch.replace(all, write(TexelAtomic { mark, head, operation, operands, ty, result }));
            patch.remove_lines(call);
            searched = call;
        }
    }
    Ok(())
}

impl TexelAtomic<'_> {
    /// The call with its true operands and no closing bracket, given the language's operations.
    pub fn open_call(&self, exchange: &str, compare: &str) -> String {
        let operation = match self.mark {
            Mark::Exchanged => exchange,
            Mark::Compared => compare,
            _ => self.operation,
        };
        let (old, new) = (format!("{}(", self.operation), format!("{operation}("));
        format!("{}, {}", self.head.replacen(&old, &new, 1), self.operands)
    }
}

/// A kernel with marks that all of GLSL, HLSL and Metal have.
#[cfg(test)]
pub const KERNEL: &str = "
    @group(0) @binding(0) var Cube_sky: texture_storage_2d_array<r32float, write>;
    @group(0) @binding(1) var counts: texture_storage_2d<r32uint, atomic>;
    fn Exchanged_texel(value: u32) -> u32 { return value; }
    fn f() {
        var Precise_x: f32;
        textureAtomicAdd(counts, vec2(1), 0u);
        Precise_x = f32(Exchanged_texel(7u) + textureNumLayers(Cube_sky));
    }
    @compute @workgroup_size(1) fn main() { f(); }";

#[cfg(test)]
pub const SAMPLE: &str = "
    fn Sample_f(t: texture_depth_2d, s: sampler_comparison, p: vec2f, z: f32, b: f32) -> f32 {
        return textureSampleCompare(t, s, p, z);
    }";

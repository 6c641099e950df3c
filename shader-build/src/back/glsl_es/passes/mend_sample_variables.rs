//! Converts to and from GLSL's sample variables, which are signed, and arrays for the masks. naga
//! takes them all for one unsigned number.

use naga::BuiltIn::{SampleIndex, SampleMask};
use naga::{Binding, Function};

use crate::back::patch::{Outcome, Patch, count, find};
use crate::ir::edit::bindings;

pub fn run(patch: &mut Patch, entry: &Function) -> Outcome {
    for (built_in, name, element) in
        [(SampleMask, "gl_SampleMaskIn", "[0]"), (SampleIndex, "gl_SampleID", "")]
    {
        let inputs =
            bindings(patch.module, entry).filter(|it| *it.0 == Binding::BuiltIn(built_in) && !it.2);
        for [all] in find(patch.text, name).exactly(inputs.count())? {
            patch.replace(all, format!("uint( {name}{element} )"));
        }
    }
    let stores = find(patch.text, "gl_SampleMask = ..;");
    for [all, value] in stores.exactly(count(patch.text, "gl_SampleMask"))? {
        patch.replace(all, format!("gl_SampleMask[0] = int({value});"));
    }
    Ok(())
}

#[test]
fn masks_and_the_index_are_converted() {
    let source = "@fragment fn main(@builtin(sample_mask) mask: u32, @builtin(sample_index) my_gl_SampleID: u32)
        -> @builtin(sample_mask) u32 { return mask + my_gl_SampleID; }";
    let edit = |it: &mut Patch| run(it, &it.module.entry_points[0].function);
    (crate::back::testing::Writer::Glsl.edit(edit, source))
        .turns("= gl_SampleMaskIn;", "= uint( gl_SampleMaskIn[0] );")
        .turns("= gl_SampleID;", "my_gl_SampleID = uint( gl_SampleID );")
        .turns("gl_SampleMask = ", "gl_SampleMask[0] = int((mask + my_gl_SampleID));");
}

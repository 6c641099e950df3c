//! Turns each `OpPhi` into a variable that the blocks before it store to.

use naga::FastHashMap;
use rspirv::spirv::Op;

use super::draft::{Draft, Edit, Id, Instruction, Result};

pub fn to_variables(module: &mut Draft) -> Result {
    module.each_function(|module, function| {
        let mut stores = FastHashMap::<Id, Vec<(Id, Id)>>::default();
        module.rewrite_function(
            function,
            &mut |module, &Instruction { op, ty, ref args, .. }| {
                if op != Op::Phi {
                    return Ok(Edit::Keep);
                }
                let variable = module.local(ty);
                for &[value, from] in args.as_chunks().0 {
                    stores.entry(from).or_default().push((variable, value));
                }
                // Every use takes this one load, so a later store cannot reach it.
                Ok(Edit::Replace(module.load(variable)))
            },
        )?;
        for block in &mut function.blocks {
            module.line.set(block.terminator().line);
            for (variable, value) in stores.remove(&block.label).unwrap_or_default() {
                module.store(variable, value);
            }
            block.append(module.take_emitted());
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs glslang"]
fn the_reader_sees_no_phi() {
    let source = "void main() { if (v.x > 0 && sin(v.y) > 0) o = v; }";
    super::testing::check(to_variables as _, "frag", source, ["var phi_", "local = (sin("]);
}

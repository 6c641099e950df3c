//! What a module from outside must satisfy before anything reads it.

use naga::{FastHashMap, FastHashSet};
use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr;
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::Op;

use super::module::{Defect, Id, Instruction, Module, misplaced};

/// How deep types may lie in each other.
const MAX_TYPE_DEPTH: usize = 64;

/// The module in a file. Each instruction has the operands of its grammar, each id is defined once,
/// functions and blocks are closed, and no type holds itself other than through a pointer.
pub fn read(bytes: &[u8]) -> Result<Module, Defect> {
    let module = Module::from_bytes(bytes)?;
    let version = module.header()[1];
    if !matches!(version.to_be_bytes(), [0, 1, 0..=6, 0]) {
        return Err(format!("its version, {version:#x}, is not 1.0 to 1.6"));
    }
    let parsed = by_grammar(&module)?;
    check_shape(&module, &parsed, &check_definitions(&module, &parsed)?)?;
    Ok(module)
}

/// Whether a compiler wrote all of its output. SPIR-V does not state its length. But its functions
/// come last, so a module is whole if it ends outside a function and has each one that it refers to.
pub fn is_whole(bytes: &[u8]) -> bool {
    let Ok(module) = Module::from_bytes(bytes) else { return false };
    let (mut wanted, mut defined, mut open) =
        (FastHashSet::default(), FastHashSet::default(), None);
    for it in module.instructions() {
        match it.op {
            Op::EntryPoint | Op::FunctionCall => wanted.extend(it.ids().next()),
            Op::Function => open = Some(it.id),
            Op::FunctionEnd => defined.extend(open.take()),
            _ => {}
        }
    }
    open.is_none() && !defined.is_empty() && wanted.is_subset(&defined)
}

/// The instruction that an `OpSpecConstantOp` wraps, or any other as it is.
pub fn unwrapped(it: &Instruction) -> Instruction {
    match (it.op, it.args.split_first()) {
        (Op::SpecConstantOp, Some((op, args))) if let Some(op) = Op::from_u32(*op) => {
            Instruction { op, args: args.to_vec(), ..*it }
        }
        _ => it.clone(),
    }
}

/// Each instruction as rspirv's parser reads it, which knows the kind of every operand.
pub fn by_grammar(module: &Module) -> Result<Vec<dr::Instruction>, Defect> {
    let mut words = module.header().to_vec();
    for it in module.instructions() {
        // The parser fails or panics at many an `OpSpecConstantOp`, valid or not.
        let plain = unwrapped(it);
        if it.op == Op::SpecConstantOp && (plain.op.is_constant() || plain.op == Op::Nop) {
            return Err(misplaced(it));
        }
        plain.encode(&mut words);
    }
    let mut parsed = Parsed(Vec::new());
    parse_words(words, &mut parsed).map_err(|error| error.to_string())?;
    Ok(parsed.0)
}

struct Parsed(Vec<dr::Instruction>);

impl Consumer for Parsed {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: dr::ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> ParseAction {
        self.0.push(instruction);
        ParseAction::Continue
    }
}

/// How deep each id's type nests, or zero if it is no type.
type Depths = FastHashMap<Id, usize>;

fn check_definitions(module: &Module, parsed: &[dr::Instruction]) -> Result<Depths, Defect> {
    let (mut depths, mut announced) = (Depths::default(), FastHashSet::default());
    for (it, parsed) in module.instructions().iter().zip(parsed) {
        let mut depth = 0;
        match it.op {
            Op::DecorationGroup => {
                return Err("it has decoration groups, which SPIR-V has deprecated: \
                            `spirv-opt --flatten-decorations` removes them"
                    .into());
            }
            Op::SpecConstantOp if parsed.result_type.is_none() => return Err(misplaced(it)),
            // Nothing follows a pointer from inside a type, so those may form cycles.
            Op::TypePointer | Op::TypeUntypedPointerKHR => {}
            Op::TypeForwardPointer if depths.contains_key(&it.args[0]) => {
                return Err(misplaced(it));
            }
            Op::TypeForwardPointer => _ = announced.insert(it.args[0]),
            _ if announced.contains(&it.id) => return Err(misplaced(it)),
            op if op.is_type() => {
                for part in it.ids().filter(|part| !announced.contains(part)) {
                    let early = || format!("%{part} is used before it is defined");
                    depth = depth.max(1 + depths.get(&part).ok_or_else(early)?);
                }
            }
            _ => {}
        }
        if depth > MAX_TYPE_DEPTH {
            return Err(format!("types are nested deeper than the limit of {MAX_TYPE_DEPTH}"));
        }
        if let Some(id) = parsed.result_id
            && (id == 0 || id >= module.bound() || depths.insert(id, depth).is_some())
        {
            return Err(format!("the id %{id} is out of bounds or is defined twice"));
        }
    }
    Ok(depths)
}

/// Finds a file that was cut between two instructions, or damaged.
fn check_shape(module: &Module, parsed: &[dr::Instruction], ids: &Depths) -> Result<(), Defect> {
    let (mut in_function, mut in_block) = (false, false);
    for (it, parsed) in module.instructions().iter().zip(parsed) {
        let is_in_place = match it.op {
            Op::Function => !std::mem::replace(&mut in_function, true),
            Op::FunctionEnd => std::mem::take(&mut in_function) && !in_block,
            Op::Label => in_function && !std::mem::replace(&mut in_block, true),
            op => !is_block_terminator(op) || std::mem::take(&mut in_block),
        };
        if !is_in_place {
            return Err(format!("an Op{} is out of place", it.name()));
        }
        let used = parsed.operands.iter().filter_map(dr::Operand::id_ref_any);
        if let Some(id) = used.chain(parsed.result_type).find(|id| !ids.contains_key(id)) {
            return Err(format!("%{id} is never defined, so it is truncated or damaged"));
        }
    }
    match (in_function, module.all(Op::MemoryModel).count(), module.all(Op::EntryPoint).next()) {
        (true, ..) => Err("it is truncated inside a function".into()),
        (.., None) => Err("it has no entry point".into()),
        (_, 1, _) => Ok(()),
        _ => Err("it needs one OpMemoryModel".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spirv_that_is_cut_anywhere_is_not_whole() {
        let module = crate::spirv::testing::from_wgsl(
            "fn f() -> f32 { return 1.0; }
             @fragment fn a() -> @location(0) f32 { return f(); }
             @fragment fn b() -> @location(0) f32 { return 2.0; }",
        );
        let bytes = module.bytes();
        assert!(is_whole(&bytes));
        for length in 0..bytes.len() {
            let zeroed = [&bytes[..length & !3], &vec![0; bytes.len() - (length & !3)]].concat();
            assert!(!is_whole(&bytes[..length]) && !is_whole(&zeroed), "{length}");
        }
    }

    #[test]
    fn an_array_cannot_hold_itself_by_being_announced_as_a_pointer() {
        let mut module = crate::spirv::testing::from_wgsl("@fragment fn f() {}");
        module.edit(|module, edits| {
            let (place, id) = (&module.code()[0], edits.id());
            edits.add(place, Op::TypeForwardPointer, &[id, 0]);
            edits.insert(place, Instruction::new(Op::TypeRuntimeArray, 0, id, &[id]));
        });
        assert!(read(&module.bytes()).is_err_and(|it| it.contains("OpTypeRuntimeArray")));
    }
}

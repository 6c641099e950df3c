//! One instruction, with its operands as plain words.

use rspirv::spirv::{GlslStd450Op, Op};

use super::{Id, Line};

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Id,
    pub id: Id,
    /// `OpExtInst` lacks its first: the set is always GLSL.std.450.
    pub args: Vec<u32>,
    pub line: Line,
}

impl Instruction {
    /// The operands that are ids: of values, blocks and functions.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        let op = self.op;
        self.args.iter().enumerate().filter(move |(at, _)| is_id(op, *at)).map(|(_, id)| *id)
    }

    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let op = self.op;
        self.args.iter_mut().enumerate().filter(move |(at, _)| is_id(op, *at)).map(|(_, id)| id)
    }

    /// The blocks that a terminator branches to.
    pub fn targets(&self) -> impl Iterator<Item = Id> {
        let skipped = match self.op {
            Op::Branch => 0,
            Op::BranchConditional | Op::Switch => 1,
            _ => usize::MAX,
        };
        self.ids().skip(skipped)
    }

    pub fn extended(&self) -> Option<GlslStd450Op> {
        (self.op == Op::ExtInst).then(|| GlslStd450Op::from_u32(self.args[0]))?
    }

    /// Where an image instruction has its mask of optional operands.
    pub fn image_mask_position(&self) -> Option<usize> {
        image_mask_position(self.op)
    }

    pub fn is_atomic(&self) -> bool {
        (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(self.op as u32))
            || self.op == Op::AtomicFAddEXT
    }

    pub fn is_subgroup(&self) -> bool {
        (Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32)
            .contains(&(self.op as u32))
    }

    /// Whether it is a reduction or a scan, and so names which.
    pub fn has_group_operation(&self) -> bool {
        has_group_operation(self.op)
    }
}

fn image_mask_position(op: Op) -> Option<usize> {
    use Op::*;
    match op {
        ImageSampleImplicitLod | ImageSampleExplicitLod | ImageFetch | ImageRead => Some(2),
        ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => Some(2),
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod => Some(3),
        ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => Some(3),
        ImageGather | ImageDrefGather | ImageWrite => Some(3),
        _ => None,
    }
}

fn has_group_operation(op: Op) -> bool {
    op == Op::GroupNonUniformBallotBitCount
        || (Op::GroupNonUniformIAdd as u32..=Op::GroupNonUniformLogicalXor as u32)
            .contains(&(op as u32))
}

/// True for the instructions of the allow-list only.
fn is_id(op: Op, position: usize) -> bool {
    use Op::*;
    match op {
        Constant | SpecConstant => false,
        Variable | ExtInst => position > 0,
        Load | CompositeExtract | ArrayLength | SelectionMerge => position < 1,
        Store | CopyMemory | CompositeInsert | VectorShuffle | LoopMerge => position < 2,
        BranchConditional => position < 3,
        Switch => position == 0 || position % 2 == 1,
        _ if has_group_operation(op) => position != 1,
        _ => image_mask_position(op) != Some(position),
    }
}

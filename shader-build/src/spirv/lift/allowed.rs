//! The allow-list: what is known to keep its meaning, by itself or through a pass.
//!
//! Only code that an entry point reaches is checked. Three lists stand with the passes that act on
//! them: built-in values in `varyings`, image operands in `operands`, and subgroup operations in
//! `subgroups`.

use naga::FastHashSet;
use rspirv::spirv::{
    Decoration, ExecutionMode, ExecutionModel, GlslStd450Op, MemoryAccess, Op, StorageClass,
};

use super::draft::{Decorations, Draft, EntryPoint, Id, Instruction, Result, Type};

/// naga walks blocks by recursion.
const MAX_NESTING: u32 = 1023;

pub fn check(module: &mut Draft) -> Result {
    let mut checker = Checker { module, types: FastHashSet::default() };
    module.entry_points.iter().try_for_each(|entry| checker.entry_point(entry))?;
    for (&id, global) in &module.globals {
        module.line.set(global.line);
        checker.ty(module.type_of(id))?;
        checker.decorations(module.decorations.get(&id))?;
    }
    for function in &module.functions {
        function.instructions().try_for_each(|instruction| checker.instruction(instruction))?;
        if function.nesting().values().any(|nesting| nesting.depth > MAX_NESTING) {
            return module.refuse(format!("control flow nests over {MAX_NESTING} deep"));
        }
    }
    Ok(())
}

/// Refuses something by its name in SPIR-V.
pub fn untranslatable<T>(module: &Draft, what: &str, name: impl std::fmt::Debug) -> Result<T> {
    module.refuse(format!("the SPIR-V {what} `{name:?}` has no translation"))
}

struct Checker<'a> {
    module: &'a Draft,
    types: FastHashSet<Id>,
}

impl Checker<'_> {
    fn entry_point(&self, entry: &EntryPoint) -> Result {
        use ExecutionMode::*;
        let module = self.module;
        let Some(function) = module.functions.iter().find(|f| f.id == entry.function) else {
            return module.refuse("the SPIR-V is malformed: an entry point has no function");
        };
        module.line.set(function.line());
        if !matches!(
            entry.model,
            ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute
        ) {
            let model = entry.model;
            return module.refuse(format!(
                "only vertex, fragment and compute shaders are translated, and this is `{model:?}`"
            ));
        }
        entry.modes.iter().try_for_each(|(mode, _)| match mode {
            LocalSize | LocalSizeId | OriginUpperLeft | EarlyFragmentTests | DepthReplacing => {
                Ok(())
            }
            // Promises about the depth, which a target is free to ignore.
            DepthGreater | DepthLess | DepthUnchanged => Ok(()),
            _ => untranslatable(module, "execution mode", mode),
        })
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result {
        let module = self.module;
        module.line.set(instruction.line);
        if !is_allowed(instruction.op) && !instruction.is_subgroup() {
            return untranslatable(module, "instruction", format_args!("Op{:?}", instruction.op));
        }
        if instruction.op == Op::ExtInst {
            let extended = instruction.extended();
            match (extended, extended.and_then(operand_count)) {
                (_, Some(count)) if count + 1 == instruction.args.len() => {}
                (Some(op), None) => return untranslatable(module, "instruction", op),
                _ => return module.refuse("the SPIR-V is malformed: bad extended instruction"),
            }
        }
        let access = match instruction.op {
            Op::Load => instruction.args.get(1),
            Op::Store | Op::CopyMemory => instruction.args.get(2),
            _ => None,
        };
        let hints = MemoryAccess::ALIGNED | MemoryAccess::NONTEMPORAL;
        let access = MemoryAccess::from_bits_retain(access.copied().unwrap_or(0)) - hints;
        if let Some((name, _)) = access.iter_names().next() {
            return untranslatable(module, "memory operand", format_args!("{name}"));
        }
        let is_handle = module.holds_handle(instruction.ty);
        if matches!(instruction.op, Op::Phi | Op::Select | Op::FunctionCall | Op::Variable)
            && (is_handle
                || instruction.op != Op::Variable && module.pointee(instruction.ty).is_some())
        {
            return module.refuse("a resource is chosen at run time, other than by an array index");
        }
        if instruction.op == Op::Switch
            && module.scalar(module.type_of(instruction.args[0])).width != 4
        {
            return module.refuse("only a 32-bit integer can select the case of a `switch`");
        }
        self.ty(instruction.ty)?;
        instruction.ids().try_for_each(|id| self.ty(module.type_of(id)))?;
        self.decorations(module.decorations.get(&instruction.id))
    }

    fn ty(&mut self, id: Id) -> Result {
        use StorageClass::*;
        let module = self.module;
        if id == 0 || !self.types.insert(id) {
            return Ok(());
        }
        self.decorations(module.decorations.get(&id))?;
        match module.ty(id) {
            Type::Other(Op::TypeInt | Op::TypeVector) => {
                module.refuse("8-bit numbers and long vectors exist only in SPIR-V")
            }
            Type::Other(Op::TypeForwardPointer) => {
                module.refuse("buffer addresses exist only in SPIR-V")
            }
            Type::Other(op) => untranslatable(module, "type", format_args!("Op{op:?}")),
            Type::Pointer(class, to) => match class {
                Function | Private | Workgroup | Input | Output => self.ty(to),
                UniformConstant | Uniform | StorageBuffer | PushConstant | Image => self.ty(to),
                _ => untranslatable(module, "storage class", class),
            },
            Type::Matrix(part, _) | Type::Array(part, _) | Type::SampledImage(part) => {
                self.ty(part)
            }
            Type::Struct(members) => members.iter().try_for_each(|member| {
                if module.holds_handle(member.ty) {
                    let name = &member.name;
                    return module.refuse(format!("`{name}` is a texture or sampler in a struct"));
                }
                self.decorations(Some(&member.decorations))?;
                self.ty(member.ty)
            }),
            Type::Void | Type::Scalar(_) | Type::Vector(..) | Type::Image(_) | Type::Sampler => {
                Ok(())
            }
        }
    }

    fn decorations(&self, decorations: Option<&Decorations>) -> Result {
        use Decoration::*;
        decorations.into_iter().flat_map(|all| &all.0).try_for_each(|&(decoration, value)| {
            match decoration {
                Block | BufferBlock | Offset | ArrayStride | MatrixStride | RowMajor | ColMajor => {
                }
                DescriptorSet | Binding | NonReadable | NonWritable | Coherent | Volatile => {}
                BuiltIn | Location | Index | Invariant | Flat | NoPerspective | Centroid
                | Sample => {}
                Component if value == 0 => {}
                // `handles` refuses a subpass input in plainer words.
                InputAttachmentIndex => {}
                // naga finds out by itself what is not uniform.
                NonUniform => {}
                // These only give a compiler leave, or tell tools about the source.
                RelaxedPrecision | Restrict | NoSignedWrap | NoUnsignedWrap | CounterBuffer => {}
                Uniform | UniformId => {}
                NoContraction => {}
                _ => return untranslatable(self.module, "decoration", decoration),
            }
            Ok(())
        })
    }
}

#[rustfmt::skip]
fn is_allowed(op: Op) -> bool {
    use Op::*;
    matches!(op,
        // Control flow.
        Branch | BranchConditional | Switch | SelectionMerge | LoopMerge | Phi | FunctionCall
        | Return | ReturnValue | Unreachable | Kill | TerminateInvocation | DemoteToHelperInvocation
        // Memory.
        | Variable | Load | Store | CopyMemory | AccessChain | ArrayLength
        // Composites.
        | Undef | CopyObject | CopyLogical | CompositeConstruct | CompositeExtract | CompositeInsert
        | VectorShuffle | VectorExtractDynamic | VectorInsertDynamic | Transpose | Select
        // Conversions.
        | ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert
        | QuantizeToF16 | Bitcast
        // Integers.
        | SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod
        | IAddCarry | ISubBorrow | UMulExtended | SMulExtended
        | ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic
        | Not | BitwiseAnd | BitwiseOr | BitwiseXor
        | BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse | BitCount
        | IEqual | INotEqual | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual
        | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual
        // Floats.
        | FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | ExtInst | Dot | OuterProduct
        | VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector
        | MatrixTimesMatrix | IsNan | IsInf
        | FOrdEqual | FOrdNotEqual | FOrdLessThan | FOrdLessThanEqual
        | FOrdGreaterThan | FOrdGreaterThanEqual
        | FUnordEqual | FUnordNotEqual | FUnordLessThan | FUnordLessThanEqual
        | FUnordGreaterThan | FUnordGreaterThanEqual
        | DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine
        | DPdxCoarse | DPdyCoarse | FwidthCoarse
        // Booleans.
        | LogicalNot | LogicalAnd | LogicalOr | LogicalEqual | LogicalNotEqual | Any | All
        // Images.
        | SampledImage | Image | ImageFetch | ImageRead | ImageWrite | ImageGather | ImageDrefGather
        | ImageSampleImplicitLod | ImageSampleExplicitLod
        | ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod
        | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod
        | ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod
        | ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples
        | ImageQueryLod | ImageTexelPointer
        // Synchronization.
        | ControlBarrier | MemoryBarrier | AtomicLoad | AtomicStore | AtomicExchange
        | AtomicCompareExchange | AtomicIIncrement | AtomicIDecrement | AtomicIAdd | AtomicISub
        | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr | AtomicXor
        | AtomicFAddEXT
    )
}

/// For the extended instructions that are allowed.
///
/// `Round` may take a half either way, so to even will do.
#[rustfmt::skip]
fn operand_count(op: GlslStd450Op) -> Option<usize> {
    use GlslStd450Op::*;
    Some(match op {
        Round | RoundEven | Trunc | Floor | Ceil | Fract | FAbs | SAbs | FSign | SSign
        | Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh
        | Asinh | Acosh | Atanh | Exp | Log | Exp2 | Log2 | Sqrt | InverseSqrt
        | Determinant | MatrixInverse | ModfStruct | FrexpStruct | Length | Normalize
        | PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16
        | UnpackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16
        | PackDouble2x32 | UnpackDouble2x32 | FindILsb | FindSMsb | FindUMsb => 1,
        Atan2 | Pow | Modf | Frexp | Ldexp | FMin | UMin | SMin | NMin | FMax | UMax | SMax | NMax
        | Step | Distance | Cross | Reflect => 2,
        FClamp | UClamp | SClamp | NClamp | FMix | SmoothStep | Fma | FaceForward | Refract => 3,
        _ => return None,
    })
}

#[test]
#[ignore = "needs glslang"]
fn an_unchecked_instruction_is_refused_by_name() {
    let source = "void main() { o = interpolateAtCentroid(v); }";
    super::testing::check(
        check as _,
        "frag",
        source,
        ["malformed", "`InterpolateAtCentroid` has no"],
    );
}

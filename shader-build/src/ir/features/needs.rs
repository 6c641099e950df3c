//! What an entry point needs of Direct3D, and where.
//!
//! One walk looks at the type of every value, so no operation can forget to declare its flag: a
//! 16-bit value that is only copied between buffers counts like any other.

use std::collections::BTreeMap;

use naga::{
    AddressSpace, ArraySize, BinaryOperator, Binding, BuiltIn, Expression, Handle, ImageClass,
    Module, Scalar, ScalarKind, ShaderStage, Span, Statement, StorageAccess, StorageFormat,
    TypeInner,
};

use super::Flag;
use crate::ir::Program;
use crate::ir::edit::{Scope, bindings, statements};
use crate::ir::marks::{Level, MarkedSample};
use crate::model::settings::Version;
use crate::sort;

/// More unordered access views than this need `64UAVs`.
const FEW_UAVS: u32 = 8;

/// Each flag, with the first place that needs it.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub flags: BTreeMap<Flag, Span>,
    /// A shader model that no flag speaks for.
    floor: Option<(Version, Span)>,
}

impl Needs {
    /// The lowest shader model, and the place that sets it.
    pub fn model(&self) -> (Version, Span) {
        let flags = self.flags.iter().map(|(flag, span)| (flag.facts().model, *span));
        flags.chain(self.floor).max_by_key(|it| it.0).unwrap_or((Version(6, 0), Span::UNDEFINED))
    }

    pub fn add(&mut self, flag: Flag, span: Span) {
        let known = self.flags.entry(flag).or_insert(span);
        if !known.is_defined() {
            *known = span;
        }
    }

    pub fn add_model(&mut self, model: Version, span: Span) {
        if self.floor.is_none_or(|(known, _)| known < model) {
            self.floor = Some((model, span));
        }
    }

    fn of_sample(sample: &MarkedSample) -> Self {
        let flag = match sample.level {
            _ if sample.is_integer => Some(Flag::AdvancedTextureOps),
            _ if !sample.compares => None,
            Level::Auto | Level::Queried | Level::Unclamped => None,
            Level::Zero | Level::Exact => Some(Flag::AdvancedTextureOps),
            Level::Bias | Level::Gradient => Some(Flag::SampleCmpGradientOrBias),
        };
        Self { flags: sort::tree(flag.map(|flag| (flag, sample.span))), floor: None }
    }

    fn extend(&mut self, other: &Self) {
        other.flags.iter().for_each(|(flag, span)| self.add(*flag, *span));
        other.floor.into_iter().for_each(|(model, span)| self.add_model(model, span));
    }

    fn add_type(&mut self, module: &Module, ty: &TypeInner, span: Span) {
        match *ty {
            TypeInner::Scalar(scalar)
            | TypeInner::Vector { scalar, .. }
            | TypeInner::Matrix { scalar, .. } => match (scalar.kind, scalar.width) {
                (_, 2) => self.add(Flag::NativeLowPrecision, span),
                (ScalarKind::Float, 8) => self.add(Flag::Doubles, span),
                (_, 8) => self.add(Flag::Int64Ops, span),
                _ => {}
            },
            TypeInner::Array { base, .. } => self.add_type(module, &module.types[base].inner, span),
            _ => {}
        }
    }

    /// DXC takes a struct apart, so its members count only when all of it is written out.
    fn add_members(&mut self, module: &Module, ty: &TypeInner, span: Span) {
        match *ty {
            TypeInner::Struct { ref members, .. } => {
                members
                    .iter()
                    .for_each(|it| self.add_members(module, &module.types[it.ty].inner, span));
            }
            TypeInner::Array { base, .. } => {
                self.add_members(module, &module.types[base].inner, span)
            }
            _ => self.add_type(module, ty, span),
        }
    }
}

/// The needs of each entry point, in the module's order.
pub fn direct3d_needs(program: &Program) -> Vec<Needs> {
    let (module, mut scopes) = (program.module(), program.scopes());
    // A function comes after those that it calls.
    let mut functions = Vec::with_capacity(module.functions.len());
    let mut samples = program.marks.samples(module).peekable();
    for ((handle, _), scope) in module.functions.iter().zip(&mut scopes) {
        functions.push(match samples.next_if(|sample| sample.function == handle) {
            Some(sample) => Needs::of_sample(&sample),
            None => scope.needs(&functions),
        });
    }
    let entry_points = module.entry_points.iter().zip(scopes).map(|(entry, scope)| {
        let mut needs = scope.needs(&functions);
        scope.add_bindings(&mut needs);
        scope.add_writable_resources(entry.stage, &mut needs);
        if matches!(entry.stage, ShaderStage::Task | ShaderStage::Mesh) {
            needs.add_model(Version(6, 5), scope.argument_span(None));
        }
        needs
    });
    entry_points.collect()
}

impl Scope<'_> {
    fn needs(&self, functions: &[Needs]) -> Needs {
        let mut needs = Needs::default();
        for (value, expression) in self.function.expressions.iter() {
            if self.info[value].ref_count > 0 {
                let span = self.function.expressions.get_span(value);
                needs.add_type(self.module, self.ty(value), span);
                self.operation_flag(expression).into_iter().for_each(|flag| needs.add(flag, span));
            }
        }
        for (statement, span) in statements(&self.function.body) {
            match *statement {
                Statement::Call { function, .. } => needs.extend(&functions[function.index()]),
                Statement::Store { pointer, value } if self.is_in_buffer(pointer) => {
                    needs.add_members(self.module, self.ty(value), span);
                }
                Statement::Atomic { value, .. } if self.is_wide(value) => {
                    needs.add_model(Version(6, 6), span);
                }
                _ => {}
            }
            self.statement_flag(statement).into_iter().for_each(|flag| needs.add(flag, span));
        }
        needs
    }

    fn is_in_buffer(&self, pointer: Handle<Expression>) -> bool {
        matches!(self.ty(pointer).pointer_space(), Some(AddressSpace::Storage { .. }))
    }

    fn is_wide(&self, value: Handle<Expression>) -> bool {
        self.ty(value).scalar_width() == Some(8)
    }

    fn operation_flag(&self, expression: &Expression) -> Option<Flag> {
        let is_double = |value| self.ty(value).scalar() == Some(Scalar::F64);
        match *expression {
            Expression::Binary { op: BinaryOperator::Divide, left, .. } if is_double(left) => {
                Some(Flag::DoubleExtensions)
            }
            Expression::As { expr, target } => {
                let pair = [self.ty(expr).scalar()?, target];
                let has_integer = pair.iter().any(|it| it.kind != ScalarKind::Float);
                (has_integer && pair.contains(&Scalar::F64)).then_some(Flag::DoubleExtensions)
            }
            Expression::ImageLoad { image, .. } => match *self.ty(image) {
                TypeInner::Image { class: ImageClass::Storage { format, .. }, .. } => {
                    (!is_always_loadable(format)).then_some(Flag::TypedUavLoads)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn statement_flag(&self, statement: &Statement) -> Option<Flag> {
        match *statement {
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. } => Some(Flag::WaveOps),
            Statement::RayQuery { .. } => Some(Flag::RayQueries),
            Statement::ImageAtomic { value, .. } if self.is_wide(value) => {
                Some(Flag::Atomic64OnTextures)
            }
            Statement::Atomic { pointer, value, .. }
                if self.is_wide(value) && !self.is_in_buffer(pointer) =>
            {
                Some(Flag::Atomic64OnWorkgroup)
            }
            _ => None,
        }
    }

    /// The place of the argument that has this binding or, failing that, of the first value.
    fn argument_span(&self, binding: Option<&Binding>) -> Span {
        let values = || self.function.expressions.iter();
        let argument = values().find(|(_, value)| match **value {
            Expression::FunctionArgument(i) => {
                self.function.arguments[i as usize].binding.as_ref() == binding
            }
            _ => false,
        });
        let spans = argument.into_iter().chain(values());
        let mut spans = spans.map(|(value, _)| self.function.expressions.get_span(value));
        spans.find(Span::is_defined).unwrap_or(Span::UNDEFINED)
    }

    fn add_bindings(&self, needs: &mut Needs) {
        use BuiltIn::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
        for (binding, ty, _) in bindings(self.module, self.function) {
            let flag = match *binding {
                Binding::BuiltIn(BuiltIn::ViewIndex) => Flag::ViewId,
                Binding::BuiltIn(BuiltIn::Barycentric { .. })
                | Binding::Location {
                    interpolation: Some(naga::Interpolation::PerVertex), ..
                } => Flag::Barycentrics,
                Binding::BuiltIn(
                    NumSubgroups | SubgroupId | SubgroupInvocationId | SubgroupSize,
                ) => Flag::WaveOps,
                _ if self.module.types[ty].inner.scalar_width() == Some(2) => {
                    Flag::NativeLowPrecision
                }
                _ => continue,
            };
            needs.add(flag, self.argument_span(Some(binding)));
        }
    }

    fn add_writable_resources(&self, stage: ShaderStage, needs: &mut Needs) {
        let mut count = 0u32;
        for (handle, global) in self.module.global_variables.iter() {
            let (ty, length) = match self.module.types[global.ty].inner {
                TypeInner::BindingArray { base, size: ArraySize::Constant(length) } => {
                    (base, length.get())
                }
                TypeInner::BindingArray { base, .. } => (base, u32::MAX),
                _ => (global.ty, 1),
            };
            let is_writable = match (global.space, &self.module.types[ty].inner) {
                (AddressSpace::Storage { access }, _) => access.contains(StorageAccess::STORE),
                (_, TypeInner::Image { class, .. }) => matches!(class, ImageClass::Storage { .. }),
                _ => false,
            };
            if is_writable && !self.info[handle].is_empty() {
                let span = self.module.global_variables.get_span(handle);
                count = count.saturating_add(length);
                if count > FEW_UAVS {
                    needs.add(Flag::ManyUavs, span);
                }
                if !matches!(stage, ShaderStage::Compute | ShaderStage::Fragment) {
                    needs.add(Flag::UavsAtEveryStage, span);
                }
            }
        }
    }
}

/// The formats that every Direct3D 12 device can load from an unordered access view. 64-bit
/// texels have a flag of their own.
fn is_always_loadable(format: StorageFormat) -> bool {
    use StorageFormat as F;
    matches!(format, F::R32Uint | F::R32Sint | F::R32Float | F::R64Uint)
}

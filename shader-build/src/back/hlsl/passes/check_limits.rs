//! Refuses what Direct3D cannot say, where naga or DXC would fail obscurely or lose precision.

use naga::common::wgsl::TryToWgsl;
use naga::{
    AddressSpace, Barrier, BinaryOperator, Binding, BuiltIn, Expression, MathFunction as F, Scalar,
    ShaderStage, Span, Statement, TypeInner,
};

use crate::back::hlsl::dxc::entry_place;
use crate::back::lower;
use crate::ir::edit::{Scope, bindings};
use crate::ir::{Program, Refusal};
use crate::model::problem::Problem;
use crate::unit::Part;

/// Of the 32 registers between stages, the position takes one.
const LAST_VARYING: u32 = 30;
const MAX_WORKGROUP_SIZE: [u32; 3] = [1024, 1024, 64];
const MAX_INVOCATIONS: u64 = 1024;
const MAX_WORKGROUP_BYTES: u64 = 32 << 10;
const MAX_UNIFORM_BYTES: u32 = 64 << 10;

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    if check_module(program).is_ok() {
        return Ok(());
    }
    // A library may hold what this shader never calls.
    program.prune()?;
    check_module(program)
}

pub fn entry_points(part: &dyn Part, program: &Program) -> Result<(), Problem> {
    (0..program.module().entry_points.len()).try_for_each(|index| {
        let checked = check_workgroup(program, index).and_then(|()| check_bindings(program, index));
        checked.map_err(|refusal| {
            if refusal.span.is_defined() {
                return lower::refuse(part, refusal);
            }
            // It is about the entry point itself.
            let entry = lower::entry_points(part, program.module()).swap_remove(index);
            Problem::new(refusal.reason).at(entry_place(part, &entry))
        })
    })
}

fn check_module(program: &Program) -> Result<(), Refusal> {
    check_operations(program)?;
    let module = program.module();
    for (handle, global) in module.global_variables.iter() {
        let size = || module.types[global.ty].inner.size(module.to_ctx());
        if global.space == AddressSpace::Uniform && size() > MAX_UNIFORM_BYTES {
            let reason = format!(
                "a constant buffer holds at most {MAX_UNIFORM_BYTES} bytes, and this has {}",
                size()
            );
            return Err(Refusal::new(reason, module.global_variables.get_span(handle)));
        }
    }
    Ok(())
}

fn check_operations(program: &Program) -> Result<(), Refusal> {
    let mut name = None;
    if let Some(span) = program.find_expression(|scope, it| {
        name = single_precision_only(scope, it);
        name.is_some()
    }) {
        let reason =
            format!("`{}` of 64-bit floats cannot be written as HLSL", name.unwrap_or_default());
        return Err(Refusal::new(reason, span).help("convert the operand to a 32-bit float"));
    }
    let barrier = program.find_statement(|_, it| {
        matches!(
            it,
            Statement::ControlBarrier(Barrier::SUB_GROUP)
                | Statement::MemoryBarrier(Barrier::SUB_GROUP)
        )
    });
    Refusal::any(barrier, "Direct3D has no subgroup barrier")
}

/// The name of an operation on doubles that DXC would do in floats, or that naga cannot write.
fn single_precision_only(scope: Scope, expression: &Expression) -> Option<&'static str> {
    let (name, operand) = match *expression {
        Expression::Math { fun, arg, .. } => match fun {
            F::Abs | F::Min | F::Max | F::Clamp | F::Saturate | F::Sign | F::Fma | F::Transpose => {
                return None;
            }
            _ => (fun.try_to_wgsl().unwrap_or("function like this"), arg),
        },
        Expression::Binary { op: BinaryOperator::Modulo, left, .. } => ("%", left),
        Expression::Bitcast { expr, ty } => {
            let scalars = [scope.ty(expr).scalar(), scope.module.types[ty].inner.scalar()];
            return (scalars[0] != scalars[1] && scalars.contains(&Some(Scalar::F64)))
                .then_some("bitcast");
        }
        Expression::Relational { argument, .. } => ("isnan` or `isinf", argument),
        Expression::Derivative { expr, .. } => ("dpdx` or `dpdy", expr),
        _ => return None,
    };
    (scope.ty(operand).scalar() == Some(Scalar::F64)).then_some(name)
}

fn check_workgroup(program: &Program, index: usize) -> Result<(), Refusal> {
    let module = program.module();
    let entry = &module.entry_points[index];
    if entry.stage != ShaderStage::Compute {
        return Ok(());
    }
    let size = entry.workgroup_size;
    let invocations: u64 = size.iter().map(|axis| u64::from(*axis)).product();
    if invocations > MAX_INVOCATIONS
        || size.iter().zip(MAX_WORKGROUP_SIZE).any(|(axis, most)| *axis > most)
    {
        let reason = format!(
            "a workgroup in Direct3D has at most {MAX_INVOCATIONS} invocations and {} along z, \
             and that of `{}` is {size:?}",
            MAX_WORKGROUP_SIZE[2], entry.name
        );
        return Err(Refusal::new(reason, Span::UNDEFINED));
    }
    let mut bytes = 0;
    for (handle, global) in module.global_variables.iter() {
        if global.space == AddressSpace::WorkGroup
            && !program.info().get_entry_point(index)[handle].is_empty()
        {
            bytes += packed_size(module, global.ty);
        }
        if bytes > MAX_WORKGROUP_BYTES {
            let reason = format!(
                "Direct3D has {MAX_WORKGROUP_BYTES} bytes of workgroup memory, \
                 and `{}` needs at least {bytes}",
                entry.name
            );
            return Err(Refusal::new(reason, module.global_variables.get_span(handle)));
        }
    }
    Ok(())
}

/// The bytes that a value takes in workgroup memory, where nothing is padded.
fn packed_size(module: &naga::Module, ty: naga::Handle<naga::Type>) -> u64 {
    match module.types[ty].inner {
        TypeInner::Array { base, size: naga::ArraySize::Constant(length), .. } => {
            u64::from(length.get()) * packed_size(module, base)
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|it| packed_size(module, it.ty)).sum()
        }
        TypeInner::Matrix { columns, rows, scalar } => {
            columns as u64 * rows as u64 * u64::from(scalar.width)
        }
        ref other => other.size(module.to_ctx()).into(),
    }
}

fn check_bindings(program: &Program, index: usize) -> Result<(), Refusal> {
    let module = program.module();
    let entry = &module.entry_points[index];
    for (binding, ty, is_output) in bindings(module, &entry.function) {
        let last = match (entry.stage, is_output) {
            (ShaderStage::Fragment, true) => 7,
            (ShaderStage::Vertex, false) => u32::MAX,
            _ => LAST_VARYING,
        };
        let construct = match *binding {
            Binding::BuiltIn(BuiltIn::PointSize) => {
                "point size: its points are one pixel".to_owned()
            }
            Binding::BuiltIn(BuiltIn::PointCoord) => {
                "point coordinate: its points are one pixel".to_owned()
            }
            Binding::BuiltIn(BuiltIn::BaseVertex | BuiltIn::BaseInstance) => {
                "base vertex or base instance".to_owned()
            }
            Binding::Location { location, .. } if location > last => {
                format!("location {location} here: the last is {last}")
            }
            _ if module.types[ty].inner.scalar().is_some_and(|it| it.width == 8) => {
                "64-bit inputs or outputs".to_owned()
            }
            _ => continue,
        };
        return Err(Refusal::new(format!("Direct3D has no {construct}"), Span::UNDEFINED));
    }
    Ok(())
}

#[test]
fn only_what_an_entry_point_reaches_is_refused() {
    let source = "enable wgpu_f64; fn f(x: f64) -> f64 { return sqrt(x); } @compute @workgroup_size(1) fn main() {}";
    assert!(crate::ir::edit::apply(&[run], source).is_ok());
    let refusal = crate::ir::edit::apply(&[run], &source.replace("{}", "{ f(1); }")).unwrap_err();
    assert_eq!(refusal.reason, "`sqrt` of 64-bit floats cannot be written as HLSL");
}

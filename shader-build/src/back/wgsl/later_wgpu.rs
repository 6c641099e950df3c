//! What the naga of wgpu 29 or 30 refuses or misreads, and no other text can say.
//!
//! This crate has only the newest naga, so the list was found by comparing their sources and their
//! verdicts. `conformance/tests/bindings/versions.rs` holds it to the real ones.

use std::collections::BTreeSet;

use naga::{
    AddressSpace, BinaryOperator, BuiltIn, Expression, MathFunction, Scalar, TypeInner, VectorSize,
};

use crate::ir::edit::{members, types_holding};
use crate::ir::{Ir, Program};
use crate::model::needs::{Feature, LaterWgpu};

/// naga 29's `MAX_TYPE_SIZE`.
const LARGEST_TYPE_IN_29: u32 = 1 << 30;

/// For the module that an artifact's text gives, which needs these `features`.
pub fn find(ir: &Ir, features: &BTreeSet<Feature>) -> Option<LaterWgpu> {
    let (module, program) = (&ir.module, Program::new(ir));
    let mut found = Vec::from_iter(features.iter().filter_map(|it| it.later_wgpu()));
    let mut need = |version, reason: String| found.push(LaterWgpu { version, reason });
    let named = |name: &Option<String>| format!("`{}`", name.as_deref().unwrap_or_default());

    if features.contains(&Feature::ShaderI16) {
        need(30, "16-bit integers".to_owned());
    }
    if program.find_type(|it| it.try_size(module.to_ctx()) > Some(LARGEST_TYPE_IN_29)).is_some() {
        need(30, "a type of more than 1 GiB".to_owned());
    }
    if program.find_built_in(|it| it == BuiltIn::HitBarycentrics).is_some() {
        need(31, "`@builtin(hit_barycentrics)`".to_owned());
    }
    for (_, global) in module.global_variables.iter() {
        if global.space == AddressSpace::Immediate
            && types_holding(module, |_, it| it.scalar() == Some(Scalar::F16))[global.ty.index()]
        {
            need(31, format!("`f16` in the immediates {}", named(&global.name)));
        }
    }
    let has_matrix =
        types_holding(module, |_, it| matches!(it, TypeInner::Matrix { rows: VectorSize::Bi, .. }));
    // For each type, whether it holds a struct in which only some members hold such a matrix.
    let mixed = types_holding(module, |handle, it| {
        has_matrix[handle.index()] && members(it).iter().any(|it| !has_matrix[it.ty.index()])
    });
    for scope in program.scopes() {
        let function = || named(&scope.function.name);
        let in_uniform = |pointer| match *scope.ty(pointer) {
            TypeInner::Pointer { base, space: AddressSpace::Uniform } => Some(base),
            _ => None,
        };
        let is_struct = |ty| matches!(module.types[ty].inner, TypeInner::Struct { .. });
        for (value, expression) in scope.function.expressions.iter() {
            match *expression {
                // Earlier versions keep the number of lanes, and so give the result another type.
                Expression::Bitcast { expr, ty }
                    if scope.ty(expr).scalar_width() != module.types[ty].inner.scalar_width() =>
                {
                    need(
                        31,
                        format!("a `bitcast` that changes the number of lanes, in {}", function()),
                    );
                }
                // The SPIR-V writer of naga 29 panics.
                Expression::Load { pointer }
                    if in_uniform(pointer).is_some_and(|it| mixed[it.index()]) =>
                {
                    let what = "copying a whole uniform struct that has a matrix of two rows";
                    need(30, format!("{what}, in {}", function()));
                }
                // Earlier SPIR-V writers split such a matrix into columns only in the outermost
                // struct and in the elements of arrays, but read it as split everywhere.
                Expression::AccessIndex { base, .. }
                    if in_uniform(base).is_some_and(is_struct)
                        && in_uniform(value)
                            .is_some_and(|it| is_struct(it) && has_matrix[it.index()]) =>
                {
                    let what =
                        "a uniform that has a matrix of two rows in a struct within a struct";
                    need(31, format!("{what}, in {}", function()));
                }
                _ => {}
            }
        }
    }
    // What is left here depends on an override, and is worked out as a pipeline is made.
    for (handle, expression) in module.global_expressions.iter() {
        use MathFunction::{ExtractBits, FaceForward, InsertBits, Reflect, Refract};
        match *expression {
            Expression::Math { fun: ExtractBits | InsertBits, .. } => {
                need(31, "`extractBits` or `insertBits` of an override, outside a function".into());
            }
            Expression::Math { fun: FaceForward | Reflect | Refract, .. } => {
                let functions = "`faceForward`, `reflect` or `refract`";
                need(31, format!("{functions} of an override, outside a function"));
            }
            Expression::Binary {
                op: BinaryOperator::And | BinaryOperator::InclusiveOr, ..
            } if ir.info[handle].inner_with(&module.types).scalar() == Some(Scalar::BOOL) => {
                need(30, "`&` or `|` of a `bool` override, outside a function".to_owned());
            }
            _ => {}
        }
    }
    found.into_iter().max()
}

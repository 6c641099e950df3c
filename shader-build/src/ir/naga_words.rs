//! The errors of naga's validator and writers, without the words of its IR.
//!
//! naga names a type or a value by its number, and prints others as Rust would for debugging.

use std::error::Error;

use heck::ToSnakeCase;
use naga::valid::{
    Disalignment, EntryPointError, ExpressionError, FunctionError, GlobalUse, GlobalVariableError,
    TypeFlags, VaryingError,
};
use naga::{ImageDimension, UnaryOperator};

/// An error told in the source's terms.
pub struct Retold {
    /// It names values and types as naga does, for a front end to replace or for [`tidy`] to drop.
    pub message: String,
    pub help: Option<&'static str>,
}

/// `error`, and each error behind it.
pub fn causes<'a>(
    error: &'a (dyn Error + 'static),
) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |cause| (*cause).source())
}

/// Our own words for an error, where naga's mean nothing to a user. They cover its causes too.
pub fn retell(error: &(dyn Error + 'static)) -> Option<Retold> {
    let (message, help) = if let Some(error) = error.downcast_ref() {
        of_variable(error)?
    } else if let Some(error) = error.downcast_ref() {
        of_entry_point(error)?
    } else if let Some(error) = error.downcast_ref() {
        of_varying(error)?
    } else if let Some(error) = error.downcast_ref() {
        of_expression(error)?
    } else {
        of_function(error.downcast_ref()?)?
    };
    Some(Retold { message, help })
}

fn of_expression(error: &ExpressionError) -> Option<(String, Option<&'static str>)> {
    use ExpressionError as E;
    let convert = Some("convert one side, as in `f32(n)`, `vec3(v, 0)` or `v.xy`");
    Some(match *error {
        E::InvalidImageClass(_) => {
            ("this function does not take a texture of that kind".into(), None)
        }
        E::ComparisonSamplingMismatch { .. } => (
            "the texture, the sampler and the function do not agree on whether to compare".into(),
            Some(
                "a comparison takes a depth texture and a comparison sampler, and no other function takes that sampler",
            ),
        ),
        E::InvalidIndexType(index) => (
            format!("the index {index:?} is no integer"),
            Some("convert it with `u32(…)` or `i32(…)`"),
        ),
        E::InvalidBinaryOperandTypes { op, lhs_expr, ref lhs_type, rhs_expr, ref rhs_type } => (
            format!(
                "`{}` does not take the left side {lhs_expr:?} of type {lhs_type:?} with the right side {rhs_expr:?} of type {rhs_type:?}",
                naga::back::binary_operation_str(op)
            ),
            convert,
        ),
        E::InvalidUnaryOperandType(op, operand) => {
            let (sign, takes) = match op {
                UnaryOperator::Negate => ("-", "signed integers and floats"),
                UnaryOperator::LogicalNot => ("!", "booleans"),
                UnaryOperator::BitwiseNot => ("~", "integers"),
            };
            (format!("`{sign}` takes only {takes}, and not the value {operand:?}"), None)
        }
        E::InvalidImageCoordinateType(dimension, value) => (
            format!("the coordinate {value:?} does not fit {}", texture_and_width(dimension)),
            Some("a sample takes floats, and a load or a store takes integers"),
        ),
        E::InvalidSampleLevelGradientType(dimension, value) => {
            (format!("the gradient {value:?} does not fit {}", texture_and_width(dimension)), None)
        }
        E::InvalidSampleOffset(dimension, value) => (
            format!("the offset {value:?} does not fit {}", texture_and_width(dimension)),
            Some("an offset is a constant of signed integers"),
        ),
        E::ExpectedImageType(ty) => (format!("a texture is needed, and not the type {ty:?}"), None),
        E::ExpectedSamplerType(ty) => {
            (format!("a sampler is needed, and not the type {ty:?}"), None)
        }
        _ => return None,
    })
}

fn texture_and_width(dimension: ImageDimension) -> &'static str {
    match dimension {
        ImageDimension::D1 => "a 1D texture, which takes a scalar",
        ImageDimension::D2 => "a 2D texture, which takes 2 components",
        ImageDimension::D3 => "a 3D texture, which takes 3 components",
        ImageDimension::Cube => "a cube texture, which takes 3 components",
    }
}

fn of_function(error: &FunctionError) -> Option<(String, Option<&'static str>)> {
    Some(match *error {
        FunctionError::ConflictingSwitchCase(_) => {
            ("two cases of a `switch` have the same value".into(), None)
        }
        FunctionError::InvalidReturnType { expression: None, expected_ty: Some(ty) } => (
            format!("it can end without a value, and must return the type {ty:?}"),
            Some("end every path through it, also one that no `if` takes, in `return` and a value"),
        ),
        FunctionError::InvalidStorePointer(place) => (
            format!("the variable {place:?} is read-only"),
            Some("to write to a buffer, declare it as `var<storage, read_write>`"),
        ),
        _ => return None,
    })
}

fn of_variable(error: &GlobalVariableError) -> Option<(String, Option<&'static str>)> {
    let aligned = Some(
        "write `@align(16)` or `@size(16)` before the member, give an array elements of 16 bytes, or use `var<storage>`",
    );
    let no_layout = || {
        let message = "it holds a type that has no layout in a buffer, such as `bool`";
        (message.into(), Some("store a `u32` in place of a `bool`"))
    };
    Some(match *error {
        GlobalVariableError::InvalidBinding => (
            "buffers, textures and samplers need a group and a binding, and no other variable has them".into(),
            Some("a resource is declared as in `@group(0) @binding(0) var<uniform> scale: f32;`"),
        ),
        GlobalVariableError::Alignment(_, _, ref cause) => match *cause {
            Disalignment::ArrayStride { stride, alignment } => (
                format!(
                    "the elements of an array in it lie {stride} bytes apart, and wgpu needs a multiple of {alignment}"
                ),
                aligned,
            ),
            Disalignment::MemberOffset { offset, alignment, .. } => (
                format!(
                    "a member lies at offset {offset}, and wgpu needs a multiple of {alignment}"
                ),
                aligned,
            ),
            Disalignment::MemberOffsetAfterStruct { offset, expected, .. } => (
                format!(
                    "a member that follows a struct lies at offset {offset}, and wgpu needs at least {expected}"
                ),
                aligned,
            ),
            Disalignment::NonHostShareable => no_layout(),
            _ => return None,
        },
        GlobalVariableError::MissingTypeFlags { required, seen } => match required - seen {
            missing if missing.contains(TypeFlags::SIZED) => (
                "only a storage buffer can hold an array with no length".into(),
                Some("give the array a length, or use `var<storage>`"),
            ),
            missing if missing.intersects(TypeFlags::COPY | TypeFlags::CONSTRUCTIBLE) => (
                "its address space cannot hold an atomic, or an array with no fixed length".into(),
                Some("use `var<storage, read_write>` or `var<workgroup>`"),
            ),
            missing if missing.contains(TypeFlags::HOST_SHAREABLE) && seen.contains(TypeFlags::DATA) => no_layout(),
            _ => ("its address space cannot hold its type".into(), None),
        },
        _ => return None,
    })
}

fn of_entry_point(error: &EntryPointError) -> Option<(String, Option<&'static str>)> {
    Some(match error {
        EntryPointError::InvalidGlobalUsage(_, usage) => {
            let verb = if usage.intersects(GlobalUse::WRITE | GlobalUse::ATOMIC) {
                "writes to"
            } else {
                "reads"
            };
            (
                format!("it {verb} a variable whose declaration does not allow that"),
                Some("declare the variable with the access mode `read_write`"),
            )
        }
        EntryPointError::BindingCollision(_) => (
            "two resources that one entry point uses have the same binding".into(),
            Some("give each of them a binding of its own"),
        ),
        EntryPointError::ForbiddenStageOperations => (
            "it uses an operation that its stage does not have".into(),
            Some(
                "only a fragment shader can `discard`, take a derivative or sample with no level, and only a compute shader has barriers",
            ),
        ),
        _ => return None,
    })
}

fn of_varying(error: &VaryingError) -> Option<(String, Option<&'static str>)> {
    let name = |built_in: &naga::BuiltIn| tidy(&format!("{built_in:?}")).to_snake_case();
    Some(match error {
        VaryingError::InvalidBuiltInStage(it) => (format!("this stage has no `{}` there", name(it)), None),
        VaryingError::InvalidBuiltInType(it, _) => (format!("`{}` cannot have this type", name(it)), None),
        VaryingError::DuplicateBuiltIn(it) => (format!("`{}` is there twice", name(it)), None),
        VaryingError::BindingCollision { location } => (
            format!("two of its inputs, or two of its outputs, are at location {location}"),
            Some("give each of them a location of its own"),
        ),
        VaryingError::MissingBinding | VaryingError::MemberMissingBinding(_) => (
            "an input or an output has neither a location nor a built-in value".into(),
            Some("write `@location(…)` or `@builtin(…)` before each, or before each member of its struct"),
        ),
        VaryingError::InvalidMultiDimensionalSubgroupBuiltIn => (
            "wgpu has `subgroup_id` and `subgroup_invocation_id` only in a workgroup of one dimension".into(),
            Some("write `@workgroup_size(64)` for `@workgroup_size(8, 8)`, and work the coordinates out from `local_invocation_index`"),
        ),
        _ => return None,
    })
}

/// Drops from a message each number such as `[6]`, and the fields of what is printed for debugging.
pub fn tidy(message: &str) -> String {
    let mut plain = String::new();
    let mut rest = message;
    while let Some(letter) = rest.chars().next() {
        let follows_type =
            plain.rsplit(' ').next().is_some_and(|word| word.starts_with(char::is_uppercase));
        let number = rest.strip_prefix('[').and_then(|it| it.split_once(']'));
        let number = number.filter(|(digits, _)| digits.parse::<u32>().is_ok());
        let is_quoted = plain.matches('`').count() % 2 == 1;
        rest = match number {
            Some((_, after)) if !is_quoted => {
                plain.truncate(plain.trim_end().len());
                after
            }
            _ if !is_quoted && follows_type && rest.starts_with(" { ") => after_braces(rest),
            _ => {
                plain.push(letter);
                &rest[letter.len_utf8()..]
            }
        };
    }
    plain
}

fn after_braces(text: &str) -> &str {
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == '}' && depth == 0
    });
    end.map_or("", |end| &text[end + 1..])
}

#[test]
fn numbers_and_fields_go_and_the_users_code_stays() {
    assert_eq!(
        tidy("Type [6] of `a[1]` is Storage { access: A { b: 1 } }, not [x]"),
        "Type of `a[1]` is Storage, not [x]"
    );
}

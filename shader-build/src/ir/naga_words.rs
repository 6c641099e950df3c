//! The errors of naga's validator and writers, without the words of its IR.
//!
//! naga names a type or a value by its number, and prints others as Rust would for debugging.

use std::error::Error;

use heck::ToSnakeCase;
use naga::valid::{
    Disalignment, EntryPointError, ExpressionError, FunctionError, GlobalUse, GlobalVariableError,
    TypeFlags, VaryingError,
};

/// An error told in the source's terms.
pub struct Retold {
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
    } else {
        match (error.downcast_ref(), error.downcast_ref()) {
            (Some(ExpressionError::InvalidImageClass(_)), _) => {
                ("this function does not take a texture of that kind".into(), None)
            }
            (Some(ExpressionError::ComparisonSamplingMismatch { .. }), _) => (
                "the texture, the sampler and the function do not agree on whether to compare"
                    .into(),
                Some(
                    "a comparison takes a depth texture and a comparison sampler, and no other function takes that sampler",
                ),
            ),
            (_, Some(FunctionError::ConflictingSwitchCase(_))) => {
                ("two cases of a `switch` have the same value".into(), None)
            }
            _ => return None,
        }
    };
    Some(Retold { message, help })
}

fn of_variable(error: &GlobalVariableError) -> Option<(String, Option<&'static str>)> {
    let aligned = Some(
        "write `@align(16)` or `@size(16)` before the member, give an array elements of 16 bytes, or use `var<storage>`",
    );
    Some(match *error {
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
            Disalignment::NonHostShareable => (
                "it holds a type that has no layout in a buffer, such as `bool`".into(),
                Some("store a `u32` in place of a `bool`"),
            ),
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

//! naga's errors, at the user's places, with the user's names and without the numbers of its IR.

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::proc::TypeResolution;
use naga::valid::{EntryPointError, FunctionError, ValidationError};
use naga::{
    Block, Expression, Function, Handle, Module, Scalar, Span, Statement, TypeInner, VectorSize,
    WithSpan,
};

use super::advice;
use super::linked::{Index, Linked};
use crate::ir::edit::statements;
use crate::ir::naga_words;
use crate::model::problem::Problem;
use crate::model::source::Place;
use crate::reflect::ir::Declarations;

/// The longest piece of the user's code that is quoted in a message.
const MAX_QUOTE: usize = 40;

/// Words after which naga's messages give the number of a type, and not that of an expression.
const BEFORE_TYPES: &[&str] = &["type", "Type", "by", "handle", "Composing of", "zero value of"];

pub fn of_parser(error: &ParseError, index: &Index) -> Problem {
    if let Some(problem) = advice::retell(error, index) {
        return problem;
    }
    let mut problem = Problem::new(with_users_names(error.message(), index));
    for (span, label) in error.labels() {
        problem = problem.label(locate(span, index.linked), with_users_names(label, index));
    }
    // naga puts a named value where it is declared, but the fault is where it is used.
    if let [(value, about_value), (usage, about_usage)] = error.labels().collect::<Vec<_>>()[..]
        && about_value.starts_with("this expression has type")
        && about_usage.ends_with("required here")
        && is_other_statement(value, usage, index)
    {
        problem.labels.reverse();
    }
    problem = error.notes().map(|note| with_users_names(note, index)).fold(problem, Problem::note);
    advice::help(error).into_iter().fold(problem, Problem::help)
}

/// Whether `usage` is in a function's body, in a statement that does not hold `value`.
fn is_other_statement(value: Span, usage: Span, index: &Index) -> bool {
    let (Some(value), Some(usage)) = (value.to_range(), usage.to_range()) else { return false };
    let tokens = index.linked.text.tokens();
    let between = tokens.text.get(value.start.min(usage.start)..value.start.max(usage.start));
    between.is_some_and(|between| between.contains([';', '{']))
        && index.items.iter().filter(|item| tokens.text_of(item.keyword) == "fn").any(|item| {
            let body = tokens.find(item.tokens.clone(), b'{');
            body.is_some_and(|body| tokens.bytes(body..item.tokens.end).contains(&usage.start))
        })
}

pub fn of_validator(error: &WithSpan<ValidationError>, index: &Index) -> Problem {
    // Validation used the module up, and this is the rare path.
    let module = naga::front::wgsl::parse_str(&index.linked.text.text).unwrap_or_default();
    let function = match error.as_inner() {
        ValidationError::Function { handle, .. } => module.functions.try_get(*handle).ok(),
        ValidationError::EntryPoint { name, source, .. } => {
            if let EntryPointError::BindingCollision(global) = source {
                return binding_collision(&module, *global, name, index);
            }
            module.entry_points.iter().find(|it| it.name == *name).map(|it| &it.function)
        }
        _ => None,
    };
    let wording = Wording { module: &module, function, index };

    let all_causes = || naga_words::causes(error.as_inner());
    let retold = all_causes().find_map(naga_words::retell);
    let causes = all_causes().take_while(|cause| naga_words::retell(*cause).is_none());
    let causes = causes.map(|cause| cause.to_string());
    let causes =
        causes.filter(|it| !(it.starts_with("Expression [") && it.ends_with("is invalid")));
    let causes = causes.filter(|it| !it.ends_with("varying error"));
    let mut causes: Vec<_> = causes.map(|cause| wording.plain(&cause)).collect();
    let help = retold.as_ref().and_then(|it| it.help);
    causes.extend(retold.map(|it| wording.plain(&it.message)));
    let mut problem = help.into_iter().fold(Problem::new(causes.join(": ")), Problem::help);
    if let ValidationError::EntryPoint { name, source: EntryPointError::Argument(at, _), .. } =
        error.as_inner()
    {
        problem = problem.at(index.fields(name).into_iter().nth(*at as usize).map(|it| it.place));
    }

    let branch = all_causes().find_map(|cause| match cause.downcast_ref()? {
        FunctionError::InvalidIfType(on) | FunctionError::InvalidSwitchType(on) => {
            find_branch(&function?.body, *on)
        }
        _ => None,
    });
    problem = problem.at(branch.and_then(|span| locate(span, index.linked)));

    // naga lists the widest span first. One that holds a narrower one adds nothing.
    for (span, label) in error.spans().collect::<Vec<_>>().into_iter().rev() {
        let Some(place) = locate(*span, index.linked) else { continue };
        let holds = |(inner, _): &(Place, String)| {
            inner.file == place.file
                && place.span.start <= inner.span.start
                && inner.span.end <= place.span.end
        };
        if !problem.labels.iter().any(holds) {
            let label =
                if label.starts_with("naga::") { String::new() } else { wording.plain(label) };
            problem = problem.label(place, label);
        }
    }
    if problem.labels.is_empty() {
        let name = function.and_then(|function| function.name.as_deref());
        problem = problem.at(name.map(|name| index.declaration(name).place));
    }
    problem
}

/// The start of the `if` or `switch` on `value`.
fn find_branch(block: &Block, value: Handle<Expression>) -> Option<Span> {
    let (_, span) = statements(block).find(|(it, _)| {
matches!(it, Statement::If { condition: on, .. } | Statement::Switch { selector: on, .. } if *on == value)
})?;
    span.to_range().map(|range| (range.start..range.start + 1).into())
}

fn binding_collision(
    module: &Module,
    global: Handle<naga::GlobalVariable>,
    entry_point: &str,
    index: &Index,
) -> Problem {
    let binding = module.global_variables[global].binding;
    let sharing = module.global_variables.iter().filter(|(_, other)| other.binding == binding);
    let sharing = sharing.filter_map(|(_, other)| Some(index.declaration(other.name.as_ref()?)));
    let sharing: Vec<_> = sharing.collect();
    let names: Vec<_> = sharing.iter().map(|it| format!("`{}`", it.name)).collect();
    let (group, binding) = binding.map_or((0, 0), |it| (it.group, it.binding));
    let problem = Problem::new(format!(
        "{} have the same `@group({group}) @binding({binding})`, and `{}` uses more than one",
        names.join(" and "),
        index.declaration(entry_point).name,
    ));
    sharing.into_iter().rev().fold(problem, |problem, it| problem.at(it.place))
}

fn locate(span: Span, linked: &Linked) -> Option<Place> {
    linked.locate(span.to_range()?)
}

/// Undoes the renaming of declarations whose names clashed.
fn with_users_names(message: &str, index: &Index) -> String {
    let is_in_name = |letter: char| letter == '_' || letter.is_alphanumeric();
    let pieces = message.split_inclusive(|letter| !is_in_name(letter)).flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|it| !is_in_name(it)).len());
        let name = index.item(word).and_then(|item| item.name);
        [name.map_or(word, |name| index.linked.spelling(index.linked.text.origins[name])), rest]
    });
    pieces.collect()
}

struct Wording<'a> {
    module: &'a Module,
    function: Option<&'a Function>,
    index: &'a Index<'a>,
}

impl Wording<'_> {
    fn plain(&self, message: &str) -> String {
        let mut plain = self.without_handles(&with_wgsl_types(message, self.module));
        plain = plain.replace(" '", " `").replace("' ", "` ");
        for stage in ["Vertex", "Fragment", "Compute", "Task", "Mesh"] {
            let rest = plain.strip_prefix("Entry point ");
            if let Some((name, rest)) = rest.and_then(|it| it.split_once(&format!(" at {stage}"))) {
                plain = format!("the {} entry point `{name}`{rest}", stage.to_lowercase());
            }
        }
        if let [first, b'a'..=b'z' | b' ', ..] = plain.as_bytes() {
            let first = first.to_ascii_lowercase() as char;
            plain.replace_range(..1, first.encode_utf8(&mut [0; 4]));
        }
        with_users_names(&naga_words::tidy(&plain), self.index)
    }

    /// Puts the user's code for each `[7]` and `Some([7])`.
    fn without_handles(&self, message: &str) -> String {
        let mut pieces = message.split('[');
        let mut plain = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let handle =
                piece.split_once(']').and_then(|(it, rest)| Some((it.parse().ok()?, rest)));
            let Some((handle, mut rest)) = handle else {
                plain = format!("{plain}[{piece}");
                continue;
            };
            if let (Some(before), Some(after)) =
                (plain.strip_suffix("Some("), rest.strip_prefix(')'))
            {
                (plain, rest) = (before.to_owned(), after);
            }
            plain.truncate(plain.trim_end().len());
            if plain.ends_with("Argument") {
                plain += &format!(" {}", handle + 1);
            } else if let Some(code) = self.code(&plain, handle).filter(|_| !rest.starts_with(" '"))
            {
                plain += &format!(" `{code}`");
            }
            plain += rest;
        }
        plain
            .replace("expression None", "with no value")
            .replace("type None", "type, which is none")
    }

    fn code(&self, before: &str, handle: usize) -> Option<String> {
        let module = self.module;
        if before.ends_with("Call to") {
            return module.functions.iter().nth(handle)?.1.name.clone();
        }
        if before.ends_with("Global variable") {
            return module.global_variables.iter().nth(handle)?.1.name.clone();
        }
        if BEFORE_TYPES.iter().any(|word| before.ends_with(word)) && !is_of_value(before) {
            return Some(module.to_ctx().type_to_string(module.types.iter().nth(handle)?.0));
        }
        let expressions = self.function.map_or(&module.global_expressions, |it| &it.expressions);
        let (handle, mut expression) = expressions.iter().nth(handle)?;
        if let Expression::Load { pointer } = *expression {
            expression = &expressions[pointer];
        }
        if let (Expression::LocalVariable(local), Some(function)) = (expression, self.function) {
            return function.local_variables[*local].name.clone();
        }
        let code = self.index.linked.text.text.get(expressions.get_span(handle).to_range()?)?;
        (code.len() <= MAX_QUOTE).then(|| code.to_owned())
    }
}

/// The messages that say "type" and go on with an expression.
fn is_of_value(before: &str) -> bool {
    ["Base type", "(exact) type", "(bias) type"].iter().any(|words| before.ends_with(words))
}

/// Puts `vec3<f32>` for `Vector { size: Tri, scalar: Scalar { kind: Float, width: 4 } }`.
fn with_wgsl_types(message: &str, module: &Module) -> String {
    use VectorSize::{Bi, Quad, Tri};
    let mut message = message.to_owned();
    let scalars = [Scalar::F16, Scalar::F32, Scalar::F64, Scalar::BOOL];
    for scalar in scalars.into_iter().chain([Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64]) {
        let vectors = [Bi, Tri, Quad].map(|size| TypeInner::Vector { size, scalar });
        let matrices = [Bi, Tri, Quad]
            .map(|columns| [Bi, Tri, Quad].map(|rows| TypeInner::Matrix { columns, rows, scalar }));
        let types = vectors.into_iter().chain(matrices.into_iter().flatten());
        for ty in types.chain([TypeInner::Scalar(scalar)]) {
            let name = format!(
                "`{}`",
                module.to_ctx().type_resolution_to_string(&TypeResolution::Value(ty.clone()))
            );
            message = message.replace(&format!("Value({ty:?})"), &name);
            message = message.replace(&format!("{ty:?}"), &name);
        }
    }
    for (handle, _) in
        module.types.iter().filter(|_| message.contains("Handle([")).collect::<Vec<_>>()
    {
        let name = format!("`{}`", module.to_ctx().type_to_string(handle));
        message = message.replace(&format!("Handle({handle:?})"), &name);
    }
    message
}

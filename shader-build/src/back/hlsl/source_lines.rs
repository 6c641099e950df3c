//! Leads a debugger from the DXIL of a translation back to the user's source.
//!
//! naga's writer does not say which text came from which statement. So before each statement, the
//! IR is made to store a number in a variable of ours, and those stores mark the text.
//!
//! DXC's debug information ignores `#line`, but it places code from a macro where the macro is used.
//! So DXC gets each of the user's files with its lines as comments, and a macro at the start of each:
//! `L12 // return level * 3.0;`. The translation defines those macros as its code, and includes the
//! file once for each stretch of code whose lines go downwards.

use std::fmt::Write;

use naga::{AddressSpace, Block, Expression, GlobalVariable, Literal, Span, Statement};

use crate::ir::edit::functions_mut;
use crate::ir::{Program, Refusal};
use crate::model::source::SourcePath;
use crate::unit::Part;

const VARIABLE: &str = "shader_build_statement";

/// Gives the span of the statement that each number stands for.
pub fn number_statements(program: &mut Program) -> Result<Vec<Span>, Refusal> {
    let mut spans = Vec::new();
    program.edit(|module, _| {
        let inner = naga::TypeInner::Scalar(naga::Scalar::U32);
        let variable = GlobalVariable {
            name: Some(VARIABLE.into()),
            space: AddressSpace::Private,
            binding: None,
            ty: module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED),
            init: None,
            memory_decorations: Default::default(),
        };
        let variable = module.global_variables.append(variable, Span::UNDEFINED);
        for function in functions_mut(module) {
            let mut add = |expression| function.expressions.append(expression, Span::UNDEFINED);
            let pointer = add(Expression::GlobalVariable(variable));
            number_block(&mut function.body, &mut |span| {
                spans.push(span);
                let value = add(Expression::Literal(Literal::U32(spans.len() as u32 - 1)));
                Statement::Store { pointer, value }
            });
        }
    })?;
    Ok(spans)
}

fn number_block(block: &mut Block, store: &mut impl FnMut(Span) -> Statement) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        if span.is_defined() {
            block.push(store(span), Span::UNDEFINED);
        }
        match &mut statement {
            Statement::Block(inner) => number_block(inner, store),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                number_block(first, store);
                number_block(second, store);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|it| number_block(&mut it.body, store))
            }
            _ => {}
        }
        block.push(statement, span);
    }
}

/// Code that comes from one file, with a line of that file for each piece. The lines rise.
struct Stretch {
    file: usize,
    pieces: Vec<(usize, String)>,
}

struct Files<'a> {
    part: &'a dyn Part,
    /// Each with its text and the starts of its lines.
    found: Vec<(SourcePath, &'a str, Vec<usize>)>,
}

impl Files<'_> {
    /// The file's index, and the line from 1.
    fn locate(&mut self, span: Span) -> Option<(usize, usize)> {
        let place = self.part.locate(span)?;
        let file = self.found.iter().position(|it| it.0 == place.file).unwrap_or(self.found.len());
        if file == self.found.len() {
            let source = self.part.file(&place.file)?;
            self.found.push((place.file, source.text(), source.line_starts()));
        }
        Some((file, self.found[file].2.partition_point(|start| *start <= place.span.start)))
    }
}

/// Each file for DXC, with its text. The first, named `own`, keeps the functions that we or naga added.
pub fn spread(text: &str, own: &str, spans: &[Span], part: &dyn Part) -> Vec<(String, String)> {
    let mut files = Files { part, found: Vec::new() };
    let mut locate = |line: &str| {
        let number = line.trim().strip_prefix(VARIABLE)?.strip_prefix(" = ")?.strip_suffix("u;")?;
        files.locate(*spans.get(number.parse::<usize>().ok()?)?)
    };
    // An `Err` is a line that stays where it is.
    let mut code = Vec::<Result<Stretch, &str>>::new();
    for function in text.split_inclusive("\n}\n") {
        let mut current = function.lines().find_map(&mut locate);
        for line in function.lines() {
            if line.contains(VARIABLE) {
                current = locate(line).or(current);
                continue;
            }
            let fits_macro = !line.contains('#') && !line.contains("//") && !line.ends_with('\\');
            match (current.filter(|_| fits_macro), code.last_mut()) {
                (None, _) => code.push(Err(line)),
                (Some((file, at)), Some(Ok(Stretch { file: last, pieces })))
                    if *last == file && pieces.last().is_some_and(|it| it.0 <= at) =>
                {
                    match pieces.last_mut().filter(|it| it.0 == at) {
                        Some((_, piece)) => _ = write!(piece, " {}", line.trim()),
                        None => pieces.push((at, line.trim().into())),
                    }
                }
                (Some((file, at)), _) => {
                    code.push(Ok(Stretch { file, pieces: vec![(at, line.trim().into())] }))
                }
            }
        }
    }

    let count = files.found.iter().map(|it| it.2.len()).max().unwrap_or(0);
    // naga puts an underscore after any name that ends in a digit, so these are free.
    let name = |line: usize| format!("L{line:0width$}", width = count.to_string().len());
    let mut main = String::from_iter((1..=count).map(|line| format!("#define {}\n", name(line))));
    for item in code {
        match item {
            Err(line) => _ = writeln!(main, "{line}"),
            Ok(Stretch { file, pieces }) => {
                let define = |at, code| format!("#undef {0}\n#define {0} {code}\n", name(at));
                main.extend(pieces.iter().map(|(at, code)| define(*at, code.as_str())));
                _ = writeln!(main, "#include \"{}\"", files.found[file].0.portable_name());
                main.extend(pieces.iter().map(|(at, _)| define(*at, "")));
            }
        }
    }
    let embedded = files.found.iter().map(|(path, text, _)| {
        let lines = text.split('\n').enumerate().map(|(index, line)| {
            // A backslash at the end would take the next macro into the comment.
            let line = line.trim_end_matches(|c: char| c == '\\' || c.is_whitespace());
            format!("{} // {}\n", name(index + 1), line.replace('\r', " "))
        });
        (path.portable_name(), lines.collect())
    });
    std::iter::once((own.to_owned(), main)).chain(embedded).collect()
}

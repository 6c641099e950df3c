//! The error of a pass.

use naga::Span;

use super::naga_words;

/// Why a target cannot hold a shader, and where in the IR.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub span: Span,
    pub help: Option<String>,
}

impl Refusal {
    pub fn new(reason: impl Into<String>, span: Span) -> Self {
        Self { reason: reason.into(), span, help: None }
    }

    /// Refuses the construct at `found`, if a search found one.
    pub fn any(found: Option<Span>, reason: &str) -> Result<(), Self> {
        found.map_or(Ok(()), |span| Err(Self::new(reason, span)))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// An error of naga's validator, told by its innermost cause at its narrowest span.
    pub fn invalid(error: &naga::WithSpan<naga::valid::ValidationError>) -> Self {
        let span = error.spans().last().map_or(Span::UNDEFINED, |(span, _)| *span);
        match naga_words::causes(error.as_inner()).find_map(naga_words::retell) {
            Some(retold) => {
                let reason = naga_words::tidy(&retold.message);
                Self { help: retold.help.map(Into::into), ..Self::new(reason, span) }
            }
            None => {
                let cause = naga_words::causes(error.as_inner()).last().unwrap_or(error);
                Self::new(naga_words::tidy(&cause.to_string()), span)
            }
        }
    }
}

//! Why a command could not run at all.

use std::path::Path;

use shader_build::{Diagnostic, Level};

/// Wrong usage or settings, which give the exit status 2.
#[derive(Debug)]
pub struct Failure {
    pub package: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Failure {
    pub fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        format!("cannot {action} {}: {error}", path.display()).into()
    }

    pub fn in_package(self, package: Option<&str>) -> Self {
        Self { package: package.map(str::to_owned), ..self }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { package: None, diagnostics: vec![Diagnostic::plain(Level::Error, message)] }
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<shader_build::Error> for Failure {
    fn from(error: shader_build::Error) -> Self {
        Self { package: None, diagnostics: error.diagnostics().to_vec() }
    }
}

//! Telling a compiler's answer from its crash.
//!
//! Callers act on a refusal: they try a higher shader model or Vulkan version, and cache what comes
//! of that. So a run is a refusal only if the compiler ended by itself and named an error, and a
//! success only if its output is whole. All else is a crash.

use std::process::{ExitStatus, Output};

use super::invocation::{Invocation, Outcome};
use crate::model::problem::Problem;

/// What a compiler, its runtime or a shell around it prints when the fault is not the shader's.
const SIGNS_OF_A_CRASH: &[&str] = &[
    "internal compiler error",
    "llvm error",
    "unreachable executed",
    "argument of incompatible type",
    "assertion",
    "terminate called",
    "segmentation fault",
    "stack overflow",
    "access violation",
    "unhandled exception",
    "unhandled page fault",
    "out of memory",
    "bad_alloc",
    "cannot allocate memory",
    "no space left",
    "not enough space",
    "quota exceeded",
    "failed to open file",
    "unable to open",
    "cannot write",
];
/// DXC's answers to options that it is too old for, or was built without.
const REFUSED_OPTIONS: &[&str] = &["invalid profile", "SPIR-V CodeGen not available"];
/// How many of the last lines of its log the report of a crash shows.
const SHOWN_LINES: usize = 5;

/// Tells whether the files that a compiler wrote are complete.
pub type IsWhole<'a> = &'a dyn Fn(&[Vec<u8>]) -> bool;

/// `written` are the outputs, if all of them are there.
pub fn judge(
    invocation: &Invocation,
    run: &Output,
    written: Option<Vec<Vec<u8>>>,
    is_whole: IsWhole,
) -> Result<Outcome, Problem> {
    let log = String::from_utf8_lossy(&[&run.stdout[..], &run.stderr].concat()).replace('\r', "");
    let (name, status, inputs) = (invocation.tool.name(), run.status, &invocation.inputs);
    let names_error = log.lines().any(|line| inputs.iter().any(|(file, _)| is_error(line, file)));
    let message = match written {
        Some(outputs) if status.success() && is_whole(&outputs) => {
            return Ok(Outcome { outputs: Some(outputs), log });
        }
        _ if is_violent(status) || (!status.success() && tells_of_a_crash(&log, inputs)) => {
            format!("{name} crashed ({status})")
        }
        Some(_) if status.success() => format!("the output of {name} is cut short or damaged"),
        _ if names_error && !tells_of_a_crash(&log, inputs) => {
            return Ok(Outcome { outputs: None, log });
        }
        _ => format!("{name} wrote nothing and named no error ({status})"),
    };
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
    Err(last.iter().fold(Problem::new(message), Problem::note).help(format!(
        "check that memory and the temporary folder are not full, or try another release of {name}"
    )))
}

/// Whether something other than the compiler's own `exit` ended it.
fn is_violent(status: ExitStatus) -> bool {
    match status.code().map(i32::cast_unsigned) {
        // A signal, also as a shell or `timeout` around the compiler reports it.
        None | Some(124..=192) => true,
        // Windows: a breakpoint, no memory, and the exceptions of the system and of LLVM. Other
        // codes from 0x8000_0000 on are how DXC refuses.
        Some(0x8000_0003 | 0x8007_000e | 0xc000_0000..) => true,
        Some(_) => false,
    }
}

fn is_error(line: &str, file: &str) -> bool {
    let starts = ["error: ", "fatal error: ", "ERROR: ", "Missing functionality: ", "error[E"];
    starts.iter().any(|start| line.starts_with(start))
        || (line.contains(file) && line.contains(" error: "))
        // slangc's second field is the level.
        || line.split('\t').nth(1).is_some_and(|level| matches!(level, "error" | "fatal error"))
        || REFUSED_OPTIONS.iter().any(|refusal| line.contains(refusal))
}

/// A log quotes the shader, whose own words prove nothing.
fn tells_of_a_crash(log: &str, inputs: &[(String, Vec<u8>)]) -> bool {
    log.lines().any(|line| {
        let is_from = |(file, text): &(String, Vec<u8>)| {
            line.contains(&format!("{file}:"))
                || line.contains(&format!("{file}\t"))
                || String::from_utf8_lossy(text).contains(line.trim())
        };
        let lower = line.to_lowercase();
        SIGNS_OF_A_CRASH.iter().any(|sign| lower.contains(sign)) && !inputs.iter().any(is_from)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::Tool;

    const TEXT: &str = "#error out of memory\nint assertion = x;\n";

    fn exited(code: u8) -> ExitStatus {
        #[cfg(unix)]
        return std::os::unix::process::ExitStatusExt::from_raw(i32::from(code) << 8);
        #[cfg(windows)]
        return std::os::windows::process::ExitStatusExt::from_raw(code.into());
    }

    fn is_refusal(status: ExitStatus, log: &str) -> bool {
        let run = Output { status, stdout: Vec::new(), stderr: log.into() };
        let inputs = vec![("shader.hlsl".into(), TEXT.into())];
        let invocation = Invocation { tool: Tool::Dxc, arguments: vec![], inputs, outputs: vec![] };
        judge(&invocation, &run, None, &|_| true).is_ok()
    }

    #[test]
    fn a_refusal_needs_an_orderly_end_and_an_error() {
        let error = "shader.hlsl:2:17: error: use of undeclared identifier 'x'\nint assertion = x;";
        for log in [
            error,
            "shader.hlsl:1:2: error: out of memory\n#error out of memory",
            "error: validation errors\n",
            "ERROR: Linking fragment stage: Missing entry point",
            "dxc failed : SPIR-V CodeGen not available. Please recompile",
        ] {
            assert!(is_refusal(exited(5), log), "{log}");
            assert!(!is_refusal(exited(139), log), "{log}");
        }
        for log in [
            "",
            "shader.hlsl:1:1: warning: unused",
            "dxc failed : error code 0x80004005.",
            "error: cast<X>() argument of incompatible type!",
            "ERROR: Failed to open file: shader.out",
            &format!("{error}\nInternal compiler error: access violation"),
        ] {
            assert!(!is_refusal(exited(1), log), "{log}");
        }
    }

    #[test]
    #[cfg(windows)]
    fn an_exception_is_a_crash_and_a_failing_result_is_not() {
        let status = std::os::windows::process::ExitStatusExt::from_raw;
        assert!(is_refusal(status(0x8000_4005), "error: no"));
        assert!(!is_refusal(status(0xc000_0005), "error: no"));
    }
}

//! What the tests of the passes share.

use rspirv::spirv::Op;

use super::{ON_SPIRV, Pass, run};
use crate::back::spirv::case::Case;
use crate::spirv::module::Module;
use crate::spirv::testing::from_wgsl;

/// Runs the list on what naga writes for `source`, first without `pass` and then whole, and tells
/// a `fact` about each result. The first changes once naga no longer needs the pass.
pub fn facts<T>(pass: Pass, source: &str, fact: impl Fn(&Module) -> T) -> [T; 2] {
    facts_for(&Case { is_from_naga: true, ..Case::default() }, pass, source, fact)
}

pub fn facts_for<T>(case: &Case, pass: Pass, source: &str, fact: impl Fn(&Module) -> T) -> [T; 2] {
    let mut others = ON_SPIRV.to_vec();
    others.retain(|(_, other)| !std::ptr::fn_addr_eq(*other, pass));
    [&others[..], ON_SPIRV].map(|passes| fact(&run(passes, from_wgsl(source), case).unwrap()))
}

pub fn count(op: Op) -> impl Fn(&Module) -> usize {
    move |module| module.all(op).count()
}

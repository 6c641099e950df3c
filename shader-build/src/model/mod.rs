//! Plain data, which every other folder uses.

pub mod diagnostic;
#[allow(missing_docs, reason = "reached from outside only through `driver`")]
pub mod interface;
pub mod needs;
pub mod problem;
#[allow(missing_docs, reason = "reached from outside only through `driver`")]
pub mod settings;
#[allow(missing_docs, reason = "reached from outside only through `driver`")]
pub mod shader;
#[allow(missing_docs, reason = "reached from outside only through `driver`")]
pub mod source;
pub mod stamp;

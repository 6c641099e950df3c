//! What GLSL and HLSL can say about a variable, a sample or a texel atomic, and naga's IR cannot.
//!
//! The IR holds the nearest thing that is valid, and a table beside it says what is really meant.
//! For `coherent uniform image2D t`, the IR has a plain storage texture and the table has
//! [`Mark::Coherent`] on it.
//!
//! The table knows a declaration by its span. Handles would not do, since compaction numbers them
//! anew, and neither would names, which targets change. A span stays with a declaration and with
//! every copy of it, as errors need that too.
//!
//! Each target lists the marks that it writes, and is refused any other before its first pass.

mod placeholder;
mod sample;
mod table;

pub use placeholder::{append, write_body};
pub use sample::{Level, MarkedSample, Sample};
pub use table::{Mark, Marks};

//! Typed buffers over any engine's handle.

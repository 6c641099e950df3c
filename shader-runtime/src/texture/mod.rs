//! Typed textures and samplers over any engine's handle.

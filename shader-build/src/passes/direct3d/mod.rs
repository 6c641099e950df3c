//! Passes that HLSL needs.

//! An interface from SPIR-V.

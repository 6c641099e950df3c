//! Types with a shader's exact layout.

//! Settings, discovery, the cache's keys and the output folder.

mod cache;
mod files;
mod names;
mod scopes;
mod settings;
mod stages;
mod strays;
mod workspace;

/// A shader whose artifacts differ for each `shade`.
fn fragment(shade: impl std::fmt::Display) -> String {
    format!("@fragment\nfn main() -> @location(0) vec4f {{\n    return vec4f(f32({shade}));\n}}\n")
}

/// Every target that needs only cargo.
const TARGETS: &str = r#"targets = ["spirv", "msl", "hlsl", "glsl-es", "wgsl"]"#;

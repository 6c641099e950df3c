//! The user's names, without what each compiler adds to them.

pub fn structure(name: &str) -> &str {
    // DXC's `type.ConstantBuffer.Light`, and a path of Rust or HLSL.
    let name =
        name.strip_prefix("type.").map_or(name, |rest| rest.rsplit('.').next().unwrap_or(rest));
    let name = name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name);
    // Slang makes a copy of a struct for each layout.
    let name = name.strip_prefix("SLANG_ParameterGroup_").unwrap_or(name);
    let layouts = ["_std140", "_std430", "_natural", "_scalar"];
    layouts.iter().find_map(|layout| name.strip_suffix(layout)).unwrap_or(name)
}

pub fn variable(name: &str) -> String {
    match name.strip_prefix("counter.var.") {
        Some(buffer) => format!("{buffer}_counter"),
        None => name.trim_start_matches('$').to_owned(),
    }
}

/// DXC's `in.var.TEXCOORD0`, and Slang's `input.uv`.
pub fn varying(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

pub fn unnamed_override(id: &str) -> String {
    format!("constant_{id}")
}

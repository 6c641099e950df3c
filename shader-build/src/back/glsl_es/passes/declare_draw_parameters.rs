//! Reads a draw's first vertex and first instance from uniforms. GLSL ES has no such variables.

/// Each uniform's slot and symbol, and what naga writes in its place. naga itself adds the second
/// to `gl_InstanceID`.
pub const DRAW_PARAMETERS: [[&str; 3]; 2] = [
    ["first_vertex", "naga_vs_first_vertex", "uint(gl_BaseVertex)"],
    ["first_instance", "naga_vs_first_instance", "uint(gl_BaseInstance)"],
];

pub fn declare_draw_parameters(text: &mut String) {
    for [_, symbol, variable] in DRAW_PARAMETERS {
        let declaration = format!("uniform uint {symbol};\n");
        // Only the entry point reads them, and it comes last.
        if let Some(main) = text.rfind("void main()").filter(|_| text.contains(variable)) {
            if !text.contains(&declaration) {
                text.insert_str(main, &format!("{declaration}\n"));
            }
            *text = text.replace(variable, symbol);
        }
    }
}

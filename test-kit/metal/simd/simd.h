// The vector types of Metal, which `metal_stdlib` has declared already.

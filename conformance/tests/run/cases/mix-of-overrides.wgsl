// naga has no code to evaluate `mix` when it sets overrides.
// out: 3.0 3.5 2.5
@group(0) @binding(0) var<storage, read_write> result: array<f32, 3>;
override far = 4.0;
override part = 0.25;
override middle = mix(far, 2.0, 0.5);
override nested = 2 * mix(1, mix(far, middle, 0), part);
var<private> start = mix(2, 4, part);
@compute @workgroup_size(1) fn main() { result = array(middle, nested, start); }

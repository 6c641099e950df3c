// A function needs no `return` at an end that it cannot reach.
// in: 40
// out: 5 1 2 42
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
@group(0) @binding(1) var<storage> given: u32;
struct Found { at: u32 }
fn halve(start: u32) -> u32 {
    var x = start;
    loop { if x < 8 { return x; } x /= 2; }
}
fn early() -> u32 { return 1; let late = 2; }
fn nested(x: u32) -> array<u32, 1> {
    if x > 1 { for (;;) { switch x { case 0 { break; } default { return array(2); } } } } else { return array(3); }
}
fn search(start: u32) -> Found {
    var at = start;
    loop { if at % 7 == 0 { return Found(at); } continuing { at++; } }
}
@compute @workgroup_size(1) fn main() {
    result[0] = halve(given);
    result[1] = early();
    result[2] = nested(given)[0];
    result[3] = search(given).at;
}

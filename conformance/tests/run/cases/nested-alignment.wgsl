// A struct is as aligned as its most aligned member, also inside another struct or an array.
// out: 1 0 0 0 2 0 0 0 3 0 0 0 4 0 0 0 0 0 0 0 5
struct Inner { x: u32, @align(16) y: u32 }
struct Middle { cells: array<Inner, 1> }
struct Outer { first: u32, inner: Inner, after: u32, middle: Middle }
@group(0) @binding(0) var<storage, read_write> result: Outer;
@compute @workgroup_size(1) fn main() {
    result.first = 1;
    result.inner = Inner(2, 3);
    result.after = 4;
    result.middle.cells[0].y = 5;
}

// An abstract array takes the type of the arrays beside it.
// in: 9
// out: 2 9 2.5 3.0
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
@group(0) @binding(1) var<storage> given: u32;
const GRID = array(array(1, 2.5), array(3, 4));
@compute @workgroup_size(1) fn main() {
    result[0] = array(array(given, 1), array(2, 3))[1][0];
    result[1] = array(array(2, 3), array(1, given))[1][1];
    result[2] = bitcast<u32>(GRID[0][given - 8]);
    result[3] = bitcast<u32>(GRID[given - 8][0]);
}

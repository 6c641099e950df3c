// What would be an error in a constant has a result when it comes through a `let`.
// in: 7
// out: 7 0 14 7 0 4 2 6
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
@group(0) @binding(1) var<storage> given: u32;
@compute @workgroup_size(1) fn main() {
    let zero = 0u;
    let one = 1u;
    let far = 33u;
    result[0] = given / zero;
    result[1] = given % (one - 1);
    result[2] = given << far;
    var copy = given;
    let nothing = vec2u(0, 1);
    copy /= nothing.x;
    result[3] = copy;
    let past = 100;
    if given == 0 { result[past] = 1; }
    const LENGTH = 4u;
    let length = LENGTH;
    var cells: array<u32, LENGTH>;
    cells[3] = length;
    result[5] = cells[3];
    result[6] = u32(true || 1 / 0 == 0) + 1;
    var three = 3;
    result[7] = u32(three--three);
}

// DXC crashes on a copy of an array's only element, if that holds a matrix.
// out: reference
struct Item { tag: f32, turn: mat2x3f }
struct Box { items: array<Item, 1> }
struct Result { one: array<Item, 1>, boxes: array<Box, 1>, grid: array<array<Item, 1>, 1>, sums: array<vec3f, 3> }
@group(0) @binding(0) var<storage, read_write> result: Result;
@group(0) @binding(1) var<storage> given: array<Item, 2>;
var<private> pairs: array<array<mat2x3f, 2>, 1>;
fn sum(item: Item) -> vec3f { return item.turn[0] + 2 * item.turn[1] + item.tag; }
fn first(items: array<Item, 1>) -> vec3f { return sum(items[0]); }
@compute @workgroup_size(1) fn main() {
    var one = array(given[1]);
    one[0].tag += 1;
    let item = one[0];
    pairs[0][1] = item.turn;
    let pair = pairs[0];
    result.one = one;
    result.boxes = array(Box(one));
    result.grid = array(one);
    result.sums = array(sum(item), first(one), pair[1][1]);
}

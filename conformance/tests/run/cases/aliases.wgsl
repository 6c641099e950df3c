// An alias is the type that it stands for, even where a local hides that type's name.
// in: 5 6
// out: 6 5 0 11 3
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
@group(0) @binding(1) var<storage> given: Pair;
alias Count = u32;
alias Pair = array<Count, LENGTH>;
alias Both = Pair;
alias Lanes = vec2<Count>;
alias Link = ptr<function, Count>;
const LENGTH = 2;
fn second(pair: Both) -> Count { return pair[1]; }
fn bump(count: Link) { *count += 1; }
@compute @workgroup_size(1) fn main() {
    result[0] = second(array(given[0], given[1]));
    let sides: array<Count, 2> = array<u32, 2>(given[0], given[1]);
    result[1] = sides[0];
    result[2] = Lanes().x + vec2u().y;
    let u32 = given[0];
    let LENGTH = given[1];
    let pair = Pair(u32, LENGTH);
    result[3] = Count(pair[0] + pair[1]);
    var count = Count(2);
    bump(&count);
    result[4] = count;
}

// Pointers to buffers, to workgroup memory and to parts of variables, passed on through calls.
// in: 1 2 3 4 5 6 7 8
// out: 0 7 0 9 8 3 12 21 2 5 31
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
struct Table { rows: array<vec4u, 2> }
struct Nest { before: u32, cells: array<u32, 3> }
@group(0) @binding(1) var<storage> words: array<u32>;
@group(0) @binding(2) var<uniform> table: Table;
var<workgroup> counts: array<atomic<u32>, 2>;
var<private> own: Nest;
fn store(cell: ptr<storage, u32, read_write>, result: u32) { *cell = result; }
fn store_in(all: ptr<storage, array<u32, 64>, read_write>, at: u32, value: u32) { store(&all[at], value); }
fn last(row: ptr<uniform, vec4u>) -> u32 { return row.w; }
fn third(all: ptr<storage, array<u32>>) -> u32 { return (*all)[2]; }
fn count(counter: ptr<workgroup, atomic<u32>>) -> u32 { return atomicAdd(counter, 6u) + 6u; }
fn set_own(cell: ptr<private, u32>) { *cell = 21; }
fn add(cell: ptr<function, u32>, amount: u32) { *cell += amount; }
fn add_to_cells(cells: ptr<function, array<u32, 3>>, at: i32) { add(&cells[at], 2u); }
fn swap(a: ptr<function, u32>, b: ptr<function, u32>) { let old = *a; *a = *b; *b = old; }
fn next() -> u32 { own.before++; return own.before; }
@compute @workgroup_size(1) fn main() {
    var at = 1;
    let cell = &result[at];
    at = 2;
    store(cell, 7u);
    store_in(&result, 3u, 9u);
    result[4] = last(&table.rows[at - 1]);
    result[5] = third(&words);
    _ = count(&counts[1]);
    result[6] = count(&counts[at - 1]);
    set_own(&own.cells[2]);
    result[7] = own.cells[2];
    var nest: Nest;
    var lone = 5u;
    add_to_cells(&nest.cells, 1);
    result[8] = nest.cells[1];
    swap(&nest.before, &lone);
    result[9] = nest.before;
    for (let far = &result[next() + 9]; own.before < 3; own.before++) { store(far, 29 + own.before); }
}

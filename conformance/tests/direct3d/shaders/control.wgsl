struct Counters { count: atomic<u32>, least: atomic<i32> }

@group(0) @binding(2) var<storage, read_write> counters: Counters;

var<workgroup> tally: array<atomic<i32>, 2>;

fn pick(n: u32) -> u32 {
    var sum = 0u;
    for (var k = 0u; k < n; k++) {
        switch k {
            case 1u, 3u: { continue; }
            case 2u, default: { if k == 6u { break; } sum += k; }
            case 4u: { switch n { default: { continue; } } }
        }
        sum *= 2u;
    }
    return sum;
}

@compute @workgroup_size(1)
fn main() {
    put(pick(8u + zero()));
    atomicStore(&counters.count, 5u);
    atomicStore(&counters.least, 5);
    put(atomicSub(&counters.count, 2u));
    put(u32(atomicMin(&counters.least, -3)));
    put(u32(atomicLoad(&counters.least)));
    put(atomicCompareExchangeWeak(&counters.count, 3u, 9u).old_value);
    put(u32(atomicSub(&tally[zero()], -4)));
    put(u32(atomicMax(&tally[0], -9)));
    put(arrayLength(&input));
    var n = zero();
    loop {
        let before = n;
        n += 10u;
        continuing {
            put(before);
            break if before > 5u;
        }
    }
    var small = array(1u, 2u, 3u);
    put(small[2u + zero()]);
}

// out: 7 0 0x80000000 0xfffffffe 0x04ff0202 0x08000402 5 33
@group(0) @binding(0) var<storage, read_write> out: array<u32>;

fn twice(x: u32) -> u32 { return x * 2; }

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
    out[0] = 7 / zero;
    out[1] = 7 % zero;
    out[2] = u32(i32(zero + 0x80000000) / (i32(zero) - 1));
    out[3] = abs(zero - 2);
    out[4] = pack4xU8Clamp(vec4(1, 2, 300, 4) + zero) + 1;
    out[5] = pack4xU8(vec4(1, 2, 256, 4) + zero) * 2;
    var table = array(3u, 4u, 5u);
    out[6] = table[zero + 100];
    var i = zero;
    var sum = 0u;
    loop {
        let before = i;
        let doubled = twice(i);
        i += 1;
        continuing {
            sum += before * 9 + doubled;
            break if before == 2;
        }
    }
    out[7] = sum;
}

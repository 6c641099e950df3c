// A `continue` leaves every `switch` around it, whether that has one body or several.
// out: 0 2 2 0
@group(0) @binding(0) var<storage, read_write> result: array<u32, 4>;
@compute @workgroup_size(1) fn main() {
    for (var turn = 0; turn < 2; turn++) {
        switch result[3] {
            default {
                result[1]++;
                switch result[3] {
                    case 0 {
                        switch result[3] { case 1, default { result[2]++; continue; result[0] = min(result[1], 7); } }
                        result[0] += 1;
                    }
                    default {}
                }
                result[0] += 10;
            }
        }
        result[0] += 100;
    }
}

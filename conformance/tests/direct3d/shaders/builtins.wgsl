@compute @workgroup_size(1)
fn main() {
    let x = f(vec4(-3.75, -0.25, 0.0, 2.5));
    let n = i(vec4(-2147483648, -7, 0, 9));
    let m = u(vec4(0u, 1u, 0x80u, 0xffffffffu));

    put_f(select(vec4(2.0), vec4(7.0), x < vec4(0.0)));
    put_f(sign(x));
    put_f(trunc(x));

    put_f(select(x, -x, x.w > 0.0));
    put_i(select(n, vec4(1), n == vec4(0)));
    put_u(vec4u(select(vec4(true), vec4(false), m > vec4(1u))));
    put_f(vec4(floor(select(1.5, 2.5, x.x < 0.0)), trunc(x.x) / 2.0, sign(x.y) / 2.0, trunc(x.w * 1e20)));
    put_i(sign(n));
    put_f(bitcast<vec4f>(x));
    put_i(bitcast<vec4i>(m));
    put_u(bitcast<vec4u>(m));

    put_i(n / i(vec4(-1, 2, 0, 0)));
    put_i(n % i(vec4(-1, 2, 0, -4)));
    put_u(m / u(vec4(0u, 0u, 3u, 2u)));
    put_u(m % u(vec4(0u, 0u, 3u, 2u)));
    put_f(x % f(vec4(2.0, 1.0, 3.0, -2.0)));
    put_i(abs(n));
    put_i(-n);
    put_i(vec4i(x * 1e10));
    put_u(vec4u(x));
    put_i(countLeadingZeros(n));
    put_u(countLeadingZeros(m));
    put_i(countTrailingZeros(n));
    put_i(firstLeadingBit(n));
    put_u(firstTrailingBit(m));
    put_i(countOneBits(n));
    put_i(extractBits(n, m.y, m.y + 2u));
    put_u(insertBits(m, vec4(5u), m.y, m.y + 2u));
    put_u(vec4(pack4xU8(m) + 1u, pack4xU8Clamp(m) >> 8u, pack4xI8(n), pack4xI8Clamp(n)));
    put_u(vec4(pack4x8snorm(x), pack4x8unorm(x), pack2x16float(x.xy), dot4U8Packed(m.w, m.z)));
    put_f(unpack4x8snorm(m.z));
    put_f(vec4(unpack2x16snorm(m.z << 8u), unpack2x16float(m.z << 7u)));
    put_near(1.0 / atanh(f(vec4(0.25, 0.5, -0.5, 0.75))));
    put_near(asinh(x));
    put_f(frexp(x).fract);
    put_i(frexp(x).exp);
    put_f(modf(x).whole);
    put_f(ldexp(x, i(vec4(1, 2, 3, -1))));
}

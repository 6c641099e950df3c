// Specialized, chosen while it runs, and differentiated.
// out: 9.0 12.0 6.0 4.0 6.0 27.0 7.0 -1.0
interface IShape { float area(); }
struct Square : IShape { float side; float area() { return side * side; } }
struct Box : IShape { float2 size; float area() { return size.x * size.y; } }
struct Stack<T : IShape, let N : int> {
    T items[N];
    property float total {
        get { float sum = 0; for (int i = 0; i < N; i++) sum += items[i].area(); return sum; }
    }
}
extension Square { [mutating] void grow() { side += 1; } }

RWStructuredBuffer<float> result;
StructuredBuffer<float> input;

float twice<T : IShape>(T shape) { return 2 * shape.area(); }
IShape choose(float which) {
    if (which > 0) return Square(input[2]);
    return Box(float2(input[2], input[3]));
}
[Differentiable] float cube(float x) { return x * x * x; }
Optional<float> above(float x, float least) { if (x > least) return x; return none; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var square = Square(input[2]);
    square.grow();
    result[0] = square.area();
    result[1] = twice(Box(float2(input[2], input[3])));
    result[2] = choose(input[0]).area();
    result[3] = choose(input[1]).area();
    Stack<Square, 3> stack = { { Square(input[1]), Square(input[1]), Square(input[2]) } };
    result[4] = stack.total;
    result[5] = fwd_diff(cube)(diffPair(input[3], 1.0)).d;
    for (int i = 0; i < 2; i++) {
        let found = above(input[7 - i], 6.5);
        result[6 + i] = found.hasValue ? found.value : -1;
    }
}

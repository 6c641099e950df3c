// The targets that have no geometry stage still get the vertex stage.
struct Point { float4 position : SV_Position; }

[shader("vertex")]
Point place(float4 position) { return { position }; }

[shader("geometry")] [maxvertexcount(1)]
void pass(point Point corners[1], inout PointStream<Point> stream) { stream.Append(corners[0]); }

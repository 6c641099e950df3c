// A block is a group, in which a resource that nothing uses keeps its binding.
// out: 3.0 4.0 8.0 12.0 14.0
struct Tuning { float3 axis; float gain; float taps[2]; float2 last; }
struct Job {
    RWStructuredBuffer<float> result;
    StructuredBuffer<float> unused;
    ConstantBuffer<Tuning> tuning;
}
ParameterBlock<Job> job;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    job.result[0] = job.tuning.gain;
    for (int tap = 0; tap < 2; tap++) {
        job.result[1 + tap] = job.tuning.taps[tap];
    }
    job.result[3] = job.tuning.last.x;
    job.result[4] = job.tuning.last.y + job.tuning.axis.y;
}

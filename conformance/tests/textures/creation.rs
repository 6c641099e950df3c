//! Every texture type that rustc lets a program create, wgpu creates, with all its views.

use conformance::rustc::Rustc;
use shader_runtime::StorageFormat;

const PRELUDE: &str = "use shader_runtime::wgpu_31::*;";

const SHAPES: [(&str, &str); 7] = [
    ("D1", "4"),
    ("D2", "[4, 2]"),
    ("D2Array", "[4, 2, 3]"),
    ("D3", "[4, 2, 3]"),
    ("Cube", "4"),
    ("CubeArray", "[4, 2]"),
    ("D2Multisampled", "([4, 2], 4)"),
];

const USAGES: [&str; 5] = ["Sampled", "Render", "Storage", "RenderAndStorage", "AtomicStorage"];

const METHODS: [&str; 10] = [
    "mips(0..1)",
    "layer(2, ..)",
    "layers(1..3, ..)",
    "cube(1, ..)",
    "stencil()",
    "storage::<Write>(0)",
    "storage_layer::<Read>(2, 0)",
    "target()",
    "target_at(0, 0)",
    "fill(&gpu.queue, 0, |_| Default::default())",
];

fn formats() -> Vec<String> {
    let others = "Rgba8UnormSrgb Bgra8UnormSrgb Rgb9e5Ufloat Stencil8 Depth16Unorm Depth24Plus \
                  Depth24PlusStencil8 Depth32Float Depth32FloatStencil8";
    let storage = StorageFormat::ALL.iter().map(|format| format!("{format:?}"));
    storage.chain(others.split(' ').map(String::from)).collect()
}

#[test]
fn what_compiles_is_created() {
    let new = |(shape, size): (&str, &str), format: &str, usage: &str| {
        format!(
            "Texture::<{shape}, format::{format}, usage::{usage}>::new(&gpu.device, \"\", {size})"
        )
    };
    // The rules for formats and for shapes meet only in depth and in multisampling.
    let mut cases = Vec::new();
    for format in &formats() {
        cases.extend(USAGES.map(|usage| new(SHAPES[1], format, usage)));
        cases.push(new(SHAPES[6], format, "Render"));
        cases.push(format!("{}.{}", new(SHAPES[1], format, "Sampled"), METHODS[9]));
    }
    for shape in SHAPES {
        for format in ["R32Uint", "Rgba16Float", "Depth24PlusStencil8", "Stencil8"] {
            cases.extend(USAGES.map(|usage| new(shape, format, usage)));
        }
        for (format, usage) in
            [("R32Float", "Storage"), ("R8Unorm", "Render"), ("Depth24PlusStencil8", "Render")]
        {
            cases.extend(METHODS.map(|method| format!("{}.{method}", new(shape, format, usage))));
        }
    }

    let bodies: Vec<_> = cases
        .iter()
        .map(|case| format!("let gpu: conformance::gpu::Gpu = any(); {case}"))
        .collect();
    let errors = Rustc::new().errors_of_each(PRELUDE, &bodies);
    let compiled = cases.iter().zip(errors).filter(|(_, errors)| errors.is_empty());
    let steps: Vec<_> =
        compiled.map(|(case, _)| format!("step(gpu, {case:?}, &|| {{ {case}; }});\n")).collect();
    assert_eq!((steps.len(), cases.len()), (357, 707), "how many compile, of how many");

    // Only the features that a format's own name implies: no adapter-specific ones.
    let program = format!(
        "{PRELUDE}
        fn step(gpu: &conformance::gpu::Gpu, case: &str, work: &dyn Fn()) {{
            if let Err(error) = gpu.catch(work) {{ println!(\"{{case}}: {{error}}\"); }}
        }}
        fn main() {{
            use wgpu::Features as F;
            let gpu = &conformance::gpu::Gpu::noop_with(
                F::TEXTURE_FORMAT_16BIT_NORM | F::DEPTH32FLOAT_STENCIL8 | F::TEXTURE_ATOMIC
                    | F::TEXTURE_INT64_ATOMIC,
            );
            {}
        }}",
        steps.concat()
    );
    assert_eq!(Rustc::new().run_on_each_wgpu(&program).stdout, "");
}

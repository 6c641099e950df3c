//! The examples in `docs/textures.md`, and the table in `docs/mistakes.md`.

use conformance::gpu::Gpu;
use shader_runtime::wgpu_31::{format::*, *};

fn make(device: &wgpu::Device, queue: &wgpu::Queue) {
    let checks = Texture::<D2, R8Unorm>::from_fn(device, queue, "checks", [8, 8], |[x, y, _]| {
        if (x + y) % 2 == 0 { 0 } else { 255 }
    });
    let cascades = RenderTarget::<D2Array, Depth32Float>::new(device, "shadows", [1024, 1024, 4]);
    let nearest_cascade: wgpu::TextureView = cascades.target_at(0, 0);

    let bloom = StorageTexture::<D2, Rgba16Float>::with_mips(device, "bloom", [512, 512], 5);
    let (from, to) = (bloom.mips(0..1), bloom.storage::<Write>(1));

    let linear = Sampler::linear(device, wgpu::AddressMode::Repeat);

    assert!(albedo(device, checks.raw()).is_ok() && albedo(device, cascades.raw()).is_err());
    assert_eq!(nearest_cascade.texture(), cascades.raw());
    assert_eq!(from.raw().texture(), to.raw().texture());
    assert_eq!(linear.clone().into_raw(), *linear.raw());
}

fn albedo(device: &wgpu::Device, loaded: &wgpu::Texture) -> Result<View<D2, Float>, TextureError> {
    View::from_texture(device, loaded)
}

#[test]
fn the_examples_run() {
    let gpu = Gpu::noop();
    make(&gpu.device, &gpu.queue);
}

#[test]
fn each_listed_mistake_is_a_test() {
    let read = |path: &str| std::fs::read_to_string(test_kit::repository(path)).unwrap();
    let tests = ["textures", "data", "bindings"]
        .map(|area| read(&format!("conformance/tests/{area}/mistakes.rs")))
        .concat();
    let page = read("docs/mistakes.md");
    let (compared, with_variants) = page.split_once("## Mistakes with variants").unwrap();
    assert!(page.contains(&format!("each of these {} mistakes", check_rows(compared, &tests))));
    assert!(check_rows(with_variants, &read("conformance/tests/bindings/variants.rs")) > 0);
}

/// Checks that `tests` expect the error of each row of the table in `text`, and counts the rows.
fn check_rows(text: &str, tests: &str) -> usize {
    let rows: Vec<_> = text.lines().filter(|line| line.starts_with("| ")).skip(1).collect();
    for row in &rows {
        let cell = row.trim_end_matches(" |").split(" | ").nth(1).unwrap();
        let says = cell.strip_prefix("`` ").and_then(|text| text.strip_suffix(" ``"));
        assert!(tests.contains(says.unwrap_or(cell.trim_matches('`'))), "no test expects {cell}");
    }
    rows.len()
}

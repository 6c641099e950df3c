//! Uploads land where they should.

use super::Gpu;
use super::typed::{Cube, D2, D2Multisampled, D3, RenderTarget, Texture, format};

#[test]
#[ignore = "needs lavapipe"]
fn texels_are_in_rows_then_layers() {
    let gpu = Gpu::vulkan();
    let number = |[x, y, z]: [u32; 3]| (x + 3 * y + 9 * z) as u8;
    let volume = Texture::<D3, format::R8Uint>::from_fn(
        &gpu.device,
        &gpu.queue,
        "volume",
        [3, 3, 2],
        number,
    );
    assert_eq!(gpu.read_texture(volume.raw()), Vec::from_iter(0..18));
    let cube =
        Texture::<Cube, format::Rg8Uint>::from_fn(&gpu.device, &gpu.queue, "cube", 3, |at| {
            [number(at); 2]
        });
    assert_eq!(gpu.read_texture(cube.raw()), Vec::from_iter((0..108).map(|byte| byte / 2)));
}

#[test]
fn mips_stop_at_one_texel() {
    let gpu = Gpu::noop();
    let texture = Texture::<D2, format::R8Unorm>::with_mips(&gpu.device, "all", [8, 2], u32::MAX);
    assert_eq!(texture.raw().mip_level_count(), 4);
    texture.write(&gpu.queue, 3, &[7]);
}

#[test]
#[should_panic = "mip 1 is 4 by 1 by 1 texels, but 16 were given"]
fn an_upload_of_another_size_says_so() {
    let gpu = Gpu::noop();
    Texture::<D2, format::R8Unorm>::with_mips(&gpu.device, "", [8, 2], 2)
        .write(&gpu.queue, 1, &[0; 16]);
}

#[test]
#[should_panic = "asks for layers 6..7, but the texture has layers 0..6"]
fn a_missing_layer_says_so() {
    Texture::<Cube, format::R8Unorm>::new(&Gpu::noop().device, "", 4).layer(6, ..);
}

#[test]
#[should_panic = "`color` is multisampled"]
fn one_sample_is_not_multisampled() {
    RenderTarget::<D2Multisampled, format::R8Unorm>::new(&Gpu::noop().device, "color", ([4, 4], 1));
}

//! Hot reload: in a game that draws with wgpu.

mod pipelines;

use std::sync::Once;

/// Puts each scratch package's published folder inside that package. Every test starts with it.
fn publish_inside_packages() {
    static SET: Once = Once::new();
    // SAFETY: every other test waits here, or has yet to come here, before it does anything.
    SET.call_once(|| unsafe { std::env::set_var("SHADER_RELOAD_DIR", "published") });
}

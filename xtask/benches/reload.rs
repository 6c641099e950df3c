//! The time from saving a shader of the example game to its publication, and to the changed frame.

#[path = "../tests/game/rig.rs"]
mod rig;

use std::fs;
use std::time::{Duration, Instant};

use rig::Rig;
use shader_build::Target;

const SAVES: usize = 100;
const CROWD: usize = 1000;

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let rig = Rig::new();
    let binary = rig.build("dev");
    // Each save is new to the cache, and swaps the sky between dark and bright.
    let mut saves = 0;
    let mut save = || {
        saves += 1;
        rig.paint_sky(&format!("{}.{saves:04}, 0.0, 0.0", saves % 2 * 4));
    };

    report("a build of the shader alone, with a new cache and no daemon", || {
        save();
        let targets = [
            Target::Wgsl,
            Target::SpirvWgpu,
            Target::Spirv,
            Target::Msl,
            Target::Hlsl,
            Target::GlslEs,
        ];
        let mut config = test_kit::Config::new();
        config.targets(targets).package("example_lighting", rig.path("../lighting/shaders"));
        test_kit::build_files(&[rig.path("shaders/sky.wgsl")], &config).assert_ok();
    });

    let mut daemon = rig.daemon();
    report("save to published", || {
        save();
        assert!(daemon.round());
    });

    let mut game = rig.game(&binary, &[]);
    report("one frame, read back and saved", || game.draw());
    report("save to changed frame", || {
        let was_bright = game.sky()[0] > 160;
        save();
        game.draw_until(|game| (game.sky()[0] > 160) != was_bright);
        assert!(daemon.round());
    });
    drop((game, daemon));

    for index in 0..CROWD {
        let source = format!("@fragment fn main() -> @location(0) f32 {{ return {index}.0; }}");
        fs::write(rig.path(&format!("shaders/crowd{index}.wgsl")), source).unwrap();
    }
    let mut daemon = rig.daemon();
    report(&format!("save to published, among {CROWD} more shaders"), || {
        save();
        assert!(daemon.round());
    });
}

fn report(what: &str, mut work: impl FnMut()) {
    let timed = |_| {
        // People do not save in bursts, and the daemon treats a burst as one round.
        std::thread::sleep(Duration::from_millis(200));
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..SAVES).map(timed).collect();
    times.sort();
    let percentile = |percent: usize| times[(SAVES * percent).div_ceil(100) - 1];
    println!("{what}: median {:.1?}, 99th percentile {:.1?}", percentile(50), percentile(99));
}

//! The example game and the triangle in Chromium, judged by the pixels that it shows.
#![cfg(unix)]

mod chromium;
mod rig;

use chromium::{Chromium, Picture};
use rig::{Rig, TRIPLE, traces_of_reload};
use serde_json::json;

const TINT: &str = "1.0, 0.5, 0.1";
const NO_WEBGPU: &str = "delete Navigator.prototype.gpu;";

/// Whether the triangle has this colour, and the corner of its canvas is dark.
fn shows(color: [u8; 3]) -> impl Fn(&Picture, &str) -> bool {
    move |picture, _| picture.at(400, 300) == color && picture.at(20, 20).iter().all(|it| *it < 32)
}

/// A canvas may or may not encode its colours as sRGB.
fn is_as_built(picture: &Picture, _: &str) -> bool {
    matches!(picture.at(400, 300), [255, 127..=188, 25..=90])
}

/// A canvas keeps the first kind of context that it was asked for.
fn has_context(page: &mut Chromium, kind: &str) -> bool {
    page.evaluate(&format!("document.querySelector('canvas').getContext('{kind}') !== null"))
        == true
}

#[test]
#[ignore = "needs Chromium and the target wasm32-unknown-unknown"]
fn whole_game_the_example_game_runs_on_webgpu_and_holds_no_hot_reload() {
    let rig = Rig::new();
    let flags = ["run", "-p=example-game", "--target", TRIPLE, "--features=wgpu/webgl", "--", "0"];
    let mut cargo = rig.cargo(&flags);
    let mut page = Chromium::open(&cargo.word_after("Open "), "");
    page.until(|picture, _| {
        let [time_bar, pillar, floor, ball, sky] =
            [(20, 2), (675, 270), (420, 380), (480, 250), (20, 500)].map(|(x, y)| picture.at(x, y));
        let is_mostly =
            |color: [u8; 3], most: usize, least: usize| color[most] / 2 > color[least] / 2 + 10;
        time_bar.iter().all(|it| *it > 240)
            && is_mostly(pillar, 0, 2)
            && is_mostly(floor, 1, 0)
            && is_mostly(ball, 2, 0)
            && is_mostly(sky, 2, 1)
    });
    assert!(has_context(&mut page, "webgpu"));
    assert!(!page.console.contains("While "), "the browser refused a call:\n{}", page.console);
    assert_eq!(traces_of_reload("example-game"), [false; 4]);
}

#[test]
#[ignore = "needs Chromium and the target wasm32-unknown-unknown"]
fn whole_game_the_triangle_follows_its_shader_on_webgpu_and_on_webgl_2() {
    let rig = Rig::new();
    let mut daemon = rig.watch(&["--run", "--serve=0", "--platform=unknown", "--", "0"]);
    let (url, address) = (daemon.word_after("Open "), daemon.word_after("shaders at http://"));
    assert_eq!(traces_of_reload("triangle-page"), [true; 4]);

    let mut pages = [("webgpu", ""), ("webgl2", NO_WEBGPU)].map(|(kind, prelude)| {
        let mut page = Chromium::open(&url, prelude);
        page.until(is_as_built);
        assert!(has_context(&mut page, kind));
        page
    });
    let mut each = |check: &dyn Fn(&mut Chromium)| pages.iter_mut().for_each(check);
    let all_show = |color| move |page: &mut Chromium| drop(page.until(shows(color)));
    let keep_and_say = |color, words: &'static str| {
        move |page: &mut Chromium| {
            page.until(|_, console| console.contains(words));
            assert!(shows(color)(&page.until(|_, _| true), ""), "{}", page.console);
        }
    };

    rig.save(TINT, "0.0, 1.0, 0.0");
    each(&all_show([0, 255, 0]));
    each(&|page| assert!(!page.console.contains("[hot reload]"), "{}", page.console));

    rig.save(TINT, "no_such_color");
    each(&keep_and_say([0, 255, 0], "no_such_color"));
    rig.save(TINT, "0.0, 0.0, 1.0");
    each(&all_show([0, 0, 255]));

    // The shader is valid, but the pipeline has no depth buffer, which only the GPU's API knows.
    rig.save(
        "@fragment\nfn fragment() ->",
        "struct Out { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
        @fragment fn fragment() -> Out { return Out(vec4f(1.0), 0.5); }
        @fragment fn unused() ->",
    );
    each(&keep_and_say([0, 0, 255], "a pipeline of `triangle` was not reloaded"));

    each(&|page| {
        page.call("Page.reload", json!({}));
        page.until(is_as_built);
    });
    rig.save(TINT, "1.0, 1.0, 0.0");
    each(&all_show([255, 255, 0]));
    assert!(!daemon.log().contains("OxHTTP"), "{}", daemon.log());

    drop(daemon);
    rig.save(TINT, "1.0, 0.0, 1.0");
    let mut daemon = rig.watch(&["--serve", &address]);
    assert_eq!(daemon.word_after("Switching to the platform "), "`unknown`,");
    each(&all_show([255, 0, 255]));
}

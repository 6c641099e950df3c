//! The app in a window, while its shader changes.

use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use shader_build::session::plumbing::Publisher;
use test_kit::{Project, Screen};

const SHADER: &str = include_str!("../shaders/rings.wgsl");
const RING: [u8; 3] = [255, 153, 0];
const BLUE: [u8; 3] = [0, 0, 51];
const GREEN: [u8; 3] = [0, 102, 0];

struct App(Child);

impl App {
    /// Waits until both colours cover a good part of the screen.
    #[track_caller]
    fn await_colors(&mut self, screen: &Screen, wanted: [[u8; 3]; 2]) {
        for _ in 0..600 {
            assert_eq!(self.0.try_wait().unwrap(), None, "the app has ended");
            let colors = screen.colors();
            if wanted.iter().all(|it| colors.get(it).is_some_and(|count| *count > 2000)) {
                return;
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        panic!("{wanted:?} never came: {:?}", screen.colors());
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn the_picture_follows_its_shader() {
    // The edits are made to a copy, and published in the name of this package.
    let copy = Project::new().settings("targets = ['wgsl']");
    // SAFETY: this is the only test here, and it has started no thread.
    unsafe { std::env::set_var("SHADER_RELOAD_DIR", copy.path("published")) };
    let screen = Screen::start();
    let mut command = Command::new(env!("CARGO_BIN_EXE_example-egui"));
    let mut app = App(screen.attach(&mut command).spawn().unwrap());
    app.await_colors(&screen, [RING, BLUE]);

    let green = SHADER.replace("vec3f(0.0, 0.0, 0.2)", "vec3f(0.0, 0.4, 0.0)");
    let built = copy.file("shaders/rings.wgsl", green).build().assert_ok();
    let mut daemon = Publisher::open(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap().unwrap();
    daemon.publish(&built.shaders, &built.out_dir, &|_| true, &[]).unwrap();
    app.await_colors(&screen, [RING, GREEN]);
    assert!(!screen.colors().contains_key(&BLUE));
}

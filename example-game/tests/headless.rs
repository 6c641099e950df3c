//! Runs the real game with no window, and looks at what it draws.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

fn game(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_example-game"));
    command.args(arguments.split_whitespace()).env("WGPU_BACKEND", "vulkan");
    command
}

struct Picture {
    pixels: Vec<[u8; 4]>,
    /// What the game printed.
    said: String,
}

impl Picture {
    const WIDTH: usize = 960;

    fn after(frames: u32, arguments: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("frame.png");
        let mut game = game(&format!("--headless --frames {frames} {arguments} --screenshot"));
        let output = game.arg(&path).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self { pixels: read_png(&path), said: String::from_utf8(output.stdout).unwrap() }
    }

    fn at(&self, x: usize, y: usize) -> [i32; 3] {
        let [red, green, blue, _] = self.pixels[y * Self::WIDTH + x].map(i32::from);
        [red, green, blue]
    }

    /// How many pixels differ from the other's by more than `levels` in some channel.
    fn differences(&self, other: &Self, levels: u8) -> usize {
        let differs =
            |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > levels);
        self.pixels.iter().zip(&other.pixels).filter(differs).count()
    }
}

fn read_png(path: &Path) -> Vec<[u8; 4]> {
    let mut reader =
        png::Decoder::new(Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

const FRAMES: u32 = 200;
static PLAIN: LazyLock<Picture> = LazyLock::new(|| Picture::after(FRAMES, ""));

#[test]
#[ignore = "needs lavapipe"]
fn every_part_of_the_frame_is_drawn() {
    assert_eq!(PLAIN.said, "drawn from wgsl, score 2\n");
    type Judge = fn([i32; 3]) -> bool;
    let parts: [(_, _, Judge); _] = [
        ("the time bar", [2, 2], |color| color == [255; 3]),
        ("the warm horizon", [480, 15], |[red, _, blue]| red > blue + 40),
        ("the blue clouds below", [150, 500], |[red, _, blue]| blue > red + 20),
        ("a brick", [670, 222], |[red, green, _]| red > green + 60),
        ("a tile in the sun", [370, 335], |[red, green, _]| green > 120 && green > red + 15),
        ("a tile in shadow", [280, 320], |[red, green, blue]| red < 40 && green < 80 && blue > 60),
        ("a gem", [577, 232], |[red, green, blue]| red > 240 && green > 180 && blue < 150),
        ("the sparks", [495, 305], |color| color.iter().all(|channel| *channel > 220)),
        ("a gem's bloom on the sky", [384, 152], |[red, ..]| red > PLAIN.at(384, 125)[0] + 25),
    ];
    for (part, [x, y], looks_right) in parts {
        assert!(looks_right(PLAIN.at(x, y)), "{part} is {:?}", PLAIN.at(x, y));
    }

    // With one sample a pixel, the island's slanted edge would be all sky or all stone.
    let is_blend = |x, y| {
        let [sky, here, stone] = [x - 1, x, x + 1].map(|x| PLAIN.at(x, y)[1]);
        sky + 10 < here && here + 10 < stone
    };
    let smooth_rows = (350..385).filter(|&y| (170..192).any(|x| is_blend(x, y))).count();
    assert!(smooth_rows > 10, "{smooth_rows}");
}

#[test]
#[ignore = "needs lavapipe"]
fn passthrough_draws_the_same_picture() {
    let precompiled = Picture::after(FRAMES, "--passthrough");
    assert!(PLAIN.said.starts_with("drawn from wgsl,"), "{}", PLAIN.said);
    assert!(precompiled.said.starts_with("drawn from spirv-wgpu,"), "{}", precompiled.said);
    assert_eq!(precompiled.differences(&PLAIN, 0), 0);
}

#[test]
#[ignore = "needs lavapipe"]
fn the_toon_variant_changes_the_island_and_not_the_sky() {
    let toon = Picture::after(FRAMES, "--toon");
    assert!(toon.differences(&PLAIN, 20) > 20_000);
    assert_eq!(toon.at(480, 40), PLAIN.at(480, 40));
}

#[test]
#[ignore = "needs lavapipe"]
fn a_game_that_stays_draws_the_same_frame_for_each_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    let mut game = game(&format!("--headless --stay --frames {FRAMES} --screenshot"));
    let mut game = game.arg(&path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(game.stdout.take().unwrap()).lines();
    said.next().unwrap().unwrap();
    std::fs::remove_file(&path).unwrap();
    writeln!(game.stdin.take().unwrap()).unwrap();
    assert_eq!(said.count(), 1);
    assert!(game.wait().unwrap().success());
    assert!(read_png(&path) == PLAIN.pixels);
}

#[test]
fn wrong_options_are_explained() {
    for (arguments, expected) in [
        ("--fast", "unknown option `--fast`"),
        ("--headless --frames", "`--frames` needs a value"),
        ("--headless --frames many", "`--frames` takes a number"),
        ("--screenshot a.png", "need `--headless`"),
    ] {
        let output = game(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{arguments}");
    }
}

//! Saving a shader, and seeing it in the running game.

mod rig;

use rig::{Game, Rig};

const RED: &str = "4.0, 0.0, 0.0";
const GREEN: &str = "0.0, 4.0, 0.0";
const BLUE: &str = "0.0, 0.0, 4.0";

/// Whether one channel of the sky far outshines the others.
fn is_mostly(channel: usize) -> impl Fn(&Game) -> bool {
    move |game| {
        let sky = game.sky().map(u32::from);
        (0..3).all(|other| other == channel || sky[channel] > 2 * sky[other])
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn whole_game_the_game_follows_its_shaders() {
    let rig = Rig::new();
    let binary = rig.build("dev");
    let mut game = rig.game(&binary, &[]);
    let built_in = game.sky();
    assert!(!(0..3).any(|channel| is_mostly(channel)(&game)), "{built_in:?}");
    let daemon = rig.daemon();

    rig.paint_sky(RED);
    game.draw_until(is_mostly(0));
    let red = game.sky();

    rig.paint_sky("no_such_color");
    game.draw_until(|game| game.log().contains("no_such_color"));
    game.draw();
    assert_eq!(game.sky(), red);

    rig.save("frame.wgsl", "struct Frame {", "struct Frame { first: vec4f,");
    rig.paint_sky(BLUE);
    game.draw_until(|game| game.log().contains("`sky` was not reloaded"));
    game.draw();
    assert!(game.log().contains("moved from byte 0 to 16"), "{}", game.log());
    assert_eq!(game.sky(), red);

    rig.save("frame.wgsl", "struct Frame {", "struct Frame {");
    game.draw_until(is_mostly(2));

    // A game that starts later has the newest shaders in its first frame, by passthrough too.
    drop(game);
    let mut game = rig.game(&binary, &["--passthrough"]);
    assert!(is_mostly(2)(&game), "{:?}", game.sky());
    rig.paint_sky(GREEN);
    game.draw_until(is_mostly(1));

    // A killed daemon leaves the running game as it is, and means nothing to the next.
    drop(daemon);
    game.draw();
    assert!(is_mostly(1)(&game));
    drop(game);
    let mut game = rig.game(&binary, &[]);
    assert_eq!(game.sky(), built_in);
    let _daemon = rig.daemon();
    game.draw_until(is_mostly(1));
}

#[test]
#[cfg(unix)]
#[ignore = "needs lavapipe"]
fn whole_game_watch_run_restarts_the_game_only_when_it_must_and_can() {
    let await_log = |game: &Game, text: &str| {
        let mut looks =
            (0..6000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(100)));
        assert!(looks.any(|_| game.log().contains(text)), "no \"{text}\" in:\n{}", game.log());
    };
    let started = |game: &Game| -> Vec<String> {
        let log = game.log();
        log.split("(process ").skip(1).map(|rest| rest.split(')').next().unwrap().into()).collect()
    };
    let signal = |name: &str, process: &str| {
        let mut kill = std::process::Command::new("sh");
        kill.args(["-c", "kill -s \"$0\" \"$1\"", name, process]).output().unwrap().status.success()
    };

    let rig = Rig::new();
    let mut game = rig.game(env!("CARGO_BIN_EXE_cargo-shader").as_ref(), &["watch", "--run", "--"]);
    rig.paint_sky(RED);
    game.draw_until(is_mostly(0));

    // The game does not fill this field, so its Rust no longer compiles.
    rig.save("frame.wgsl", "struct Frame {", "struct Frame { first: vec4f,");
    await_log(&game, "the old game keeps running");
    game.draw();
    assert!(is_mostly(0)(&game));
    assert_eq!(started(&game).len(), 1);

    rig.save("frame.wgsl", "struct Frame {", "struct Frame { @size(256)");
    game.await_frame();
    rig.paint_sky(BLUE);
    game.draw_until(is_mostly(2));
    let [old, new] = &started(&game)[..] else { panic!("{}", game.log()) };
    assert_eq!([old, new].map(|process| signal("0", process)), [false, true]);

    // The game would also end by itself if its input were closed.
    let _input = game.process.child.stdin.take();
    assert!(signal("INT", &game.process.child.id().to_string()));
    assert!(game.process.child.wait().unwrap().success());
    assert!(!signal("0", new));
}

#[test]
#[ignore = "builds the game twice"]
fn whole_game_only_the_feature_puts_hot_reload_in_a_binary() {
    let rig = Rig::new();
    let traces = |features| {
        let binary = std::fs::read(rig.build(features)).unwrap();
        let binary = String::from_utf8_lossy(&binary);
        let package = rig.path("").components().collect::<std::path::PathBuf>();
        [
            "SHADER_RELOAD_DIR",
            "SHADER_RELOAD_URL",
            "HTTP/1.0",
            "shader reload",
            "StructSize\t\t\tFrame",
            package.to_str().unwrap(),
        ]
        .map(|trace| binary.contains(trace))
    };
    assert_eq!(traces("dev"), [true; 6]);
    assert_eq!(traces(""), [false; 6]);
}

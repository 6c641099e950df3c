//! A native game that follows the daemon over the network, as a phone does.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::rig::{Package, TOKEN, await_that, next_change, next_error};

#[test]
fn a_game_takes_what_fits_and_keeps_the_last_good_shader() {
    let package = Package::new("");
    let daemon = package.serve(&[]);
    let game = &mut package.game(&daemon.url(), "");
    assert!(next_change(game).contains("1.5"));
    package.save("1.5", "7.5");
    assert!(next_change(game).contains("7.5"));
    assert_eq!((game.status().error(), game.status().warning()), (None, None));

    package.save("1.5", "no_such_name");
    assert!(next_error(game).contains("no_such_name"));
    let late = &mut package.game(&daemon.url(), "");
    assert!(next_change(late).contains("7.5"));
    assert_eq!(late.status().error(), game.status().error());

    package.save("{ color", "{ first: vec4f, color");
    assert!(next_error(game).contains("`Material.color` moved from byte 0 to 16"));
    package.save("0.25", "0.75");
    assert!(next_change(game).contains("0.75"));
    assert_eq!(game.status().error(), None);
    assert!(game.status().warning().unwrap().contains("the constant `TINT` changed"));
}

#[test]
fn a_game_outlives_its_daemon_and_finds_the_next() {
    let package = Package::new("");
    let daemon = package.serve(&[]);
    let (address, game) = (daemon.address(), &mut package.game(&daemon.url(), ""));
    next_change(game);
    package.save("1.5", "oops");
    next_error(game);
    drop(daemon);
    await_that(|| {
        assert_eq!(game.poll(), []);
        game.status().error().is_none().then_some(())
    });

    package.save("1.5", "8.5");
    let _daemon = package.start(&mut package.watch(&["--serve", &address]));
    assert!(next_change(game).contains("8.5"));
}

#[test]
fn only_new_records_and_wanted_targets_are_sent() {
    let package = Package::new("targets = ['wgsl', 'msl']");
    let daemon = package.serve(&[]);
    let ask = |more: &str| {
        let line = format!("GET /shaders?platform={}&targets={more}", std::env::consts::OS);
        daemon.ask(&line, &["Host: localhost"])
    };
    assert!(ask("msl").1.contains("metal_stdlib"));
    let (_, first) = ask("wgsl");
    assert!(first.contains("@fragment") && !first.contains("metal_stdlib"));
    let head = first.split_once("shader-reload 1 ").unwrap().1.lines().next().unwrap();
    let after = format!("wgsl&after={}", head.replace(' ', "-"));
    assert_eq!(ask(&after).0, 204);

    package.project.file("shaders/other.wgsl", "@compute @workgroup_size(3) fn main() {}");
    let second = await_that(|| Some(ask(&after).1).filter(|it| it.contains("@compute")));
    assert!(!second.contains("@fragment"));
}

#[test]
fn the_daemon_builds_for_the_platform_of_the_game_unless_it_is_told_one() {
    let package = Package::new("defines.SHADE = 1234567\nplatform.unknown.defines.SHADE = 7654321");
    package.save("1.5", "f32(constants::SHADE)");
    let as_page = |daemon: &crate::rig::Daemon| {
        let ask = || daemon.ask("GET /shaders?platform=unknown&targets=wgsl", &["Host: localhost"]);
        let (_, answer) = await_that(|| Some(ask()).filter(|(status, _)| *status == 200));
        ["1234567", "7654321"].map(|shade| answer.contains(shade))
    };
    assert_eq!(as_page(&package.serve(&[])), [false, true]);

    let mut daemon = package.serve(&["--platform", std::env::consts::OS]);
    assert_eq!(as_page(&daemon), [true, false]);
    daemon.says("`--platform unknown` builds for that one");
}

#[test]
fn a_game_says_why_it_cannot_follow() {
    let package = Package::new("");
    let daemon = package.start(package.watch(&["--serve=0"]).env("SHADER_RELOAD_TOKEN", TOKEN));
    let (url, error) = (daemon.url(), |mut game| next_error(&mut game));
    assert!(next_change(&mut package.game(&format!("{url}/"), TOKEN)).contains("1.5"));
    assert!(error(package.game(&url, "")).ends_with("it has no SHADER_RELOAD_TOKEN"));
    assert!(error(package.game(&url, "another")).ends_with("is not the daemon's"));
    assert!(error(package.game(&url, "two\r\nlines")).contains("must be ASCII"));
    assert!(error(package.game(&daemon.address(), TOKEN)).contains("must be like `http://"));
    assert!(error(package.game_of("other", &url, TOKEN)).contains("none of this game's packages"));
}

#[test]
fn a_server_that_is_not_this_daemon_gives_an_error_and_a_silent_one_holds_no_frame() {
    let package = Package::new("");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let game = &mut package.game(&format!("http://{}", listener.local_addr().unwrap()), "");
    for (answer, words) in [
        ("200 OK\r\n\r\n<html>\n", "is not `cargo shader watch --serve`"),
        ("200 OK\r\n\r\nshader-reload 2 1 1\n", "publishes in format 2"),
        ("200 OK\r\n\r\nshader-reload 1 1 1\nzzzzzzzz", "is damaged"),
        ("404 Not Found\r\n\r\n", "it answers 404"),
    ] {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        assert_eq!(game.poll(), []);
        write!(stream, "HTTP/1.0 {answer}").unwrap();
        drop(stream);
        let error = next_error(game);
        assert!(error.contains(words), "{error}");
    }
}

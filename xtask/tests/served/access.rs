//! Whom the server answers, and with what.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::rig::{Package, TOKEN};

const SHADERS: &str = "GET /shaders?platform=linux&targets=wgsl";

#[test]
fn only_this_machine_and_its_pages_are_answered() {
    let package = Package::new("");
    let mut daemon = package.serve(&["--platform=linux", "--allow-host=Studio.test"]);
    assert!(daemon.address().starts_with("127.0.0.1:"));
    for host in ["localhost", "127.0.0.1:1", "[::1]:80", "LOCALHOST:9", "studio.test"] {
        let origin = format!("http://{host}");
        let (status, answer) =
            daemon.ask(SHADERS, &[&format!("Host: {host}"), &format!("Origin: {origin}")]);
        assert!(status == 200 && answer.contains("@fragment"), "{host}: {answer}");
        assert!(answer.contains(&format!("access-control-allow-origin: {origin}\r\n")), "{answer}");
    }

    let is_refused = |line: &str, headers: &[&str]| {
        let (status, answer) = daemon.ask(line, headers);
        status == 403 && !answer.contains("@fragment") && !answer.contains("allow-origin")
    };
    for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.1"] {
        assert!(is_refused(SHADERS, &[&format!("Host: {host}")]), "{host}");
        let origin = format!("Origin: https://{host}");
        assert!(is_refused(SHADERS, &["Host: localhost", &origin]), "{host}");
        assert!(is_refused("OPTIONS /shaders", &["Host: localhost", &origin]), "{host}");
    }
    assert!(is_refused(SHADERS, &["Host: localhost", "Origin: null"]));
    assert!(is_refused("GET http://localhost/shaders", &["Host: other.test"]));
    daemon.says("a request was refused: its origin is `other.test`");
}

#[test]
fn nothing_else_is_served() {
    let package = Package::new("");
    let daemon = package.serve(&[]);
    let status = |line: &str| daemon.ask(line, &["Host: localhost"]).0;
    for path in ["/", "/Cargo.toml", "/shaders/lit.wgsl", "/shaders/../Cargo.toml"] {
        assert_eq!(status(&format!("GET {path}")), 404, "{path}");
    }
    assert_eq!(status("DELETE /shaders"), 405);
    assert_eq!(status("GET /shaders"), 400);
    assert_eq!(status(&format!("{SHADERS}&after=x")), 400);
}

#[test]
fn any_other_address_needs_a_token() {
    let package = Package::new("");
    let failure = |address: &str, token: &str| {
        let mut watch = package.watch(&["--serve", address]);
        let output = watch.env("SHADER_RELOAD_TOKEN", token).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(failure("0.0.0.0:0", "").contains("needs a token: set SHADER_RELOAD_TOKEN"));
    assert!(failure("0.0.0.0:0", "short").contains("16 or more"));
    assert!(failure("shaders/lit.wgsl", "").contains("takes a host, a port or both"));

    let daemon = package.start(package.watch(&["--serve=0"]).env("SHADER_RELOAD_TOKEN", TOKEN));
    assert!(failure(&daemon.address(), "").contains("cannot serve on 127.0.0.1:"));
    let status = |token: &str| {
        daemon.ask(SHADERS, &["Host: localhost", &format!("Authorization: Bearer {token}")]).0
    };
    assert_eq!([TOKEN, &TOKEN[..16], &TOKEN.replace('a', "b")].map(status), [200, 401, 401]);
    assert_eq!(daemon.ask(SHADERS, &["Host: localhost"]).0, 401);
    assert_eq!(daemon.ask("OPTIONS /shaders", &["Host: localhost"]).0, 204);
    assert!(!daemon.log().contains(TOKEN));
}

#[test]
fn a_request_with_no_path_gets_one_warning() {
    let package = Package::new("");
    let daemon = package.serve(&["--platform=linux"]);
    for line in ["GET shaders", "CONNECT localhost:443"] {
        let mut stream = TcpStream::connect(daemon.address()).unwrap();
        stream.write_all(format!("{line} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes()).unwrap();
        assert_eq!(stream.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
    assert_eq!(daemon.ask(SHADERS, &["Host: localhost"]).0, 200);
    let log = daemon.log();
    assert!(log.matches("has no path").count() == 1 && !log.contains("panicked"), "{log}");
}

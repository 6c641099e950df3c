//! A program with threads, sockets and an environment.

use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;
use std::{env, thread};

use super::Response;

pub const PLATFORM: &str = env::consts::OS;
pub const SCHEMES: &[&str] = &["http://"];

/// Unoptimised naga recurses deeply. The pages are mapped only when they are used.
const STACK_SIZE: usize = 128 << 20;
/// A daemon that is silent for this long has gone, or the cable has.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
const LONGEST_RESPONSE: u64 = 1 << 30;

/// A phone has no daemon of its own, unless it is a simulator that is told the folder.
pub fn is_away_from_the_daemon() -> bool {
    matches!(PLATFORM, "android" | "ios" | "tvos" | "visionos" | "watchos")
        && variable("SHADER_RELOAD_DIR").is_none()
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok()
}

pub fn log(text: &str) {
    // A game may have no standard error, and must not die of that.
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn spawn<F: Future<Output = ()> + 'static>(
    task: impl FnOnce() -> F + Send + 'static,
) -> io::Result<()> {
    let thread = thread::Builder::new().name("shader reload".to_owned()).stack_size(STACK_SIZE);
    let run = || {
        let mut task = pin!(task());
        while task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            thread::sleep(Duration::from_millis(1));
        }
    };
    thread.spawn(run).map(drop)
}

pub async fn sleep(pause: Duration) {
    thread::sleep(pause);
}

/// `None` if no whole answer came. HTTP/1.0 has no chunks and closes the connection at the end, so
/// a game needs no library for it.
pub async fn get(url: &str, token: Option<&str>) -> Option<Response> {
    let (host, path) = url.strip_prefix("http://")?.split_once('/')?;
    let addresses = host.to_socket_addrs().or_else(|_| format!("{host}:80").to_socket_addrs());
    let connect = |address| TcpStream::connect_timeout(&address, LONGEST_SILENCE).ok();
    let mut stream = addresses.ok()?.find_map(connect)?;
    stream.set_read_timeout(Some(LONGEST_SILENCE)).ok()?;
    let token = token.map(|it| format!("Authorization: Bearer {it}\r\n")).unwrap_or_default();
    stream
        .write_all(format!("GET /{path} HTTP/1.0\r\nHost: {host}\r\n{token}\r\n").as_bytes())
        .ok()?;
    let mut bytes = Vec::new();
    stream.take(LONGEST_RESPONSE).read_to_end(&mut bytes).ok()?;

    let body = bytes.split_off(bytes.windows(4).position(|it| it == b"\r\n\r\n")? + 4);
    let head = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
    let status = head.strip_prefix("http/")?.split_whitespace().nth(1)?.parse().ok()?;
    let length = head.lines().find_map(|line| line.strip_prefix("content-length:"));
    let is_whole = length.is_none_or(|length| length.trim().parse() == Ok(body.len()));
    is_whole.then_some(Response { status, body })
}

//! Servers and proxies that fail, for a moment or for good.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::mock::{Mock, Reply};
use super::{ALL, ARTIFACTS, SECRET, checkout, free_port, warns_once};
use crate::watch::Daemon;
use crate::{await_that, fragment, package, without_proxies};

const REMOTE: &str = "SHADER_CACHE_REMOTE";
const WRITE: (&str, &str) = ("SHADER_CACHE_REMOTE_WRITE", "1");

fn s3(endpoint: &str) -> [(&str, &str); 5] {
    [
        (REMOTE, "s3://shaders/game"),
        ("AWS_ENDPOINT_URL_S3", endpoint),
        ("AWS_REGION", "us-east-1"),
        ("AWS_ACCESS_KEY_ID", "builder"),
        ("AWS_SECRET_ACCESS_KEY", SECRET),
    ]
}

#[test]
fn what_may_pass_is_tried_again() {
    let server = Mock::new(|request| match (request.repeats, request.path.as_bytes().last()) {
        (0, Some(b'0')) => Reply::With(408, "", ""),
        (0, Some(b'1')) => Reply::With(429, "Retry-After: 0\r\n", ""),
        (0, Some(b'2')) => Reply::With(500, "", ""),
        (0, Some(b'3')) => Reply::With(502, "", ""),
        (0 | 1, Some(b'4')) => Reply::With(503, "", "<Error><Code>SlowDown</Code></Error>"),
        (0, Some(b'5')) => Reply::With(504, "", ""),
        (0, Some(b'6')) => Reply::With(400, "", "<Error><Code>RequestTimeout</Code></Error>"),
        (0, Some(b'7')) => Reply::HangUp,
        _ => Reply::Usual,
    });
    let endpoint = server.address();
    let (writer, _) = checkout(&[&s3(&endpoint)[..], &[WRITE]].concat(), &[]);
    assert!(writer.lines("diagnostic").is_empty(), "{}", writer.stdout);
    server.log.lock().unwrap().requests.clear();
    let (reader, _) = checkout(&s3(&endpoint), &[]);
    assert_eq!((reader.counts(), reader.lines("diagnostic")), ([0, ARTIFACTS, 0], vec![]));
}

#[test]
fn a_server_that_asks_for_a_long_pause_or_refuses_is_not_asked_again() {
    for (status, headers) in [
        (503, "Retry-After: 3600\r\n"),
        (429, "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n"),
        (403, ""),
        (501, ""),
    ] {
        let server = Mock::new(move |_| Reply::With(status, headers, ""));
        warns_once(&[(REMOTE, &server.address())], &status.to_string());
        assert!(server.count("GET") <= 16);
    }
}

#[test]
fn s3s_refusals_name_their_cause() {
    for (status, headers, body, cause) in [
        (404, "", "<Error><Code>NoSuchBucket</Code></Error>", "the bucket does not exist"),
        (301, "x-amz-bucket-region: eu-west-2\r\n", "", "set AWS_REGION=eu-west-2"),
        (301, "", "<Error><Code>PermanentRedirect</Code></Error>", "not in the region us-east-1"),
        (
            400,
            "",
            "<Error><Code>AuthorizationQueryParametersError</Code><Region>ap-south-1</Region></Error>",
            "in the region ap-south-1, not us-east-1",
        ),
        (403, "", "<Error><Code>AccessDenied</Code></Error>", "s3:ListBucket"),
        (400, "", "<Error><Code>ExpiredToken</Code></Error>", "AWS_SESSION_TOKEN"),
    ] {
        let server = Mock::new(move |_| Reply::With(status, headers, body));
        warns_once(&s3(&server.address()), cause);
    }
}

#[test]
fn a_proxy_takes_only_the_addresses_of_its_scheme_and_its_refusal_is_named() {
    let (server, proxy) = (Mock::new(|_| Reply::Usual), Mock::new(|_| Reply::With(407, "", "")));
    let (http, https) = (server.address(), format!("https://{}", server.socket));
    let through = format!("http://me:{SECRET}@{}", proxy.socket);
    for more in [
        &[("HTTPS_PROXY", &*through)][..],
        &[("https_proxy", &through)],
        &[("HTTP_PROXY", &through), ("NO_PROXY", "localhost, 127.0.0.0/8")],
    ] {
        let before = server.count("GET");
        let (ran, _) = checkout(&[&[(REMOTE, &*http)], more].concat(), &[]);
        assert!(ran.lines("diagnostic").is_empty() && server.count("GET") > before, "{more:?}");
    }
    assert_eq!(proxy.count("CONNECT"), 0);

    for (name, address) in [("HTTPS_PROXY", &https), ("HTTP_PROXY", &http), ("ALL_PROXY", &http)] {
        let cause = format!("the proxy in {name} refused to connect: 407");
        warns_once(&[(REMOTE, address), (name, &through)], &cause);
    }
    let nobody = format!("127.0.0.1:{}", free_port());
    warns_once(&[(REMOTE, &https), ("HTTPS_PROXY", &nobody)], "the proxy in HTTPS_PROXY");
    warns_once(&[(REMOTE, &https), ("HTTPS_PROXY", "not an address")], "HTTPS_PROXY is not");
}

#[test]
fn an_answer_past_the_limit_is_dropped() {
    // What the two sides' buffers hold counts as taken.
    for (start, most) in [
        ("HTTP/1.1 200 OK\r\nContent-Length: 4000000000\r\n\r\n", 32 << 20),
        ("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n", 96 << 20),
    ] {
        let is_first = AtomicBool::new(true);
        let server = Mock::new(move |_| match is_first.swap(false, Ordering::Relaxed) {
            true => Reply::Endless(start),
            false => Reply::Usual,
        });
        warns_once(&[(REMOTE, &server.address())], "larger than the limit of 64 MiB");
        await_that(|| server.log.lock().unwrap().longest_taken > 0);
        assert!(server.log.lock().unwrap().longest_taken < most);
    }
}

#[test]
fn watch_goes_back_to_a_server_that_recovers_and_gives_it_what_it_missed() {
    let is_down = Arc::new(AtomicBool::new(true));
    let switch = is_down.clone();
    let server = Mock::new(move |_| match switch.load(Ordering::Relaxed) {
        true => Reply::With(503, "", ""),
        false => Reply::Usual,
    });
    let project = package(1);
    let mut watch = Daemon::command(&project);
    let daemon = Daemon::spawn(
        &project,
        without_proxies(&mut watch).envs([(REMOTE, &*server.address()), WRITE, ALL]),
    );
    project.file("shaders/s0.wgsl", fragment(101));
    daemon.reaches("s0", 101);
    is_down.store(false, Ordering::Relaxed);
    // Each state of the shader is one entry.
    await_that(|| server.entries().len() == 2);
    project.file("shaders/s0.wgsl", fragment(102));
    await_that(|| server.entries().len() == 3);
}

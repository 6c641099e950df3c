//! The team cache, with real servers and with mocks.

mod faults;
mod mock;
mod requests;
mod writers;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use test_kit::Project;

use crate::{Ran, Running, TARGETS, command, package, tree, without_proxies};

const SHADERS: usize = 20;
const ARTIFACTS: u64 = 5 * SHADERS as u64;
/// These shaders are too small to be shared otherwise.
const ALL: (&str, &str) = ("SHADER_CACHE_REMOTE_ALL", "1");
const SECRET: &str = "s3cret-w0rd";

/// A new checkout, with an empty local cache.
fn checkout(environment: &[(&str, &str)], more: &[&str]) -> (Ran, Project) {
    let project = package(SHADERS).file("shaders/shade.wgsl", "const SHADE = 100.0;");
    project.file(
        "shaders/s0.wgsl",
        format!("import package::shade::SHADE;\n{}", crate::fragment("SHADE")),
    );
    (build(&project, environment, more), project)
}

fn build(project: &Project, environment: &[(&str, &str)], more: &[&str]) -> Ran {
    let mut build =
        command(project, &["build", "shaders", TARGETS, "--out-dir=out", "--message-format=json"]);
    without_proxies(&mut build)
        .args(more)
        .env("SHADER_CACHE_REMOTE_TIMEOUT", "60")
        .envs([ALL])
        .env_remove("AWS_SESSION_TOKEN");
    let ran = Ran::of(build.envs(environment.iter().copied())).exits(0);
    assert!(!ran.stdout.contains(SECRET) && !ran.stderr.contains(SECRET));
    ran
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn start(command: &mut Command, port: u16, is_ready: impl Fn(&str) -> bool, path: &str) -> Running {
    let server =
        Running(command.stdout(Stdio::null()).spawn().expect("`scripts/test` installs the server"));
    let status = || {
        let (mut stream, mut line) = (TcpStream::connect(("127.0.0.1", port)).ok()?, String::new());
        write!(stream, "GET {path} HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n").ok()?;
        BufReader::new(stream).read_line(&mut line).ok().map(|_| line)
    };
    let mut tries = (0..1200).inspect(|_| std::thread::sleep(Duration::from_millis(100)));
    assert!(
        tries.any(|_| status().is_some_and(|line| is_ready(&line))),
        "the server did not start"
    );
    server
}

/// Reading alone stores nothing; two shards that write meet in the cache.
fn shares_a_build(environment: &[(&str, &str)]) {
    let (alone, expected) = checkout(environment, &[]);
    assert_eq!((alone.counts(), alone.lines("diagnostic")), ([ARTIFACTS, 0, 0], vec![]));
    let writing = [environment, &[("SHADER_CACHE_REMOTE_WRITE", "1")]].concat();
    let shards = ["1/2", "2/2"].map(|shard| checkout(&writing, &["--shard", shard]).0);
    assert_eq!(shards.iter().map(|ran| ran.counts()[0]).sum::<u64>(), ARTIFACTS);
    let (second, project) = checkout(environment, &[]);
    assert_eq!((second.counts(), second.lines("diagnostic")), ([0, ARTIFACTS, 0], vec![]));
    assert!(tree(&project.path("out")) == tree(&expected.path("out")));
}

#[track_caller]
fn warns_once(environment: &[(&str, &str)], reason: &str) -> Project {
    let (ran, project) = checkout(environment, &[]);
    let warnings = ran.lines("diagnostic");
    assert!(
        warnings.len() == 1 && warnings[0]["message"].as_str().unwrap().contains(reason),
        "{warnings:?}"
    );
    assert_eq!(ran.counts(), [ARTIFACTS, 0, 0]);
    project
}

#[test]
#[ignore = "needs nginx"]
fn a_team_shares_through_nginx() {
    let (site, port) = (Project::new(), free_port());
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path temp;"))
        .concat();
    let server = format!(
        "listen 127.0.0.1:{port}; root www; dav_methods PUT; create_full_put_path on; client_max_body_size 64m;
         auth_basic team; auth_basic_user_file users;"
    );
    let config = format!(
        "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {temporary} server {{ {server} }} }}"
    );
    site.file("nginx.conf", config)
        .file("users", format!("ci:{{PLAIN}}{SECRET}@\n"))
        .file("www/.keep", "");
    let mut nginx = Command::new("nginx");
    let _nginx = start(
        nginx.arg("-p").arg(site.path("")).args(["-c", "nginx.conf", "-e", "log"]),
        port,
        |_| true,
        "/",
    );

    let address = format!("http://ci:{SECRET}%40@127.0.0.1:{port}/cache");
    shares_a_build(&[("SHADER_CACHE_REMOTE", &address)]);
    warns_once(&[("SHADER_CACHE_REMOTE", &address.replace("%40", ""))], "401");

    // Each entry is whole, but under another's name.
    let (names, mut bodies): (Vec<_>, Vec<_>) = tree(&site.path("www/cache")).into_iter().unzip();
    bodies.rotate_left(1);
    names
        .iter()
        .zip(bodies)
        .for_each(|(name, body)| drop(site.file(&format!("www/cache/{name}"), body)));
    let lied_to = warns_once(&[("SHADER_CACHE_REMOTE", &address)], "damaged");
    assert!(tree(&lied_to.path("out")) == tree(&checkout(&[], &[]).1.path("out")));
}

#[test]
#[ignore = "needs minio"]
fn a_team_shares_through_s3() {
    let (site, port) = (Project::new().file("data/shaders/.keep", ""), free_port());
    let mut minio = Command::new("minio");
    minio
        .args(["server", "--quiet", "--address", &format!("127.0.0.1:{port}"), "--certs-dir"])
        .args([site.path("certs"), site.path("data")]);
    minio.envs([
        ("MINIO_ROOT_USER", "builder"),
        ("MINIO_ROOT_PASSWORD", SECRET),
        ("MINIO_SITE_REGION", "eu-north-1"),
        ("MINIO_BROWSER", "off"),
        ("MINIO_UPDATE", "off"),
    ]);
    let _minio = start(&mut minio, port, |status| status.contains("200"), "/minio/health/cluster");

    let endpoint = format!("http://127.0.0.1:{port}");
    let login = |key| {
        [
            ("SHADER_CACHE_REMOTE", "s3://shaders/my game"),
            ("AWS_ENDPOINT_URL_S3", &*endpoint),
            ("AWS_REGION", "eu-north-1"),
            ("AWS_ACCESS_KEY_ID", "builder"),
            ("AWS_SECRET_ACCESS_KEY", key),
        ]
    };
    shares_a_build(&login(SECRET));
    warns_once(&login("another-word"), "AWS_SECRET_ACCESS_KEY is wrong");
    let but = |changed| [&login(SECRET)[..], &[changed]].concat();
    warns_once(&but(("AWS_REGION", "us-west-2")), "set AWS_REGION=eu-north-1");
    warns_once(&but(("SHADER_CACHE_REMOTE", "s3://other")), "the bucket does not exist");
}

/// A server that gives each connection `answer`, or else silence. Gives its address, and a count of them.
fn mock(answer: Option<&'static str>) -> (String, Arc<AtomicUsize>) {
    let (listener, count) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let (address, counter) =
        (format!("http://{}/?key={SECRET}", listener.local_addr().unwrap()), count.clone());
    std::thread::spawn(move || {
        let mut open = Vec::new();
        for mut stream in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::Relaxed);
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            answer.map(|answer| stream.write_all(answer.as_bytes()));
            open.push(stream);
        }
    });
    (address, count)
}

#[test]
fn a_bad_server_costs_one_warning_and_few_requests() {
    for (answer, reason) in [
        (None, "in time"),
        (Some("HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\nonly this"), "in time"),
        (Some("HTTP/1.1 500 Oops\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"), "500"),
        (
            Some(
                "HTTP/1.1 302 Found\r\nLocation: /other\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
            ),
            "302",
        ),
        (Some("not HTTP at all\r\n\r\n"), "could not be read"),
    ] {
        let (address, connections) = mock(answer);
        let timeout = if reason == "in time" { "0.3" } else { "60" };
        let environment = [
            ("SHADER_CACHE_REMOTE", &*address),
            ("SHADER_CACHE_REMOTE_TIMEOUT", timeout),
            ("SHADER_CACHE_REMOTE_WRITE", "1"),
        ];
        warns_once(&environment, reason);
        let attempts = if reason == "500" { 5 } else { 1 };
        assert!(connections.load(Ordering::Relaxed) <= 16 * attempts);
    }
    warns_once(
        &[("SHADER_CACHE_REMOTE", &format!("http://me:{SECRET}@127.0.0.1:{}", free_port()))],
        "is not used",
    );
}

#[test]
fn a_wrong_address_is_refused_and_not_printed() {
    let ran = Ran::of(
        command(&package(1), &["build"])
            .env("SHADER_CACHE_REMOTE", format!("ftp://me:{SECRET}@127.0.0.1")),
    );
    assert!(!ran.exits(2).stderr.contains(SECRET));
}

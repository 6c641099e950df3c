//! Cargo's runner for `wasm32-unknown-unknown` in this repository.
//!
//! `page-runner GAME.wasm [PORT]` has wasm-bindgen write the program's JavaScript, and serves the two
//! as a page on 127.0.0.1. Port 0 stands for any free one.

use std::error::Error;
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use oxhttp::Server;
use oxhttp::model::header::{CACHE_CONTROL, CONNECTION, CONTENT_TYPE, HeaderValue};
use oxhttp::model::{Body, Request, Response, Version};
use wasm_bindgen_cli_support::Bindgen;

const USAGE: &str = "usage: page-runner GAME.wasm [PORT]";
const DEFAULT_PORT: u16 = 8000;

/// A path, its type and its bytes.
type File = (&'static str, &'static str, &'static [u8]);

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (program, port) = match &arguments[..] {
        [program] => (program, DEFAULT_PORT),
        [program, port] => (program, port.to_string_lossy().parse().or(Err(USAGE))?),
        _ => return Err(USAGE.into()),
    };
    // The port is held while the slow part runs, and let go for oxhttp to take.
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        format!("cannot serve on port {port}: {error}; give another after `--`")
    })?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(program).out_name("game").web(true)?.omit_default_module_path(false);
    let mut output = bindgen.generate_output()?;
    let build = SystemTime::UNIX_EPOCH.elapsed()?.as_nanos().to_string();
    let page = include_str!("index.html").replace("BUILD", &build);
    let files: [File; 4] = [
        ("/", "text/html", page.into_bytes().leak()),
        ("/build", "text/plain", build.into_bytes().leak()),
        ("/game.js", "text/javascript", Vec::from(output.js()).leak()),
        ("/game_bg.wasm", "application/wasm", output.wasm_mut().emit_wasm().leak()),
    ];
    let address = listener.local_addr()?;
    drop((listener, output));
    let server = Server::new(move |request| respond(request, &files)).bind(address);
    let server = server.with_global_timeout(Duration::from_secs(60)).spawn()?;
    eprintln!("{:>12} http://{address}/ in a browser", "Open");
    Ok(server.join()?)
}

fn respond(request: &mut Request<Body>, files: &[File]) -> Response<Body> {
    // oxhttp would print an error for each connection that a closed tab leaves open.
    request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    let response = Response::builder().version(Version::HTTP_10).header(CACHE_CONTROL, "no-store");
    // Another site may point its own name at 127.0.0.1.
    let is_for_us = matches!(request.uri().host(), Some("127.0.0.1" | "localhost"));
    let response = match files.iter().find(|file| is_for_us && file.0 == request.uri().path()) {
        Some(&(_, kind, bytes)) => response.header(CONTENT_TYPE, kind).body(bytes.into()),
        None => response.status(404).body(Body::empty()),
    };
    response.expect("the headers are well formed")
}

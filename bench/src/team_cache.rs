//! A build that finds everything in a distant team cache, against one that has no team cache.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::measure::{self, Background, Goal, compare, medians, time};
use crate::scratch::{Scratch, THREADS};
use crate::{Result, compilers};

const ROUND_TRIP: Duration = Duration::from_millis(30);

const NGINX: &str = "daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off; log_not_found off;
    client_body_temp_path body; proxy_temp_path body; fastcgi_temp_path body;
    uwsgi_temp_path body; scgi_temp_path body;
    server {
        listen ADDRESS;
        location / { root entries; dav_methods PUT; create_full_put_path on; client_max_body_size 64m; }
    }
}";

pub fn team_cache() -> Result {
    let folder = tempfile::tempdir()?;
    let near = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    fs::write(folder.path().join("nginx.conf"), NGINX.replace("ADDRESS", &near.to_string()))?;
    let mut nginx = Command::new("nginx");
    let _server = Background(
        nginx.args(["-c", "nginx.conf", "-e", "stderr", "-p"]).arg(folder.path()).spawn()?,
    );
    let mut looks = (0..100).inspect(|_| thread::sleep(Duration::from_millis(50)));
    looks.find(|_| TcpStream::connect(near).is_ok()).ok_or("nginx did not start")?;
    let far = relay(near)?;

    for (work, scratch, rounds, goal) in [
        ("500 WGSL", Scratch::generated(500)?, 11, Goal::TimesTheTime(1.1)),
        ("200 HLSL", compilers::HLSL.tree(200, "")?, 3, Goal::TimesAsFast(20.0)),
    ] {
        let build = |run: &str, server: SocketAddr| -> Result<Command> {
            let mut command = scratch.command("build", THREADS, run)?;
            command.env("SHADER_CACHE_REMOTE", format!("http://{server}/")).env("NO_PROXY", "*");
            Ok(command)
        };
        measure::run(build("writer", near)?.env("SHADER_CACHE_REMOTE_WRITE", "1"))?;
        let [ours, compiling] = medians(rounds, |round| {
            let mut reader = build(&format!("reader{round}"), far)?;
            Ok([
                time(|| measure::run(&mut reader).map(drop))?,
                scratch.time_build(&format!("alone{round}"))?,
            ])
        })?;
        compare(
            &format!("{work}, all in a team cache 30 ms away"),
            ours,
            ("compiling", compiling),
            goal,
        );
    }
    Ok(())
}

/// An address at which `server` seems to be a round trip away.
fn relay(server: SocketAddr) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            thread::spawn(move || -> io::Result<()> {
                // Making a connection takes a round trip of its own.
                thread::sleep(ROUND_TRIP);
                let server = TcpStream::connect(server)?;
                thread::scope(|scope| {
                    scope.spawn(|| carry(&client, &server));
                    carry(&server, &client)
                })
            });
        }
    });
    Ok(address)
}

/// Each piece arrives half a round trip after it was sent, and holds up no other.
fn carry(mut from: &TcpStream, mut to: &TcpStream) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (sent, on_the_way) = std::sync::mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                let _ = sent.send((Instant::now() + ROUND_TRIP / 2, buffer[..length].to_vec()));
            }
        });
        for (due, piece) in on_the_way {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&piece)?;
        }
        to.shutdown(Shutdown::Write)
    })
}

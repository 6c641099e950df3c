//! TLS, tokens and headers, with nginx in front of the server.

use std::process::{Command, Stdio};

use test_kit::run;

use super::{Farm, NO_CORES, SECRET, VARIANTS, await_port, build, build_on, game, try_build};
use crate::Running;
use crate::remote::free_port;

/// Gives nginx and its port. `listen` and `rules` go into its server block.
fn front(farm: &Farm, listen: &str, rules: &str) -> (Running, u16) {
    let port = free_port();
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path temp;"));
    let config = format!(
        "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {}
         server {{ listen 127.0.0.1:{port} {listen} http2; {rules} location / {{ grpc_pass {}; }} }} }}",
        temporary.concat(),
        farm.address()
    );
    farm.site.file("nginx.conf", config);
    let mut nginx = Command::new("nginx");
    nginx.arg("-p").arg(farm.site.path("")).args(["-c", "nginx.conf", "-e", "log"]);
    let nginx = Running(nginx.stdout(Stdio::null()).spawn().unwrap());
    await_port(port);
    (nginx, port)
}

/// An answer with this status of gRPC, whose message repeats the token.
fn answer(status: u8) -> String {
    format!(
        "add_header content-type application/grpc; add_header grpc-status {status};
         add_header grpc-message $http_authorization; return 204;"
    )
}

/// Writes `NAME.pem` and `NAME.key`, for a certificate that signs itself, and gives their paths.
fn certificate(farm: &Farm, name: &str) -> [String; 2] {
    let [pem, key] =
        ["pem", "key"].map(|it| farm.site.path(&format!("{name}.{it}")).display().to_string());
    let mut openssl = Command::new("openssl");
    openssl.args(
        "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1".split(' '),
    );
    openssl.args(["-subj", &format!("/CN={name}"), "-out", &pem, "-keyout", &key]);
    run(openssl.args([
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-addext",
        "basicConstraints=CA:FALSE",
    ]))
    .unwrap();
    [pem, key]
}

#[test]
#[ignore = "needs buildbox-casd, nginx, openssl and glslang"]
fn a_login_over_tls_comes_from_the_environment_and_is_never_printed() {
    let (farm, project) = (Farm::start(), game(1));
    let ([authority, _], [own, own_key]) =
        (certificate(&farm, "server"), certificate(&farm, "client"));
    let rules = format!(
        "ssl_certificate server.pem; ssl_certificate_key server.key;
         ssl_client_certificate client.pem; ssl_verify_client on;
         location = /refuse {{ {} }}
         set $login $http_authorization$http_x_api_key;
         if ($login != 'Bearer {SECRET}{SECRET}=') {{ rewrite ^ /refuse last; }}",
        answer(16)
    );
    let (_nginx, port) = front(&farm, "ssl", &rules);
    let (address, local) = (format!("grpcs://127.0.0.1:{port}"), build(&project, &[]));
    let headers = format!("x-team=art, X-Api-Key={SECRET}=");
    let with = |changed: &[(&str, &str)], reason| {
        let login = [
            NO_CORES,
            ("SHADER_REMOTE_CA", &authority),
            ("SHADER_REMOTE_CLIENT_CERT", &own),
            ("SHADER_REMOTE_CLIENT_KEY", &own_key),
            ("SHADER_REMOTE_TOKEN", SECRET),
            ("SHADER_REMOTE_HEADERS", &headers),
        ];
        build_on(&address, &project, &[&login, changed].concat())
            .assert_like(&local, reason)
            .farmed()[0]
    };
    assert_eq!(with(&[("SHADER_CACHE_REMOTE", &address)], None), 1);
    assert_eq!(with(&[("SHADER_REMOTE_HEADERS", "")], Some("refused the login")), 0);
    assert_eq!(with(&[("SHADER_REMOTE_CA", &own)], Some("certificate")), 0);
    assert_eq!(with(&[("SHADER_REMOTE_INSTANCE", "unknown")], Some("answered with the status")), 0);
}

#[test]
#[ignore = "needs buildbox-casd, nginx and glslang"]
fn a_full_queue_loses_no_run() {
    let (farm, project) = (Farm::start(), game(VARIANTS));
    let (_nginx, port) = front(&farm, "", &format!("location ~ /Execute$ {{ {} }}", answer(8)));
    let settings = [NO_CORES, ("SHADER_REMOTE_TOKEN", SECRET)];
    let built = build_on(&format!("grpc://127.0.0.1:{port}"), &project, &settings);
    built.assert_like(&build(&project, &[]), Some("its queue or its storage is full"));
}

#[test]
fn a_wrong_setting_is_refused_and_not_printed() {
    let project = game(1);
    for (name, value) in [
        ("SHADER_REMOTE_EXECUTOR", format!("grpc://me:{SECRET}@127.0.0.1:1")),
        ("SHADER_REMOTE_EXECUTOR", format!("https://127.0.0.1:1/{SECRET}")),
        ("SHADER_REMOTE_TOKEN", format!("{SECRET}\n{SECRET}")),
        ("SHADER_REMOTE_HEADERS", SECRET.into()),
        ("SHADER_REMOTE_HEADERS", format!("{SECRET} key=1")),
        ("SHADER_REMOTE_PLATFORM", SECRET.into()),
        ("SHADER_REMOTE_CA", SECRET.into()),
        ("SHADER_REMOTE_JOBS", "0".into()),
    ] {
        let ran = try_build(
            &project,
            &[("SHADER_REMOTE_EXECUTOR", "grpc://127.0.0.1:1"), (name, &value)],
        );
        assert!(ran.exits(2).stderr.contains(name), "{name}");
    }
}

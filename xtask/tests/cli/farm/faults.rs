//! Workers and servers that fail. Each costs one warning, and the build has the same bytes.

use std::fs;
use std::net::TcpListener;

use super::{Farm, NO_CORES, VARIANTS, build, build_on, game};
use crate::remote::free_port;

#[test]
#[ignore = "needs buildbox-casd and glslang"]
fn a_worker_with_another_compiler_is_not_believed() {
    let (farm, project) = (Farm::start(), game(VARIANTS));
    let local = build(&project, &[]);
    let is_refused = |more: &[(&str, &str)], reason| {
        let built = build_on(&farm.address(), &project, &[more, &[NO_CORES]].concat());
        assert_eq!(built.assert_like(&local, Some(reason)).farmed(), [0, 0]);
    };
    let newer =
        farm.wrapper("[ \"$1\" != --version ] || { echo 'Glslang Version: 11:99.0.0'; exit; }", "");
    is_refused(&[("SHADER_GLSLANG", &newer)], "a worker's glslang has another version");

    // The version is the same, but the worker has a script around it that this machine has not.
    farm.wrapper("[ \"$1\" = --version ] || set -- -Od \"$@\"", "");
    let folder = farm.site.path("shared").display().to_string();
    is_refused(&[("SHADER_REMOTE_PATH", &folder)], "another script");
    let broken = farm.wrapper("exit 1", "");
    is_refused(&[("SHADER_GLSLANG", &broken)], "a worker has no glslang");
}

#[test]
#[ignore = "needs buildbox-casd and glslang"]
fn a_worker_that_dies_or_hangs_loses_no_run() {
    let (farm, project) = (Farm::start(), game(VARIANTS));
    let local = build(&project, &[]);
    for (fault, timeout, reason, farmed) in [
        // The second try goes well.
        ("mkdir once && kill -KILL $PPID", "600", "did not finish", VARIANTS),
        ("kill -SEGV $$", "600", "glslang crashed on a worker", 0),
        ("until [ -e over ]; do sleep 0.1; done", "1", "no answer in time", 0),
    ] {
        let wrapper =
            farm.wrapper(&format!("[ \"$1\" = --version ] || {{ {fault}; }} 2>/dev/null"), "");
        let settings =
            [("SHADER_GLSLANG", &*wrapper), ("SHADER_REMOTE_TIMEOUT", timeout), NO_CORES];
        let built = build_on(&farm.address(), &project, &settings);
        assert_eq!(built.assert_like(&local, Some(reason)).farmed()[0], farmed, "{fault}");
    }
    fs::write(farm.site.path("shared/over"), "").unwrap();
}

#[test]
#[ignore = "needs glslang"]
fn a_server_that_is_dead_or_silent_loses_no_run() {
    let project = game(VARIANTS);
    let local = build(&project, &[]);
    let dead = format!("grpc://127.0.0.1:{}", free_port());
    build_on(&dead, &project, &[NO_CORES]).assert_like(&local, Some("the connection failed"));

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let silent = format!("grpc://{}", listener.local_addr().unwrap());
    let settings = [NO_CORES, ("SHADER_REMOTE_TIMEOUT", "0.3")];
    build_on(&silent, &project, &settings).assert_like(&local, Some("no answer in time"));
    // The cores take back what it holds, so this does not wait for the timeout.
    assert!(build_on(&silent, &project, &[("SHADER_REMOTE_TIMEOUT", "3600")]).files == local.files);
}

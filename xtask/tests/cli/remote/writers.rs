//! What a build that writes leaves on the server.

use std::fs;

use super::mock::{Mock, Reply, Request};
use super::{ARTIFACTS, build, checkout, shares_a_build, warns_once};
use crate::fragment;

const REMOTE: &str = "SHADER_CACHE_REMOTE";
const WRITE: (&str, &str) = ("SHADER_CACHE_REMOTE_WRITE", "1");

#[test]
fn a_writer_uploads_what_the_server_lacks_whatever_is_warm() {
    let (_, project) = checkout(&[], &[]);
    for removed in [&[][..], &["out"], &["cache"]] {
        removed.iter().for_each(|folder| fs::remove_dir_all(project.path(folder)).unwrap());
        let server = Mock::new(|_| Reply::Usual);
        let address = server.address();
        build(&project, &[(REMOTE, &address)], &[]);
        assert_eq!(server.count("PUT"), 0);
        build(&project, &[(REMOTE, &address), WRITE], &[]);
        assert_eq!(
            checkout(&[(REMOTE, &address)], &[]).0.counts(),
            [0, ARTIFACTS, 0],
            "{removed:?}"
        );

        // Only what has expired or is damaged goes up again.
        let (whole, uploads) = (server.entries(), server.count("PUT"));
        assert_eq!(uploads, whole.len());
        let mut log = server.log.lock().unwrap();
        log.entries.pop_first();
        log.entries.last_entry().unwrap().get_mut().push(0);
        drop(log);
        build(&project, &[(REMOTE, &address), WRITE], &[]);
        assert!(server.entries() == whole && server.count("PUT") == uploads + 2);
    }
}

#[test]
fn an_edit_to_a_comment_still_uploads_the_artifacts() {
    let (server, (_, project)) = (Mock::new(|_| Reply::Usual), checkout(&[], &[]));
    let address = server.address();
    project.file("shaders/s1.wgsl", format!("// Grey.\n{}", fragment(1)));
    assert_eq!(build(&project, &[(REMOTE, &address), WRITE], &[]).counts()[0], 0);
    ["out", "cache"].iter().for_each(|folder| fs::remove_dir_all(project.path(folder)).unwrap());
    assert_eq!(build(&project, &[(REMOTE, &address)], &[]).counts(), [0, ARTIFACTS, 0]);
}

#[test]
fn a_login_that_may_only_read_is_told_so() {
    let server = Mock::new(|request| match &*request.method {
        "PUT" => Reply::With(403, "", ""),
        _ => Reply::Usual,
    });
    warns_once(&[(REMOTE, &server.address()), WRITE], "is not written to");
}

/// The rules of bazel-remote's `server/http.go`: a name is `ac/` and 64 hex digits, after any
/// prefix, and a body is a protobuf message, to which the server adds the name of its worker.
fn as_bazel_remote(request: &mut Request) -> Reply {
    let is_hex = |name: &str| name.bytes().all(|it| b"0123456789abcdef".contains(&it));
    if !request.path.rsplit_once("/ac/").is_some_and(|(_, name)| name.len() == 64 && is_hex(name)) {
        return Reply::With(400, "", "resource name must be a SHA256 hash in hex");
    }
    if request.method == "PUT" {
        let [0x2a, rest @ ..] = &request.body[..] else { return Reply::With(400, "", "") };
        let (digits, bytes) = rest.split_at(1 + rest.iter().take_while(|it| **it > 127).count());
        let length: usize =
            (0..).zip(digits).map(|(at, it)| usize::from(it & 127) << (7 * at)).sum();
        if length != bytes.len() {
            return Reply::With(400, "", "");
        }
        request.body.extend(b"\x4a\x0b\x0a\x09127.0.0.1");
    }
    Reply::Usual
}

#[test]
fn a_team_shares_through_a_server_with_bazel_remotes_rules() {
    for path in ["", "/game/ac/"] {
        let server = Mock::new(as_bazel_remote);
        shares_a_build(&[(REMOTE, &format!("{}{path}", server.address()))]);
    }
}

#[test]
fn a_plain_folder_keeps_the_names_and_entries_of_the_first_release() {
    let server = Mock::new(|_| Reply::Usual);
    let old = format!("/v1-{:064}", 7);
    server.log.lock().unwrap().entries.insert(old.clone(), b"another compiler's".into());
    shares_a_build(&[(REMOTE, &server.address())]);
    assert!(
        server.entries().keys().all(|name| name.starts_with("/v1-") && name.len() == old.len())
    );
    assert_eq!(server.entries()[&old], b"another compiler's");
}

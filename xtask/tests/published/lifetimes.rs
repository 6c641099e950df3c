//! Games and daemons that start, stop and die in any order.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use shader_build::session::plumbing::Publisher;
use shader_runtime::Target;

use crate::session::{LIT, Session, one_change};

#[test]
fn either_side_may_start_first() {
    let session = Session::new("");
    let mut early = session.game(Target::Wgsl);
    assert_eq!(early.poll(), []);
    for number in ["2.5", "3.5"] {
        let mut daemon = session.daemon();
        session.save(&mut daemon, LIT);
        session.save(&mut daemon, &LIT.replace("1.5", number));
        assert!(one_change(&mut early).contains(number));
        assert!(one_change(&mut session.game(Target::Wgsl)).contains(number));
        assert_eq!(early.poll(), []);
    }
}

#[test]
fn an_error_stands_until_it_is_mended_or_its_daemon_leaves() {
    let session = Session::new("");
    let (mut daemon, mut game) = (session.daemon(), session.game(Target::Wgsl));
    session.save(&mut daemon, &LIT.replace("1.5", "2.5"));
    session.save(&mut daemon, &LIT.replace("1.5", "nonsense"));
    assert_eq!(game.poll().len(), 1, "the last good version is still on offer");
    assert_eq!(game.poll(), []);
    assert!(game.status().error().unwrap().contains("nonsense"));
    session.save(&mut daemon, LIT);
    assert!(one_change(&mut game).contains("1.5"));

    session.save(&mut daemon, &LIT.replace("1.5", "nonsense"));
    game.poll();
    assert!(game.status().error().is_some());
    drop(daemon);
    assert_eq!((game.poll(), game.status().error()), (vec![], None));
}

#[test]
fn what_a_dead_daemon_left_never_counts() {
    let session = Session::new("");
    let mut daemon = session.daemon();
    session.save(&mut daemon, &LIT.replace("1.5", "2.5"));
    let left: Vec<_> = session.files().into_iter().map(|it| (fs::read(&it).unwrap(), it)).collect();
    let restore = || left.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
    drop(daemon);
    restore();
    assert_eq!(session.game(Target::Wgsl).poll(), []);

    let _next = session.daemon();
    assert_eq!(session.files().len(), 2, "only the new daemon's locks");
    restore();
    assert_eq!(session.game(Target::Wgsl).poll(), [], "another daemon's life does not revive it");
}

#[test]
fn only_a_daemon_keeps_a_daemon_out() {
    let session = Session::new("");
    let built = session.project.build();
    let done = AtomicBool::new(false);
    let kept_out = std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut game = session.game(Target::Wgsl);
            while !done.load(Ordering::Relaxed) {
                game.poll();
            }
        });
        let started = (0..300).filter_map(|_| Publisher::open(&session.project.path("")).ok()?);
        let published = started.filter_map(|mut daemon| {
            daemon.publish(&built.shaders, &built.out_dir, &|_| true, &[]).ok()
        });
        let kept_out = 300 - published.count();
        done.store(true, Ordering::Relaxed);
        kept_out
    });
    assert_eq!(kept_out, 0);
    let _first = session.daemon();
    assert!(Publisher::open(&session.project.path("shaders/..")).unwrap().is_none());
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot remove a folder that has open files")]
fn a_removed_folder_is_noticed_and_made_again() {
    let session = Session::new("");
    let (mut old, mut game) = (session.daemon(), session.game(Target::Wgsl));
    session.save(&mut old, LIT);
    assert!(old.is_intact());
    fs::remove_dir_all(old.folder()).unwrap();
    let mut new = session.daemon();
    session.save(&mut new, &LIT.replace("1.5", "2.5"));
    assert!(!old.is_intact());
    drop(old);
    assert!(one_change(&mut game).contains("2.5"));
}

#[test]
fn a_thousand_rounds_leave_no_more_files_than_one() {
    let session = Session::new("");
    let built = session.project.file("shaders/other.wgsl", LIT).build();
    let mut daemon = session.daemon();
    daemon.publish(&built.shaders, &built.out_dir, &|_| true, &[]).unwrap();
    let files = session.files().len();
    // What has not changed is not read again.
    fs::remove_file(built.artifact("other", Target::Wgsl).path).unwrap();
    for _ in 0..1000 {
        daemon.publish(&built.shaders, &built.out_dir, &|name| name == "lit", &[]).unwrap();
    }
    assert_eq!(session.files().len(), files);
    assert!(daemon.publish(&built.shaders, &built.out_dir, &|_| true, &[]).is_err());
    assert_eq!(session.files().len(), files, "a round that fails leaves nothing");
    one_change(&mut session.game(Target::Wgsl));
    drop(daemon);
    assert_eq!(session.files().len(), 1);
}

#[test]
fn damage_and_other_versions_are_errors() {
    let session = Session::new("");
    let mut daemon = session.daemon();
    session.save(&mut daemon, LIT);
    let error = || {
        let mut game = session.game(Target::Wgsl);
        assert_eq!(game.poll(), []);
        game.status().error().unwrap().to_owned()
    };
    let record = fs::read(session.file("shader")).unwrap();
    for length in [0, 9, record.len() / 2, record.len() - 1] {
        fs::write(session.file("shader"), &record[..length]).unwrap();
        assert!(error().contains("damaged"));
    }
    let mut manifest = fs::read(session.file("manifest")).unwrap();
    manifest["shader-reload ".len()] = b'2';
    fs::write(session.file("manifest"), manifest).unwrap();
    assert!(error().contains("publishes in format 2, and this game reads format 1"));
}

#[test]
#[cfg_attr(windows, ignore = "it is about the rights of Unix")]
fn a_folder_that_others_can_write_is_not_believed() {
    let session = Session::new("");
    let mut daemon = session.daemon();
    session.save(&mut daemon, LIT);
    assert_eq!(test_kit::unix::mode(daemon.folder()), 0o700);
    test_kit::unix::set_mode(daemon.folder(), 0o777);
    assert_eq!(session.game(Target::Wgsl).poll(), []);
}

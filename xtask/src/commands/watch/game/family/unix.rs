//! On Unix the game leads a session, which its children stay in even when they are orphaned.
//!
//! A process group alone would not do: the terminal stops a background group that reads from it.
//! The session has no terminal, so the daemon passes the terminal's signals on, each of them once.

use std::collections::{HashMap, HashSet};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use libc::pid_t;

pub struct Members {
    leader: pid_t,
    /// The game's own, and those that its descendants have begun. One is forgotten once it is
    /// empty, since its number may then be given to another.
    sessions: Mutex<HashSet<pid_t>>,
    /// Kills the game's group if the daemon is killed, which closes this process's input.
    guard: Option<Child>,
}

pub fn spawn(command: &mut Command) -> io::Result<(Child, Members)> {
    // SAFETY: `setsid` takes no pointers, and may be called between `fork` and `exec`.
    let begin_session = || match unsafe { libc::setsid() } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    };
    // SAFETY: the closure allocates nothing and takes no lock.
    let first = unsafe { command.pre_exec(begin_session) }.spawn()?;
    let leader = first.id() as pid_t;
    let mut guard = Command::new("/bin/sh");
    guard.args(["-c", "read line; kill -s KILL -- \"-$0\"", &leader.to_string()]).process_group(0);
    let guard =
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
    Ok((first, Members { leader, sessions: Mutex::new(HashSet::from([leader])), guard }))
}

impl Members {
    /// Returns whether they could be asked.
    pub fn ask_to_end(&self, signal: Option<i32>) -> bool {
        self.signal(signal.unwrap_or(libc::SIGINT));
        true
    }

    pub fn kill(&self) {
        self.signal(libc::SIGKILL);
    }

    pub fn are_gone(&self) -> bool {
        self.living().is_empty()
    }

    pub fn signal(&self, signal: i32) {
        let living = self.living();
        // SAFETY: none of these takes a pointer, and each process descends from our own child.
        unsafe {
            let groups = living.into_iter().map(|id| libc::getpgid(id)).filter(|group| *group > 0);
            let own = self.sessions.lock().unwrap().contains(&self.leader).then_some(self.leader);
            for group in groups.chain(own).collect::<HashSet<_>>() {
                libc::killpg(group, signal);
            }
        }
    }

    fn living(&self) -> Vec<pid_t> {
        let mut sessions = self.sessions.lock().unwrap();
        // SAFETY: it takes no pointers.
        let session_of = |id| Some(unsafe { libc::getsid(id) }).filter(|session| *session > 0);
        let all = processes().into_iter();
        let all: HashMap<_, _> =
            all.filter_map(|(id, parent)| Some((id, (parent, session_of(id)?)))).collect();
        if all.is_empty() {
            return Vec::new();
        }
        while let Some((_, begun)) = all.values().find(|(parent, session)| {
            !sessions.contains(session)
                && all.get(parent).is_some_and(|(_, theirs)| sessions.contains(theirs))
        }) {
            sessions.insert(*begun);
        }
        sessions.retain(|known| all.values().any(|(_, session)| session == known));
        all.iter()
            .filter(|(_, (_, session))| sessions.contains(session))
            .map(|(id, _)| *id)
            .collect()
    }
}

impl Drop for Members {
    fn drop(&mut self) {
        if let Some(guard) = &mut self.guard {
            guard.kill().and_then(|()| guard.wait()).ok();
        }
    }
}

/// Each process that has not ended, with its parent.
fn processes() -> Vec<(pid_t, pid_t)> {
    let parse = |id: &str, rest: &str| {
        let mut words = rest.split_whitespace();
        words.next().filter(|state| !state.starts_with('Z'))?;
        Some((id.parse().ok()?, words.next()?.parse().ok()?))
    };
    if cfg!(target_os = "linux") {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let lines = entries.filter_map(|entry| std::fs::read(entry.path().join("stat")).ok());
        // The program's name, in brackets, comes second and may hold anything.
        let parse = |line: &str| parse(line.split(' ').next()?, line.rsplit_once(')')?.1);
        return lines.filter_map(|line| parse(&String::from_utf8_lossy(&line))).collect();
    }
    let listing =
        Command::new("ps").args(["-A", "-o", "pid=", "-o", "stat=", "-o", "ppid="]).output();
    let listing = listing.map(|it| it.stdout).unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    let lines = listing.lines().filter_map(|line| line.trim_start().split_once(' '));
    lines.filter_map(|(id, rest)| parse(id, rest)).collect()
}

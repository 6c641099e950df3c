//! Ctrl-C and its kin, for the daemon and for its game.

use std::io;

/// What the user, the terminal or the system asks for.
#[derive(Clone, Copy)]
pub enum Signal {
    /// To end. On Unix it has the signal's number.
    End(i32),
    /// Something that the game would have heard from the terminal, had `cargo run` started it.
    #[cfg(unix)]
    Terminal(i32),
}

/// Calls `handle` on a thread of its own for each one.
#[cfg(unix)]
pub fn listen(mut handle: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    use libc::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGWINCH};
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH];
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    let listener = move || {
        for signal in signals.forever() {
            match signal {
                SIGCONT | SIGWINCH => handle(Signal::Terminal(signal)),
                // Ctrl-Z. A process with no terminal of its own heeds only the stronger signal.
                SIGTSTP => {
                    handle(Signal::Terminal(SIGSTOP));
                    signal_hook::low_level::emulate_default_handler(signal).ok();
                }
                _ => handle(Signal::End(signal)),
            }
        }
    };
    std::thread::Builder::new().spawn(listener).map(drop)
}

#[cfg(not(unix))]
pub fn listen(mut handle: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handle(Signal::End(0))).map_err(io::Error::other)
}

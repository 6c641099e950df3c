//! `watch`: a round of building and publishing for each save.
//!
//! Events are only hints. A full round is an ordinary build, which finds what changed by itself. In
//! a large project one save first gets a quick round, of its shader alone, but a full one always
//! follows. So an event that is lost, doubled or early can cost a round but never a wrong result.

mod changes;
mod daemon;
mod game;
mod landmarks;
mod links;
mod poller;
mod publication;
mod recent;
mod scope;
mod serve;
mod signals;
mod watched;
mod watcher;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use crate::cli::WatchArgs;
use crate::failure::Failure;
use crate::output::Output;
use changes::Changes;
use daemon::{Daemon, Round};
use game::{Choice, Game};
use serve::Server;
use signals::Signal;
use watcher::{Message, Watcher};

/// From a quick round to the full one, so that the game has the cores for its new pipelines.
const UNTIL_FULL_ROUND: Duration = Duration::from_millis(100);

pub fn run(args: &WatchArgs, output: &Output) -> Result<bool, Failure> {
    if args.build.depfile.is_some() {
        return Err(
            "`--depfile` is for `build` and `check`: `watch` follows the files itself".into()
        );
    }
    let choice = args.game.run.then(|| Choice::new(args)).transpose()?;
    let (channel, is_busy) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
    let sender = channel.0.clone();
    let wake = move || drop(sender.send(Message::Platform));
    let server =
        args.serve.as_ref().map(|it| Server::start(it, args, wake, *output)).transpose()?;
    let game = choice.map(|it| Game::new(it, args.game.args.clone(), server.clone(), *output));
    stop_on_signal(channel.0.clone(), game.as_ref(), is_busy.clone(), *output)?;
    let mut daemon = Daemon::new(args, game, server, output)?;
    let mut watcher = Watcher::new(channel, daemon.watched(), args.poll, *output);
    output.status("Watching", &daemon.places());
    let (mut changes, mut full_round) = (Changes::default(), None::<Instant>);
    loop {
        is_busy.store(true, Ordering::Relaxed);
        let round = daemon.round(&changes, full_round.is_none_or(|due| Instant::now() < due));
        is_busy.store(false, Ordering::Relaxed);
        full_round = match round {
            Round::Quick => full_round.or(Some(Instant::now() + UNTIL_FULL_ROUND)),
            // A file that has only now become a dependency may have changed before its watch began.
            Round::Full => watcher.watch(daemon.watched(), false).then(Instant::now),
        };
        let Some(next) = watcher.wait(full_round) else { return Ok(true) };
        changes = next;
        if changes.folders {
            watcher.watch(daemon.watched(), true);
        }
    }
}

/// The first signal asks the game to end, stops cargo, and lets the round end. A second does not
/// wait for either.
fn stop_on_signal(
    sender: Sender<Message>,
    game: Option<&Game>,
    is_busy: Arc<AtomicBool>,
    output: Output,
) -> Result<(), Failure> {
    let (game, mut is_stopping) = (game.map(Game::runner), false);
    let handler = move |signal| match signal {
        #[cfg(unix)]
        Signal::Terminal(signal) => game.iter().for_each(|game| game.pass_on(signal)),
        Signal::End(_) if is_stopping => {
            game.iter().for_each(|game| game.kill());
            std::process::exit(130);
        }
        Signal::End(signal) => {
            is_stopping = true;
            if game.as_ref().is_some_and(|game| game.stop(Some(signal))) {
                output.status("Stopping", "when the game has ended; Ctrl-C again stops at once");
            } else if is_busy.load(Ordering::Relaxed) {
                output.status("Stopping", "after this round; Ctrl-C again stops at once");
            }
            sender.send(Message::Stop).ok();
        }
    };
    Ok(signals::listen(handler).map_err(|error| format!("cannot handle Ctrl-C: {error}"))?)
}

//! Decides where each run happens. It is told the time and does no waiting of its own.
//!
//! A free core takes the run that has waited longest. With none waiting, it takes one back from the
//! farm. So a farm that is slow, full or dead keeps no core idle.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use shader_build::session::plumbing::{Finished, Tool};
use tonic::Code;

use super::action::Run;
use super::connection::Fault;
use super::execution::Answer;
use super::lane::{Lane, MAX_BATCH};

/// A batch that is not full goes once its last run has waited this long for more: the first time
/// if the farm has nothing to do, and else the second.
const LINGER: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(250)];
/// The most runs that are kept back for each core.
const MAX_KEPT: usize = 8;
/// Each run that waits has a thread.
const MAX_THREADS: usize = 2048;
/// An action that the build's end finds unanswered is no fault before this age.
const PATIENCE: Duration = Duration::from_secs(3);
const LATE: &str = "an action got no answer in time, as when a worker dies or the queue is full";

#[derive(Clone, Copy)]
pub struct Limits {
    /// How many may be under way.
    pub actions: usize,
    /// How many work beside a farm that works, if not all.
    pub cores: Option<usize>,
    pub timeout: Duration,
}

pub enum Turn {
    /// Run it, and then [release](Queue::release) the core.
    Here,
    Done(Finished),
}

struct Ticket {
    run: Arc<Run>,
    turn: Sender<Turn>,
    since: Instant,
    has_failed: bool,
}

struct Action {
    tool: Tool,
    /// A core takes them back from the end.
    tickets: Vec<Ticket>,
    sent: Instant,
    /// When it last moved up in the server's queue, because an earlier action was answered.
    moved: Instant,
    /// Whether a later action has been answered.
    is_overtaken: bool,
}

#[derive(Default)]
pub struct Tally {
    pub here: usize,
    pub there: usize,
    /// Those that were answered, and the sum of their times.
    pub actions: u32,
    pub round_trips: Duration,
    /// The part of that in which a worker ran them.
    pub work: Duration,
    slowest: Duration,
}

pub struct Queue {
    limits: Limits,
    pub is_closed: bool,
    cores: usize,
    busy: usize,
    /// The runs that may go anywhere.
    waiting: VecDeque<Ticket>,
    /// Those that only a core may take.
    homebound: VecDeque<Ticket>,
    actions: BTreeMap<u64, Action>,
    next_number: u64,
    /// How many actions the server seems to have room for.
    window: usize,
    lanes: BTreeMap<Tool, Lane>,
    /// The least that an action has taken beside its runs.
    overhead: Option<Duration>,
    last_answer: Option<Instant>,
    tally: Tally,
    /// The first since the last build.
    fault: Option<String>,
    has_warned: bool,
}

impl Queue {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            is_closed: false,
            cores: 1,
            busy: 0,
            waiting: VecDeque::new(),
            homebound: VecDeque::new(),
            actions: BTreeMap::new(),
            next_number: 0,
            window: limits.actions,
            lanes: BTreeMap::new(),
            overhead: None,
            last_answer: None,
            tally: Tally::default(),
            fault: None,
            has_warned: false,
        }
    }

    /// Gives how many runs it takes to keep both the cores and the farm at work.
    pub fn begin(&mut self, cores: usize) -> usize {
        self.cores = cores;
        (self.limits.actions * MAX_BATCH + cores * (MAX_KEPT + 1)).min(MAX_THREADS)
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.actions.is_empty()
    }

    pub fn awaits(&self, action: u64) -> bool {
        self.actions.contains_key(&action)
    }

    pub fn join(&mut self, run: Arc<Run>, turn: Sender<Turn>, now: Instant) {
        let is_open = self.lane(run.compiler.tool).is_open(now);
        let line = if is_open { &mut self.waiting } else { &mut self.homebound };
        line.push_back(Ticket { run, turn, since: now, has_failed: false });
        self.fill_cores();
    }

    /// Takes a run whose result from a worker was a crash.
    pub fn reject(&mut self, run: Arc<Run>, turn: Sender<Turn>, now: Instant) {
        self.fault.get_or_insert(format!("{} crashed on a worker", run.compiler.tool.name()));
        self.tally.there = self.tally.there.saturating_sub(1);
        self.homebound.push_back(Ticket { run, turn, since: now, has_failed: true });
        self.fill_cores();
    }

    pub fn release(&mut self, tool: Tool, took: Duration) {
        self.busy -= 1;
        self.lane(tool).measure(took);
        self.fill_cores();
    }

    /// Gives up on what is late, and gives the batches to send now, each with its action's number.
    pub fn tick(&mut self, now: Instant) -> Vec<(u64, Vec<Arc<Run>>)> {
        let timeout = self.limits.timeout;
        let late = self.actions.extract_if(.., |_, it| now > it.moved + timeout);
        for (_, action) in Vec::from_iter(late) {
            if self.last_answer.is_none_or(|it| now > it + timeout) {
                self.lane(action.tool).rest(now);
            }
            self.fail(action, Fault::new(LATE), now);
        }
        let is_open = |it: &Ticket| self.lanes[&it.run.compiler.tool].is_open(now);
        let (open, closed) = mem::take(&mut self.waiting).into_iter().partition(is_open);
        self.waiting = open;
        self.homebound.extend(closed);
        let batches = std::iter::from_fn(|| self.next_batch(now)).collect();
        self.fill_cores();
        batches
    }

    pub fn answer(&mut self, number: u64, answer: Result<Answer, Fault>, now: Instant) {
        let Some(action) = self.actions.remove(&number) else { return };
        let Answer { finished, work } = match answer {
            Ok(answer) => answer,
            Err(fault) => return self.fail(action, fault, now),
        };
        self.actions.range_mut(..number).for_each(|(_, it)| it.is_overtaken = true);
        self.actions.range_mut(number..).for_each(|(_, it)| it.moved = now);
        let (took, count, lane) =
            (now - action.sent, finished.len() as u32, self.lane(action.tool));
        let work = work.unwrap_or(lane.cost * count).min(took);
        lane.succeed();
        lane.measure(work / count);
        self.overhead = Some(self.overhead.unwrap_or(took).min(took - work));
        self.window = (self.window + 1).min(self.limits.actions);
        self.last_answer = Some(now);
        self.tally.actions += 1;
        self.tally.round_trips += took;
        self.tally.work += work;
        self.tally.slowest = self.tally.slowest.max(took);
        self.tally.there += action.tickets.len();
        for (ticket, finished) in action.tickets.into_iter().zip(finished) {
            ticket.turn.send(Turn::Done(finished)).ok();
        }
    }

    /// Forgets the actions whose runs the cores have made. Gives what went wrong, unless the build
    /// before this one was already told of a fault.
    pub fn finish(&mut self, now: Instant) -> (Tally, Option<String>) {
        let tally = mem::take(&mut self.tally);
        for (_, action) in self.actions.extract_if(.., |_, it| it.tickets.is_empty()) {
            let is_stuck = action.is_overtaken || tally.actions == 0;
            if is_stuck && now - action.sent > PATIENCE.max(2 * tally.slowest) {
                self.fault.get_or_insert(LATE.into());
            }
        }
        let (fault, had_warned) = (self.fault.take(), self.has_warned);
        self.has_warned = fault.is_some() || (had_warned && tally.actions == 0);
        (tally, fault.filter(|_| !had_warned))
    }

    fn lane(&mut self, tool: Tool) -> &mut Lane {
        self.lanes.entry(tool).or_insert_with(|| Lane::new(tool))
    }

    /// The cores that work beside the farm.
    fn helping_cores(&self) -> usize {
        self.limits.cores.map_or(self.cores, |it| it.min(self.cores))
    }

    fn fill_cores(&mut self) {
        while self.busy < self.cores {
            let may_help = self.busy < self.helping_cores();
            let ticket = match self.homebound.pop_front() {
                None if may_help => self.waiting.pop_front().or_else(|| self.take_back()),
                ticket => ticket,
            };
            let Some(ticket) = ticket else { return };
            self.busy += usize::from(ticket.turn.send(Turn::Here).is_ok());
            self.tally.here += 1;
        }
    }

    /// From an action that may be lost, or else from the one that is last in the server's queue.
    fn take_back(&mut self) -> Option<Ticket> {
        let actions = self.actions.values_mut().filter(|it| !it.tickets.is_empty());
        actions.max_by_key(|it| it.is_overtaken)?.tickets.pop()
    }

    fn next_batch(&mut self, now: Instant) -> Option<(u64, Vec<Arc<Run>>)> {
        (self.actions.len() < self.window).then_some(())?;
        // What the cores reach before an action could come back stays for them.
        let cost = self.lanes[&self.waiting.front()?.run.compiler.tool].cost;
        let each = 1 + self.overhead.unwrap_or_default().div_duration_f64(cost) as usize;
        let kept = self.helping_cores() * each.min(MAX_KEPT);
        let linger = LINGER[usize::from(!self.actions.is_empty())];
        let (tool, places) = self.lanes.iter().find_map(|(&tool, lane)| {
            let own =
                (kept..self.waiting.len()).filter(|at| self.waiting[*at].run.compiler.tool == tool);
            let places: Vec<_> = own.take(lane.batch_size()).collect();
            let has_lingered = now >= self.waiting[*places.last()?].since + linger;
            (places.len() == lane.batch_size() || has_lingered).then_some((tool, places))
        })?;
        let tickets: Vec<_> =
            places.into_iter().rev().filter_map(|at| self.waiting.remove(at)).collect();
        let runs = tickets.iter().map(|it| it.run.clone()).collect();
        self.next_number += 1;
        let action = Action { tool, tickets, sent: now, moved: now, is_overtaken: false };
        self.actions.insert(self.next_number, action);
        Some((self.next_number, runs))
    }

    /// Each run gets one more try on the farm, where another worker may take it.
    fn fail(&mut self, action: Action, fault: Fault, now: Instant) {
        if fault.code == Code::ResourceExhausted {
            self.window = self.actions.len().max(1);
        }
        self.fault.get_or_insert(fault.reason);
        self.lane(action.tool).fail(action.sent, now);
        for ticket in action.tickets {
            let line = if ticket.has_failed { &mut self.homebound } else { &mut self.waiting };
            line.push_back(Ticket { has_failed: true, ..ticket });
        }
        self.fill_cores();
    }
}

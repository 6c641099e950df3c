//! What is known of one compiler: how long its runs take, and whether the farm can make them.

use std::time::{Duration, Instant};

use shader_build::session::plumbing::Tool;

/// The most runs in one action.
pub const MAX_BATCH: usize = 8;
/// A batch holds about this much work, beside which the cost of an action is small.
const BATCH_TIME: Duration = Duration::from_secs(5);
/// A run that takes less costs about as much to send.
const CHEAP: Duration = Duration::from_millis(15);
/// After so many failures in a row, the farm is left alone for [`REST`].
const MAX_STRIKES: u32 = 3;
const REST: Duration = Duration::from_secs(60);

pub struct Lane {
    /// Of one run, as an average that favours the latest.
    pub cost: Duration,
    strikes: u32,
    last_strike: Option<Instant>,
}

impl Lane {
    pub fn new(tool: Tool) -> Self {
        let guess = match tool {
            Tool::SpirvOpt => 10,
            Tool::Glslang => 100,
            Tool::Dxc | Tool::Slangc => 400,
        };
        Self { cost: Duration::from_millis(guess), strikes: 0, last_strike: None }
    }

    pub fn measure(&mut self, run: Duration) {
        self.cost = (self.cost * 7 + run) / 8;
    }

    pub fn batch_size(&self) -> usize {
        (BATCH_TIME.div_duration_f64(self.cost) as usize).clamp(1, MAX_BATCH)
    }

    /// Whether its runs may go to the farm.
    pub fn is_open(&self, now: Instant) -> bool {
        let is_resting =
            self.strikes >= MAX_STRIKES && self.last_strike.is_some_and(|it| now < it + REST);
        self.cost >= CHEAP && !is_resting
    }

    pub fn succeed(&mut self) {
        self.strikes = 0;
    }

    /// Actions that were under way together fail together, so they count once.
    pub fn fail(&mut self, sent: Instant, now: Instant) {
        if self.last_strike.is_none_or(|it| it <= sent) {
            (self.strikes, self.last_strike) = (self.strikes + 1, Some(now));
        }
    }

    pub fn rest(&mut self, now: Instant) {
        (self.strikes, self.last_strike) = (MAX_STRIKES, Some(now));
    }
}

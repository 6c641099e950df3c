//! The newest round, where the daemon puts it and requests wait for it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use shader_build::session::Selection;
use shader_runtime::reload::published::{Facts, Head, LONGEST_HOLD, News, Offer, Question, Record};

use super::stock::next_serial;

/// A game that has not asked for this long has gone, and no longer decides the platform.
const LONGEST_ABSENCE: Duration = LONGEST_HOLD.saturating_mul(2);

pub struct Shelf {
    session: u64,
    state: Mutex<State>,
    has_news: Condvar,
    /// Wakes the daemon to build for another platform. `None` if the user has chosen one.
    switch: Option<Box<dyn Fn() + Send + Sync>>,
}

#[derive(Default)]
struct State {
    /// The platform that it was built for, and the round.
    newest: Option<(String, Arc<News>)>,
    /// The platform that a game has asked for, and when it last did.
    wanted: Option<(String, Instant)>,
    /// The constants that the game's Rust names, if the daemon has built it.
    constants: Option<Arc<BTreeSet<String>>>,
    is_closed: bool,
}

pub enum Answer {
    /// With the platform that it was built for.
    News(String, News),
    NothingNew,
    Closed,
}

impl Shelf {
    pub fn new(switch: Option<Box<dyn Fn() + Send + Sync>>) -> Self {
        let session = RandomState::new().hash_one(std::process::id());
        Self { session, state: Mutex::default(), has_news: Condvar::new(), switch }
    }

    pub fn put(&self, platform: &str, offers: Vec<Offer>, records: BTreeMap<u64, Arc<Record>>) {
        let mut state = self.state.lock().unwrap();
        let is_same = |(old, news): &(String, Arc<News>)| old == platform && news.offers == offers;
        if !state.newest.as_ref().is_some_and(is_same) {
            let news = News { head: Head::new(self.session, next_serial()), offers, records };
            state.newest = Some((platform.to_owned(), Arc::new(news)));
            self.has_news.notify_all();
        }
    }

    pub fn wanted_platform(&self) -> Option<String> {
        self.state.lock().unwrap().wanted.as_ref().map(|(platform, _)| platform.clone())
    }

    pub fn set_constants(&self, names: Option<BTreeSet<String>>) {
        self.state.lock().unwrap().constants = names.map(Arc::new);
    }

    pub fn close(&self) {
        self.state.lock().unwrap().is_closed = true;
        self.has_news.notify_all();
    }

    /// Waits a while for a round that the game lacks.
    pub fn answer(&self, question: &Question) -> Answer {
        let mut state = self.state.lock().unwrap();
        self.heed_platform(&mut state, &question.platform);
        let is_new = |state: &State| {
            state.newest.as_ref().is_some_and(|(platform, news)| {
                question.after != Some((news.head.session, news.head.round))
                    && state.wanted.as_ref().is_none_or(|(wanted, _)| wanted == platform)
            })
        };
        let must_wait = |state: &mut State| !state.is_closed && !is_new(state);
        let (state, _) = self.has_news.wait_timeout_while(state, LONGEST_HOLD, must_wait).unwrap();
        let (platform, news) = match &state.newest {
            _ if state.is_closed => return Answer::Closed,
            Some(newest) if is_new(&state) => newest.clone(),
            _ => return Answer::NothingNew,
        };
        let constants = state.constants.clone();
        drop(state);
        Answer::News(platform, lacked_part(&news, question, constants.as_deref()))
    }

    fn heed_platform(&self, state: &mut State, platform: &str) {
        let Some(switch) = self.switch.as_ref() else { return };
        let is_taken = |(wanted, asked): &(String, Instant)| {
            wanted != platform && asked.elapsed() < LONGEST_ABSENCE
        };
        if !Selection::PLATFORMS.contains(&platform) || state.wanted.as_ref().is_some_and(is_taken)
        {
            return;
        }
        let old = state.wanted.replace((platform.to_owned(), Instant::now())).map(|it| it.0);
        if old.or_else(|| Some(state.newest.as_ref()?.0.clone())).as_deref() != Some(platform) {
            switch();
        }
    }
}

fn lacked_part(news: &News, question: &Question, constants: Option<&BTreeSet<String>>) -> News {
    let known = question.after.filter(|(session, _)| *session == news.head.session);
    let records = news.records.range(known.map_or(0, |(_, round)| round)..).map(|(serial, it)| {
        let artifacts = it.artifacts.iter().filter(|it| question.targets.contains(&it.target));
        let facts = match constants {
            Some(names) => Facts::with_only_constants(&it.facts, names),
            None => it.facts.clone(),
        };
        (*serial, Arc::new(Record { facts, artifacts: artifacts.cloned().collect() }))
    });
    News { head: news.head, offers: news.offers.clone(), records: records.collect() }
}

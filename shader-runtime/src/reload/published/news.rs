//! What `watch --serve` and a game say to each other over HTTP.
//!
//! The game asks one [`Question`] at a time, as the path of a `GET`. The daemon holds the request
//! until it has a round that the game lacks, and answers with [`News`]. After [`LONGEST_HOLD`] it
//! answers 204, and the game asks again. So one round arrives in one piece, and neither side needs
//! to remember the other.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use super::format::{Decoder, Encoder, Head, Manifest, Record};
use crate::Target;

/// Where the daemon listens and a game looks, unless they are told otherwise.
pub const DEFAULT_PORT: u16 = 7423;
/// It is short because a browser opens only six connections to a server, for all of its tabs.
pub const LONGEST_HOLD: Duration = Duration::from_secs(2);
/// The platform of a page, which is its `target_os`.
pub const PAGE_PLATFORM: &str = "unknown";

/// What a game asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The game's `target_os`.
    pub platform: String,
    /// The only targets whose artifacts it wants.
    pub targets: Vec<Target>,
    /// The session and the round of the last news that it has.
    pub after: Option<(u64, u64)>,
}

impl Question {
    /// The one path that is served.
    pub const PATH: &str = "/shaders";

    /// Reads a URL's query. Keys and targets that a later release may add are passed over.
    pub fn parse(query: &str) -> Option<Self> {
        let value = |key| query.split('&').find_map(|it| it.strip_prefix(key)?.strip_prefix('='));
        let number = |text| u64::from_str_radix(text, 16).ok();
        let after = match value("after").map(|it| it.split_once('-')) {
            Some(pair) => Some((number(pair?.0)?, number(pair?.1)?)),
            None => None,
        };
        let targets = value("targets")?.split(',').filter_map(Target::from_name).collect();
        Some(Self { platform: value("platform")?.to_owned(), targets, after })
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let targets: Vec<_> = self.targets.iter().map(|target| target.name()).collect();
        write!(f, "{}?platform={}&targets={}", Self::PATH, self.platform, targets.join(","))?;
        self.after.map_or(Ok(()), |(session, round)| write!(f, "&after={session:x}-{round:x}"))
    }
}

/// One round of a daemon.
#[derive(Clone, Debug, PartialEq)]
pub struct News {
    /// Which daemon, and which of its rounds.
    pub head: Head,
    /// One for each package.
    pub offers: Vec<Offer>,
    /// By their serial numbers. Those that the game already has are not sent.
    pub records: BTreeMap<u64, Arc<Record>>,
}

/// One package's part of the news.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// The package's name.
    pub name: String,
    /// Its folder, which tells namesakes apart. The game may have been built in another.
    pub folder: String,
    /// Its errors and its shaders.
    pub manifest: Manifest,
}

impl News {
    /// The body of the response.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Encoder(self.head.to_string().into_bytes());
        out.list(&self.offers, |out, offer| {
            out.bytes(&offer.name);
            out.bytes(&offer.folder);
            offer.manifest.write(out);
        });
        out.list(&self.records, |out, (serial, record)| {
            out.number(*serial);
            out.bytes(record.encode());
        });
        out.0
    }

    /// Reads a body, and takes the records that it leaves out from the `last` news.
    pub fn decode(body: &[u8], last: Option<&Self>) -> io::Result<Self> {
        let end = body.iter().take(Head::MAX_LEN).position(|byte| *byte == b'\n');
        let head = end.and_then(|end| Head::parse(str::from_utf8(&body[..end]).ok()?));
        let (head, end) = head.zip(end).ok_or(ErrorKind::InvalidInput)?;
        head.check_version()?;
        Decoder::whole(&body[end + 1..], |input| {
            let offers: Vec<_> = input.list(|it| {
                Some(Offer {
                    name: it.string()?,
                    folder: it.string()?,
                    manifest: Manifest::read(it)?,
                })
            })?;
            let mut records: BTreeMap<_, _> = input
                .list(|it| Some((it.number()?, Arc::new(Record::decode(it.bytes()?).ok()?))))?;
            let last = last.filter(|last| last.head.session == head.session);
            for serial in offers.iter().flat_map(|offer| offer.manifest.shaders.values()) {
                if !records.contains_key(serial) {
                    records.insert(*serial, last?.records.get(serial)?.clone());
                }
            }
            Some(Self { head, offers, records })
        })
    }

    /// The part for the package that a game was built with.
    pub fn offer(&self, name: &str, folder: &str) -> Option<&Offer> {
        let namesakes: Vec<_> = self.offers.iter().filter(|offer| offer.name == name).collect();
        match namesakes[..] {
            [only] => Some(only),
            _ => namesakes.into_iter().find(|offer| offer.folder == folder),
        }
    }
}

//! The bytes of a manifest and of a record.
//!
//! A number is eight bytes, least first. A string is its length and its bytes, and a list is its
//! length and its items.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use crate::{Stage, Target};

const VERSION: u64 = 1;
const MAGIC: &str = "shader-reload";

/// The first line of a manifest. It is text, and the same in every version of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    version: u64,
    /// Chosen at random by each daemon.
    pub session: u64,
    /// It grows with each manifest.
    pub round: u64,
}

impl Head {
    /// No head is longer.
    pub const MAX_LEN: usize = 128;

    /// The head of a daemon's `round`th manifest.
    pub fn new(session: u64, round: u64) -> Self {
        Self { version: VERSION, session, round }
    }

    /// `None` if `line` is no head.
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix(MAGIC)?.split_whitespace();
        let mut number = || u64::from_str_radix(words.next()?, 16).ok();
        Some(Self { version: number()?, session: number()?, round: number()? })
    }

    pub(super) fn check_version(&self) -> io::Result<()> {
        if self.version == VERSION {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "error: the daemon publishes in format {}, and this game reads format {VERSION}\n  \
             = help: install the `cargo-shader` whose version is that of `shader-runtime`",
            self.version
        )))
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {:x} {:016x} {:x}", self.version, self.session, self.round)
    }
}

/// All that a daemon offers after one round.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest {
    /// As the daemon shows them.
    pub errors: Vec<String>,
    /// The serial number of each shader's record.
    pub shaders: BTreeMap<String, u64>,
}

impl Manifest {
    /// The whole file.
    pub fn encode(&self, head: Head) -> Vec<u8> {
        let mut out = Encoder(head.to_string().into_bytes());
        self.write(&mut out);
        out.0
    }

    /// Reads what follows `head`.
    pub fn decode(head: &Head, body: &[u8]) -> io::Result<Self> {
        head.check_version()?;
        Decoder::whole(body, Self::read)
    }

    pub(super) fn write(&self, out: &mut Encoder) {
        out.list(&self.errors, |out, error| out.bytes(error));
        out.list(&self.shaders, |out, (name, serial)| {
            out.bytes(name);
            out.number(*serial);
        });
    }

    pub(super) fn read(input: &mut Decoder) -> Option<Self> {
        let errors = input.list(Decoder::string)?;
        Some(Self { errors, shaders: input.list(|it| Some((it.string()?, it.number()?)))? })
    }
}

/// One version of one shader.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The text of its [`Facts`](super::Facts).
    pub facts: String,
    /// For every target and variant.
    pub artifacts: Vec<Artifact>,
}

/// One file that the compiler wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Artifact {
    /// Its format.
    pub target: Target,
    /// The indices of the variants that it serves.
    pub variants: Vec<usize>,
    /// By the names that they have in the source.
    pub entry_points: Vec<(Stage, String)>,
    /// Its contents.
    pub bytes: Arc<[u8]>,
}

impl Record {
    /// The whole file.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Encoder(Vec::new());
        out.number(VERSION);
        out.bytes(&self.facts);
        out.list(&self.artifacts, |out, artifact| {
            out.bytes(artifact.target.name());
            out.list(&artifact.variants, |out, variant| out.number(*variant as u64));
            out.list(&artifact.entry_points, |out, (stage, name)| {
                out.bytes(stage.name());
                out.bytes(name);
            });
            out.bytes(&artifact.bytes);
        });
        out.0
    }

    /// Reads the whole file.
    pub fn decode(bytes: &[u8]) -> io::Result<Self> {
        let artifact = |input: &mut Decoder| {
            Some(Artifact {
                target: Target::from_name(&input.string()?)?,
                variants: input.list(|it| it.number()?.try_into().ok())?,
                entry_points: input
                    .list(|it| Some((Stage::from_name(&it.string()?)?, it.string()?)))?,
                bytes: input.bytes()?.into(),
            })
        };
        Decoder::whole(bytes, |input| {
            input.number().filter(|version| *version == VERSION)?;
            Some(Self { facts: input.string()?, artifacts: input.list(artifact)? })
        })
    }
}

pub(super) struct Encoder(pub Vec<u8>);

impl Encoder {
    pub fn number(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.number(bytes.as_ref().len() as u64);
        self.0.extend_from_slice(bytes.as_ref());
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let items = items.into_iter();
        self.number(items.len() as u64);
        items.for_each(|item| write(self, item));
    }
}

pub(super) struct Decoder<'a>(&'a [u8]);

impl<'a> Decoder<'a> {
    pub fn whole<T>(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Option<T>) -> io::Result<T> {
        let mut input = Self(bytes);
        read(&mut input).filter(|_| input.0.is_empty()).ok_or_else(|| {
            io::Error::new(ErrorKind::InvalidData, "what the daemon published is damaged")
        })
    }

    pub fn number(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length: usize = self.number()?.try_into().ok()?;
        self.0.split_off(..length)
    }

    pub fn string(&mut self) -> Option<String> {
        String::from_utf8(self.bytes()?.to_vec()).ok()
    }

    pub fn list<T, C: FromIterator<T>>(
        &mut self,
        read: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<C> {
        (0..self.number()?).map(|_| read(self)).collect()
    }
}

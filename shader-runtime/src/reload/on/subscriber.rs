//! What is published for one package, whichever way it arrives.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use super::Origin;
use super::folder::FolderReader;
use crate::reload::published::{Manifest, News, Record};

#[derive(Debug)]
pub(super) enum Subscriber {
    Folder(FolderReader),
    /// The package of this shader, in the news that all packages share.
    Network(Origin, Option<Arc<News>>),
}

impl Subscriber {
    /// Whether anything is different from the last look.
    pub fn look(&mut self, newest: Option<&Arc<News>>) -> bool {
        match self {
            Self::Folder(folder) => folder.look(),
            Self::Network(_, news) => {
                let old = std::mem::replace(news, newest.cloned());
                old.as_ref().map(Arc::as_ptr) != newest.map(Arc::as_ptr)
            }
        }
    }

    /// What is published, with the session that its records belong to.
    pub fn manifest(&self) -> Option<(u64, &Manifest)> {
        match self {
            Self::Folder(folder) => folder.manifest(),
            Self::Network(origin, news) => {
                let news = news.as_ref()?;
                Some((
                    news.head.session,
                    &news.offer(origin.package_name, origin.package)?.manifest,
                ))
            }
        }
    }

    /// The daemon's own errors, which it has printed.
    pub fn errors(&self) -> &[String] {
        self.manifest().map_or(&[], |(_, manifest)| &manifest.errors)
    }

    /// Why what is published cannot be read.
    pub fn fault(&self) -> Option<&String> {
        match self {
            Self::Folder(folder) => folder.fault(),
            Self::Network(..) => None,
        }
    }

    pub fn record(&self, session: u64, serial: u64) -> io::Result<Record> {
        match self {
            Self::Folder(folder) => folder.record(session, serial),
            Self::Network(_, news) => {
                let record = news.as_ref().and_then(|news| news.records.get(&serial));
                record.map(|it| Record::clone(it)).ok_or(ErrorKind::NotFound.into())
            }
        }
    }
}

//! Following a daemon over the network, in the background.

use std::io::ErrorKind;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::host::{self, Response};
use crate::Target;
use crate::reload::published::{DEFAULT_PORT, News, Question, variables};

/// Between two tries while there is no daemon, or it refuses us.
const RETRY: Duration = Duration::from_millis(500);

/// The newest round, or why there is none. It is `None` while no daemon answers.
type Heard = Option<Result<Arc<News>, String>>;

/// Where the daemon is.
#[derive(Clone)]
pub(super) struct Address {
    url: String,
    token: Option<String>,
}

impl Address {
    /// `None` for a game that reads the daemon's folder.
    pub fn of_this_game() -> Option<Self> {
        // A phone or a page is not started with an environment, so that of its build counts too.
        let setting = |name, built: Option<&str>| {
            host::variable(name).or(built.map(str::to_owned)).filter(|value| !value.is_empty())
        };
        let usual =
            || host::is_away_from_the_daemon().then(|| format!("http://127.0.0.1:{DEFAULT_PORT}"));
        let url = setting(variables::URL, option_env!("SHADER_RELOAD_URL")).or_else(usual)?;
        let token = setting(variables::TOKEN, option_env!("SHADER_RELOAD_TOKEN"));
        Some(Self { url: url.trim_end_matches('/').to_owned(), token })
    }

    /// Both texts go into the head of a request.
    fn check(&self) -> Result<(), String> {
        let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic());
        let rest = host::SCHEMES.iter().find_map(|scheme| self.url.strip_prefix(scheme));
        if !rest.is_some_and(|rest| is_word(rest) && !rest.contains(['?', '#', '@'])) {
            let (name, url) = (variables::URL, &self.url);
            return Err(format!(
                "error: {name} is {url:?}, and must be like `http://127.0.0.1:{DEFAULT_PORT}`"
            ));
        }
        match self.token.as_deref().is_none_or(is_word) {
            true => Ok(()),
            false => Err(format!("error: {} must be ASCII, with no spaces", variables::TOKEN)),
        }
    }
}

impl std::fmt::Debug for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.url)
    }
}

/// The task that asks the daemon. It ends soon after this is dropped.
#[derive(Debug)]
pub(super) struct Link {
    inbox: Arc<Mutex<Heard>>,
    heard: Heard,
}

impl Link {
    pub fn open(address: &Address, targets: Vec<Target>) -> Self {
        let inbox = Arc::new(Mutex::new(None));
        let (address, sender) = (address.clone(), Arc::downgrade(&inbox));
        let started = address.check().and_then(|()| {
            host::spawn(move || listen(address, targets, sender))
                .map_err(|error| format!("error: hot reload cannot start its thread: {error}"))
        });
        if let Err(error) = started {
            deliver(&Arc::downgrade(&inbox), Some(Err(error)));
        }
        Self { inbox, heard: None }
    }

    /// Whether anything is different from the last look. It never waits.
    pub fn look(&mut self) -> bool {
        let Ok(newest) = self.inbox.try_lock() else { return false };
        let is_same = match (&*newest, &self.heard) {
            (Some(Ok(new)), Some(Ok(old))) => new.head == old.head,
            (new, old) => new == old,
        };
        if !is_same {
            self.heard = newest.clone();
        }
        !is_same
    }

    pub fn news(&self) -> Option<&Arc<News>> {
        self.heard.as_ref()?.as_ref().ok()
    }

    pub fn error(&self) -> Option<&String> {
        self.heard.as_ref()?.as_ref().err()
    }
}

fn deliver(inbox: &Weak<Mutex<Heard>>, heard: Heard) {
    if let Some(inbox) = inbox.upgrade()
        && let Ok(mut inbox) = inbox.lock()
    {
        *inbox = heard;
    }
}

async fn listen(address: Address, targets: Vec<Target>, inbox: Weak<Mutex<Heard>>) {
    let mut question = Question { platform: host::PLATFORM.to_owned(), targets, after: None };
    let mut last: Option<Arc<News>> = None;
    while inbox.strong_count() > 0 {
        question.after = last.as_ref().map(|news| (news.head.session, news.head.round));
        let url = format!("{}{question}", address.url);
        let heard = match host::get(&url, address.token.as_deref()).await {
            Some(Response { status: 204, .. }) => {
                // The daemon has waited already, but another server on its port may not have.
                if last.is_none() {
                    deliver(&inbox, None);
                    host::sleep(RETRY).await;
                }
                continue;
            }
            // A daemon that is stopping, or a proxy with none behind it.
            None | Some(Response { status: 502..=504, .. }) => None,
            Some(response) => Some(read(&address.url, &response, last.as_deref())),
        };
        last = heard.clone().and_then(Result::ok);
        deliver(&inbox, heard);
        if last.is_none() {
            host::sleep(RETRY).await;
        }
    }
}

fn read(url: &str, response: &Response, last: Option<&News>) -> Result<Arc<News>, String> {
    let stranger = || format!("error: the server at {url} is not `cargo shader watch --serve`");
    match response.status {
        200 => {
            News::decode(&response.body, last).map(Arc::new).map_err(|error| match error.kind() {
                ErrorKind::InvalidInput => stranger(),
                ErrorKind::InvalidData => format!("error: {error}"),
                _ => error.to_string(),
            })
        }
        401 | 403 => {
            let reason = String::from_utf8_lossy(&response.body);
            let reason: String = reason.chars().take_while(|c| !c.is_control()).take(300).collect();
            Err(format!("error: the daemon at {url} refuses this game: {reason}"))
        }
        status => Err(format!("{} (it answers {status})", stranger())),
    }
}

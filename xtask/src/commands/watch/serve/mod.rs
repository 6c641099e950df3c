//! `watch --serve`: publishing over HTTP, to games that cannot read the daemon's folder.
//!
//! There is one path, and its answers come from memory, so no request can name a file.

mod address;
mod gate;
mod shelf;
mod stock;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use oxhttp::model::header::{self, HeaderValue};
use oxhttp::model::{Body, Method, Request, Response, StatusCode, Version};
use shader_runtime::reload::published::{Offer, PAGE_PLATFORM, Question, variables};

use crate::cli::WatchArgs;
use crate::failure::Failure;
use crate::output::Output;
use address::Address;
use gate::Gate;
use shelf::{Answer, Shelf};
pub use stock::Stock;

/// For a connection that neither sends nor takes anything.
const TIMEOUT: Duration = Duration::from_secs(10);
/// Each has a thread. More wait their turn.
const MOST_CONNECTIONS: usize = 128;
/// Strangers choose part of each warning, so they must not fill the terminal.
const MOST_WARNINGS: usize = 16;

/// It listens until the process ends, but serves nothing once it is closed.
pub struct Server {
    url: String,
    gate: Gate,
    shelf: Shelf,
    output: Output,
    warnings: Mutex<HashSet<String>>,
}

impl Server {
    /// `wake` starts a round, in which the daemon must ask for [`Self::wanted_platform`].
    pub fn start(
        address: &str,
        args: &WatchArgs,
        wake: impl Fn() + Send + Sync + 'static,
        output: Output,
    ) -> Result<Arc<Self>, Failure> {
        let mut address = Address::parse(address)?;
        let token = std::env::var_os(variables::TOKEN).filter(|token| !token.is_empty());
        let token = token.map(|token| token.to_string_lossy().into_owned());
        let gate = Gate::new(&address, &args.allow_host, token)?;
        let socket = address.socket;
        let failure = |error| {
            format!("cannot serve on {socket}: {error}; `--serve` takes another address or port")
        };
        address.settle_port().map_err(failure)?;
        let follows_games = args.build.settings.platform.is_none() && !args.game.run;
        let shelf = Shelf::new(follows_games.then(|| Box::new(wake) as _));
        let (url, warnings) = (address.local_url(), Mutex::default());
        let server = Arc::new(Self { url, gate, shelf, output, warnings });
        server.clone().catch_decoder_panics();
        let shared = server.clone();
        oxhttp::Server::new(move |request| shared.respond(request))
            .bind(address.socket)
            .with_global_timeout(TIMEOUT)
            .with_max_concurrent_connections(MOST_CONNECTIONS)
            .spawn()
            .map_err(failure)?;
        let url = format!("http://{}", address.socket);
        output.status("Serving", &format!("shaders at {url}"));
        if output.is_json {
            output.json(&crate::json::lines::serving(&url));
        }
        Ok(server)
    }

    /// For a game on this machine, or one whose port is forwarded to it.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// That of the games that are connected, unless the user has chosen one.
    pub fn wanted_platform(&self) -> Option<String> {
        self.shelf.wanted_platform()
    }

    /// Makes a round visible, for all packages at once. Each has its name and its folder.
    pub fn publish<'a>(
        &self,
        platform: &str,
        packages: impl Iterator<Item = (&'a str, &'a Path, &'a Stock)>,
    ) {
        let (mut offers, mut records) = (Vec::new(), BTreeMap::new());
        for (name, folder, stock) in packages {
            let (name, folder) = (name.to_owned(), folder.display().to_string());
            offers.push(Offer { name, folder, manifest: stock.manifest() });
            records.extend(stock.records());
        }
        self.shelf.put(platform, offers, records);
    }

    /// From now on, games hear only of these constants. With `None` they hear of all.
    pub fn set_constants(&self, names: Option<BTreeSet<String>>) {
        self.shelf.set_constants(names);
    }

    pub fn close(&self) {
        self.shelf.close();
    }

    /// oxhttp panics on a request whose target has no path, such as `CONNECT host:443`, before we see
    /// it. That only ends the connection, so it is reported as any other refusal is.
    fn catch_decoder_panics(self: Arc<Self>) {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let file = panic.location().map_or("", |it| it.file());
            if file.contains("oxhttp") && file.ends_with("decoder.rs") {
                self.warn_once("a request was refused: its first line has no path".to_owned());
            } else {
                report(panic);
            }
        }));
    }

    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let (mut response, origin) = match self.gate.check_names(request.uri(), request.headers()) {
            Ok(()) => (self.answer(request), request.headers().get(header::ORIGIN).cloned()),
            Err(reason) => (self.refuse(StatusCode::FORBIDDEN, reason), None),
        };
        let headers = response.headers_mut();
        headers.extend(origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
        for (name, value) in [
            ("access-control-allow-headers", "authorization"),
            ("access-control-max-age", "600"),
            ("cache-control", "no-store"),
            ("content-type", "text/plain"),
            // A `<script>` or an `<img>` sends no `Origin`, and these keep the answer from it.
            ("cross-origin-resource-policy", "same-origin"),
            ("x-content-type-options", "nosniff"),
        ] {
            headers.insert(name, HeaderValue::from_static(value));
        }
        // oxhttp prints an error when it goes on with a connection whose page has been closed. The
        // header makes it hang up, and the version tells the browser that it will.
        request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        *response.version_mut() = Version::HTTP_10;
        response
    }

    fn answer(&self, request: &Request<Body>) -> Response<Body> {
        // A browser asks whether it may send the token before it does.
        if request.method() == Method::OPTIONS {
            return response(StatusCode::NO_CONTENT, ());
        }
        if let Err(reason) = self.gate.check_token(request.headers()) {
            return self.refuse(StatusCode::UNAUTHORIZED, reason);
        }
        if request.uri().path() != Question::PATH {
            return response(StatusCode::NOT_FOUND, "This server has only shaders, for games.\n");
        }
        if request.method() != Method::GET {
            return response(StatusCode::METHOD_NOT_ALLOWED, ());
        }
        let Some(question) = request.uri().query().and_then(Question::parse) else {
            return response(
                StatusCode::BAD_REQUEST,
                "The query is not one of shader-runtime's.\n",
            );
        };
        match self.shelf.answer(&question) {
            Answer::News(platform, news) => {
                if (platform == PAGE_PLATFORM) != (question.platform == PAGE_PLATFORM) {
                    self.warn_once(format!(
                        "the shaders are built for the platform `{platform}`, and may not suit the \
                         game on `{0}` that follows them; `--platform {0}` builds for that one",
                        question.platform.escape_default()
                    ));
                }
                response(StatusCode::OK, news.encode())
            }
            Answer::NothingNew => response(StatusCode::NO_CONTENT, ()),
            Answer::Closed => response(StatusCode::SERVICE_UNAVAILABLE, ()),
        }
    }

    /// A page is not shown why it was refused, so the user hears of it here.
    fn refuse(&self, status: StatusCode, reason: String) -> Response<Body> {
        self.warn_once(format!("a request was refused: {reason}"));
        response(status, reason + "\n")
    }

    fn warn_once(&self, warning: String) {
        let mut said = self.warnings.lock().unwrap();
        if said.len() < MOST_WARNINGS && said.insert(warning.clone()) {
            self.output.warning(warning);
        }
    }
}

fn response(status: StatusCode, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response
}

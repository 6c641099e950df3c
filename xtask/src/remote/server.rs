//! One GET or PUT, to an HTTP server or an S3 bucket. No message from here holds a credential.

use std::io::{self, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use ureq::http::{Request, Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use super::errors::{self, Kind, RequestError};
use super::{Backend, bazel, proxy, variable};

/// The largest body that is sent or taken. No real entry comes near it.
const MAX_BODY: u64 = 64 << 20;
/// A body of no stated length waits on disk beyond this, until it proves to be within the limit.
const MAX_UNSTATED_IN_MEMORY: usize = 256 << 10;
/// How much is read of an answer that is not an entry.
const MAX_EXPLANATION: u64 = 16 << 10;
const SIGNATURE_LIFE: Duration = Duration::from_secs(900);

pub struct Server {
    /// For messages.
    name: String,
    agent: Agent,
    place: Place,
    /// The variable that names the proxy in use, or why that cannot be used.
    proxy: Result<Option<&'static str>, String>,
    /// Whether entries go in the form of [`bazel`].
    is_bazel: AtomicBool,
}

enum Place {
    Http { folder: Url, authorization: Option<String> },
    S3 { bucket: Bucket, prefix: String, credentials: Option<Credentials> },
}

impl Server {
    pub fn new(address: &str, timeout: Duration, connections: usize) -> Result<Self, String> {
        let url = Url::parse(address).ok().filter(|url| url.has_host());
        let place = match url {
            Some(url) if url.scheme() == "s3" => Place::s3(&url)?,
            Some(url) if ["http", "https"].contains(&url.scheme()) => Place::http(url),
            _ => return Err("SHADER_CACHE_REMOTE must be http://HOST/PATH, https://HOST/PATH, s3://BUCKET/PREFIX or grpcs://HOST:PORT".into()),
        };
        let name = match &place {
            Place::Http { folder, .. } => folder[..url::Position::AfterPath].to_owned(),
            Place::S3 { bucket, prefix, .. } => format!("s3://{}/{prefix}", bucket.name()),
        };
        let (proxy, is_bazel) = match &place {
            Place::Http { folder, .. } => (proxy::for_address(folder), is_action_cache(folder)),
            Place::S3 { bucket, .. } => (proxy::for_address(&bucket.object_url("any")), false),
        };
        #[allow(deprecated, reason = "the other provider is minutes of C to compile")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy.clone().unwrap_or_default().map(|(_, proxy)| proxy))
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            // A redirect could carry the request to any host.
            .max_redirects(0)
            .max_idle_connections(connections)
            .max_idle_connections_per_host(connections);
        let proxy = proxy.map(|proxy| proxy.map(|(variable, _)| variable));
        Ok(Self { name, agent: config.build().into(), place, proxy, is_bazel: is_bazel.into() })
    }
}

impl Backend for Server {
    fn name(&self) -> &str {
        &self.name
    }

    fn get(&self, name: &str) -> Result<Option<Vec<u8>>, RequestError> {
        let (mut response, is_bazel) = self.exchange(name, None)?;
        if response.status() == StatusCode::OK {
            let body = self.read_entry(response.body_mut())?;
            // The store rejects what is not an entry.
            let inner = is_bazel.then(|| bazel::unwrap(&body).map(<[u8]>::to_vec)).flatten();
            return Ok(Some(inner.unwrap_or(body)));
        }
        // Even a miss is read to its end, so that the connection can be used again.
        let explanation = read_explanation(&mut response);
        let lacks_bucket =
            errors::element(&String::from_utf8_lossy(&explanation), "Code") == Some("NoSuchBucket");
        match response.status() {
            StatusCode::NOT_FOUND if !lacks_bucket => Ok(None),
            _ => Err(self.fault("GET", &response, &explanation)),
        }
    }

    fn put(&self, name: &str, body: &[u8]) -> Result<(), RequestError> {
        if body.len() as u64 > MAX_BODY {
            return Err(too_large(Kind::Entry, "an entry"));
        }
        let (mut response, _) = self.exchange(name, Some(body))?;
        let explanation = read_explanation(&mut response);
        match response.status().is_success() {
            true => Ok(()),
            false => Err(self.fault("PUT", &response, &explanation)),
        }
    }
}

impl Server {
    fn fault(&self, method: &str, response: &Response<Body>, body: &[u8]) -> RequestError {
        let region = match &self.place {
            Place::Http { .. } => None,
            Place::S3 { bucket, .. } => Some(bucket.region()),
        };
        RequestError::of_answer(method, response.status(), response.headers(), body, region)
    }

    fn transport_fault(&self, error: impl Into<ureq::Error>) -> RequestError {
        RequestError::of_transport(error.into(), self.proxy.clone().unwrap_or_default())
    }

    fn read_entry(&self, body: &mut Body) -> Result<Vec<u8>, RequestError> {
        let (mut entry, failed) = (Vec::new(), |error: io::Error| self.transport_fault(error));
        match body.content_length() {
            Some(length) if length > MAX_BODY => return Err(too_large(Kind::Entry, "its answer")),
            Some(_) => body.as_reader().read_to_end(&mut entry).map_err(failed)?,
            None => {
                let mut spool = tempfile::spooled_tempfile(MAX_UNSTATED_IN_MEMORY);
                let mut reader = body.as_reader().take(MAX_BODY + 1);
                // Finding this out is costly, so the server is not asked again.
                if io::copy(&mut reader, &mut spool).map_err(failed)? > MAX_BODY {
                    return Err(too_large(Kind::Outage, "its answer"));
                }
                spool.rewind().and_then(|()| spool.read_to_end(&mut entry)).map_err(failed)?
            }
        };
        Ok(entry)
    }

    /// The answer, and whether it is in bazel-remote's form. That server answers a name of ours
    /// with 400. Others keep our names, since not all of them can make a folder `ac`.
    fn exchange(
        &self,
        name: &str,
        body: Option<&[u8]>,
    ) -> Result<(Response<Body>, bool), RequestError> {
        let Place::Http { folder, .. } = &self.place else {
            return Ok((self.send(name, body)?, false));
        };
        if !self.is_bazel.load(Ordering::Relaxed) {
            let response = self.send(name, body)?;
            if response.status() != StatusCode::BAD_REQUEST {
                return Ok((response, false));
            }
        }
        let subfolder = if is_action_cache(folder) { "" } else { "ac/" };
        let name = format!("{subfolder}{}", bazel::name(name));
        let response = self.send(&name, body.map(bazel::wrap).as_deref())?;
        if response.status().is_success() || response.status() == StatusCode::NOT_FOUND {
            self.is_bazel.store(true, Ordering::Relaxed);
        }
        Ok((response, true))
    }

    fn send(&self, name: &str, body: Option<&[u8]>) -> Result<Response<Body>, RequestError> {
        self.proxy.as_ref().map_err(|reason| RequestError::new(Kind::Outage, reason))?;
        let mut request = Request::builder();
        let url = match &self.place {
            Place::Http { folder, authorization } => {
                if let Some(authorization) = authorization {
                    request = request.header(header::AUTHORIZATION, authorization);
                }
                let mut url = folder.clone();
                url.set_path(&format!("{}/{name}", folder.path().trim_end_matches('/')));
                url
            }
            Place::S3 { bucket, prefix, credentials } => match (body, format!("{prefix}{name}")) {
                (Some(_), key) => {
                    bucket.put_object(credentials.as_ref(), &key).sign(SIGNATURE_LIFE)
                }
                (None, key) => bucket.get_object(credentials.as_ref(), &key).sign(SIGNATURE_LIFE),
            },
        };
        let request = request.uri(url.as_str());
        let sent = match body {
            Some(body) => request.method("PUT").body(body).map(|request| self.agent.run(request)),
            None => request.body(()).map(|request| self.agent.run(request)),
        };
        let unfit =
            |_| RequestError::new(Kind::Outage, "its address or token cannot go in a request");
        sent.map_err(unfit)?.map_err(|error| self.transport_fault(error))
    }
}

impl Place {
    fn http(mut folder: Url) -> Self {
        let basic = (!folder.username().is_empty()).then(|| {
            let login = format!("{}:{}", folder.username(), folder.password().unwrap_or_default());
            format!(
                "Basic {}",
                BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>())
            )
        });
        folder.set_username("").and_then(|()| folder.set_password(None)).ok();
        let bearer =
            variable("SHADER_CACHE_REMOTE_TOKEN").map(|token| format!("Bearer {}", token.trim()));
        Self::Http { folder, authorization: bearer.or(basic) }
    }

    /// Credentials come from the environment alone: no file is read, and no other host is asked.
    fn s3(url: &Url) -> Result<Self, String> {
        let name = url.host_str().unwrap_or_default().to_owned();
        let region = variable("AWS_REGION")
            .or_else(|| variable("AWS_DEFAULT_REGION"))
            .unwrap_or_else(|| "us-east-1".into());
        let own_endpoint = variable("AWS_ENDPOINT_URL_S3").or_else(|| variable("AWS_ENDPOINT_URL"));
        // Amazon's certificate does not cover a bucket with a dot in its name.
        let style = if own_endpoint.is_some() || name.contains('.') {
            UrlStyle::Path
        } else {
            UrlStyle::VirtualHost
        };
        let endpoint = own_endpoint.unwrap_or_else(|| format!("https://s3.{region}.amazonaws.com"));
        let bucket = Url::parse(&endpoint)
            .ok()
            .and_then(|endpoint| Bucket::new(endpoint, style, name, region).ok());
        let bucket = bucket
            .ok_or("AWS_ENDPOINT_URL or AWS_REGION does not give an http or https address")?;
        let path = percent_decode_str(url.path().trim_matches('/')).decode_utf8_lossy();
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        Ok(Self::S3 { bucket, prefix, credentials: Credentials::from_env() })
    }
}

fn is_action_cache(folder: &Url) -> bool {
    folder.path().trim_end_matches('/').ends_with("/ac")
}

/// The status has said most of it, so a body that breaks off is taken as far as it came.
fn read_explanation(response: &mut Response<Body>) -> Vec<u8> {
    let mut text = Vec::new();
    response.body_mut().as_reader().take(MAX_EXPLANATION).read_to_end(&mut text).ok();
    text
}

fn too_large(kind: Kind, what: &str) -> RequestError {
    RequestError::new(kind, format!("{what} is larger than the limit of {} MiB", MAX_BODY >> 20))
}

//! One GET or PUT, to an HTTP server or an S3 bucket. No message from here holds a credential.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use ureq::http::{Request, Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

/// No real entry comes near it, and a server cannot make us hold more.
const MAX_BODY: u64 = 64 << 20;
const SIGNATURE_LIFE: Duration = Duration::from_secs(900);

pub struct Server {
    /// For messages.
    pub name: String,
    agent: Agent,
    place: Place,
}

enum Place {
    Http { folder: Url, authorization: Option<String> },
    S3 { bucket: Bucket, prefix: String, credentials: Option<Credentials> },
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Server {
    pub fn new(address: &str, timeout: Duration, connections: usize) -> Result<Self, String> {
        let url = Url::parse(address).ok().filter(|url| url.has_host());
        let place = match url {
            Some(url) if url.scheme() == "s3" => Place::s3(&url)?,
            Some(url) if ["http", "https"].contains(&url.scheme()) => Place::http(url),
            _ => return Err("SHADER_CACHE_REMOTE must be http://HOST/PATH, https://HOST/PATH or s3://BUCKET/PREFIX".into()),
        };
        let name = match &place {
            Place::Http { folder, .. } => folder[..url::Position::AfterPath].to_owned(),
            Place::S3 { bucket, prefix, .. } => format!("s3://{}/{prefix}", bucket.name()),
        };
        #[allow(deprecated, reason = "the other provider is minutes of C to compile")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            // A redirect could carry the request to any host.
            .max_redirects(0)
            .max_idle_connections(connections)
            .max_idle_connections_per_host(connections);
        Ok(Self { name, agent: config.build().into(), place })
    }

    pub fn get(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        let mut response = self.send(name, None)?;
        // Even a miss is read to its end, so that the connection can be used again.
        let body = response.body_mut().with_config().limit(MAX_BODY).read_to_vec();
        match response.status() {
            StatusCode::OK => body.map(Some).map_err(describe),
            StatusCode::NOT_FOUND => Ok(None),
            status => Err(format!("it answered a GET with {status}")),
        }
    }

    pub fn put(&self, name: &str, body: &[u8]) -> Result<(), String> {
        let mut response = self.send(name, Some(body))?;
        response.body_mut().read_to_vec().ok();
        let status = response.status();
        status.is_success().then_some(()).ok_or_else(|| format!("it answered a PUT with {status}"))
    }

    fn send(&self, name: &str, body: Option<&[u8]>) -> Result<Response<Body>, String> {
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
        sent.map_err(|_| "its address or token cannot go in a request")?.map_err(describe)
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

/// Other errors may quote the URL, which can be signed.
fn describe(error: ureq::Error) -> String {
    use ureq::Error::{BodyExceedsLimit, ConnectionFailed, HostNotFound, Io, Rustls, Timeout};
    match error {
        Timeout(_) => "it did not answer in time".into(),
        Io(error) => error.to_string(),
        BodyExceedsLimit(_) | ConnectionFailed | HostNotFound | Rustls(_) => error.to_string(),
        _ => "its answer could not be read".into(),
    }
}

//! Why a request failed, and what to do about it. No text from here holds a credential, and none
//! quotes a server beyond a single word.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, StatusCode, header};

pub struct RequestError {
    /// It follows "because".
    pub reason: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The same request may succeed in a moment. The server may have said how long that is.
    Passing(Duration),
    /// The server works, but not for this one entry.
    Entry,
    /// The server works, and will not do this for us.
    Refusal,
    Outage,
}

impl RequestError {
    pub fn new(kind: Kind, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), kind }
    }

    /// How long the server asked to be left alone.
    pub fn pause(&self) -> Duration {
        match self.kind {
            Kind::Passing(pause) => pause,
            _ => Duration::ZERO,
        }
    }

    /// `region` is the one that the request was signed for, if the server is S3.
    pub fn of_answer(
        method: &str,
        status: StatusCode,
        headers: &HeaderMap,
        body: &[u8],
        region: Option<&str>,
    ) -> Self {
        let body = String::from_utf8_lossy(body);
        let code = region.and_then(|_| element(&body, "Code"));
        let is_passing = is_passing(status)
            || matches!(code, Some("RequestTimeout" | "SlowDown" | "InternalError"))
            || matches!(code, Some("OperationAborted" | "ConditionalRequestConflict"));
        let kind = match status {
            _ if is_passing => Kind::Passing(retry_after(headers).unwrap_or_default()),
            StatusCode::PAYLOAD_TOO_LARGE => Kind::Entry,
            _ => Kind::Refusal,
        };
        let answer = match code {
            Some(code) => format!("it answered a {method} with {status}, {code}"),
            None => format!("it answered a {method} with {status}"),
        };
        let cause = match region {
            _ if status == StatusCode::PROXY_AUTHENTICATION_REQUIRED => {
                Some("a proxy wants a login".into())
            }
            Some(region) => wrong_region(status, headers, &body, region)
                .or_else(|| Some(s3_cause(code?, method)?.into())),
            None => None,
        };
        Self::new(kind, cause.map_or_else(|| answer.clone(), |it| format!("{it} ({answer})")))
    }

    /// `proxy` is the variable that names the proxy, if the request went to one.
    pub fn of_transport(error: ureq::Error, proxy: Option<&str>) -> Self {
        use ureq::Error::{
            ConnectProxyFailed, ConnectionFailed, HostNotFound, Io, Rustls, Timeout,
        };
        let passing = Kind::Passing(Duration::ZERO);
        let (kind, what) = match error {
            ConnectProxyFailed(text) => {
                let mut numbers = text.split(|letter: char| !letter.is_ascii_digit());
                let status = numbers.find_map(|number| number.parse::<StatusCode>().ok());
                let answer = status.map_or("no answer".into(), |status| status.to_string());
                let kind = if status.is_none_or(is_passing) { passing } else { Kind::Outage };
                let name = proxy.unwrap_or_default();
                return Self::new(
                    kind,
                    format!("the proxy in {name} refused to connect: {answer}"),
                );
            }
            Timeout(_) => (Kind::Outage, "it did not answer in time".into()),
            // A server may close an idle connection just as a request sets out on it.
            Io(error) if is_hang_up(error.kind()) => (passing, error.to_string()),
            Io(error) => (Kind::Outage, error.to_string()),
            ConnectionFailed | HostNotFound | Rustls(_) => (Kind::Outage, error.to_string()),
            // Other errors may quote the URL, which can be signed.
            _ => (Kind::Outage, "its answer could not be read".into()),
        };
        match proxy {
            Some(name) => {
                Self::new(kind, format!("the way through the proxy in {name} failed: {what}"))
            }
            None => Self::new(kind, what),
        }
    }
}

fn is_passing(status: StatusCode) -> bool {
    [408, 429, 500, 502, 503, 504].contains(&status.as_u16())
}

fn is_hang_up(kind: ErrorKind) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, Interrupted, UnexpectedEof};
    matches!(kind, BrokenPipe | ConnectionAborted | ConnectionReset | Interrupted | UnexpectedEof)
}

/// The header holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    let until = || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    text.parse::<u32>().ok().map(|seconds| Duration::from_secs(seconds.into())).or_else(until)
}

/// The word in an element of S3's XML.
pub fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    word(xml.split_once(&format!("<{name}>"))?.1.split_once('<')?.0)
}

fn word(text: &str) -> Option<&str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_plain && (1..=48).contains(&text.len())).then_some(text)
}

fn wrong_region(status: StatusCode, headers: &HeaderMap, body: &str, ours: &str) -> Option<String> {
    if !status.is_redirection() && status != StatusCode::BAD_REQUEST {
        return None;
    }
    let in_header = headers.get("x-amz-bucket-region").and_then(|it| word(it.to_str().ok()?));
    let theirs = in_header.or_else(|| element(body, "Region")).filter(|theirs| *theirs != ours);
    let is_elsewhere = matches!(
        element(body, "Code"),
        Some("PermanentRedirect" | "IllegalLocationConstraintException" | "InvalidRegion")
    );
    match theirs {
        Some(theirs) => Some(format!(
            "the bucket is in the region {theirs}, not {ours}; set AWS_REGION={theirs}"
        )),
        None => {
            is_elsewhere.then(|| format!("the bucket is not in the region {ours}; set AWS_REGION"))
        }
    }
}

fn s3_cause(code: &str, method: &str) -> Option<&'static str> {
    Some(match code {
        "NoSuchBucket" => "the bucket does not exist",
        "InvalidAccessKeyId" => "the server does not know AWS_ACCESS_KEY_ID",
        "SignatureDoesNotMatch" => "AWS_SECRET_ACCESS_KEY is wrong",
        "ExpiredToken" | "InvalidToken" => "AWS_SESSION_TOKEN has expired or is wrong",
        "RequestTimeTooSkewed" => "this machine's clock is wrong",
        "AccessDenied" if method == "PUT" => "writing needs s3:PutObject",
        "AccessDenied" => "reading needs s3:GetObject and s3:ListBucket",
        _ => return None,
    })
}

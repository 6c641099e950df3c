//! What the environment says of the farm. No message from here holds a value that it read.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;
use std::{env, fs};

use bazel_remote_apis::build::bazel::remote::execution::v2::Platform;
use bazel_remote_apis::build::bazel::remote::execution::v2::platform::Property;
use tonic::metadata::{AsciiMetadataKey, AsciiMetadataValue, MetadataMap};
use tonic::transport::{Certificate, ClientTlsConfig, Identity};

use super::queue::Limits;

pub const EXECUTOR: &str = "SHADER_REMOTE_EXECUTOR";

pub struct Settings {
    pub limits: Limits,
    pub platform: Platform,
    /// Where the workers have the compilers.
    pub path: Option<String>,
}

/// All that lets us into a server.
#[derive(Default)]
pub struct Login {
    pub instance: String,
    pub headers: MetadataMap,
    /// With none, the system's authorities are trusted.
    authority: Option<Certificate>,
    identity: Option<Identity>,
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn number<T: FromStr + PartialOrd + ToString>(
    name: &str,
    range: RangeInclusive<T>,
) -> Result<Option<T>, String> {
    let (least, most) = (range.start().to_string(), range.end().to_string());
    let parse = |text: String| text.trim().parse().ok().filter(|it| range.contains(it));
    let wrong = || format!("{name} must be a number from {least} to {most}");
    variable(name).map(|text| parse(text).ok_or_else(wrong)).transpose()
}

/// Of a variable such as `a=1,b=2`.
fn pairs(name: &str) -> Result<Vec<(String, String)>, String> {
    let pair = |item: &str| {
        let (key, value) = item.split_once('=').filter(|(key, _)| !key.trim().is_empty())?;
        Some((key.trim().to_owned(), value.trim().to_owned()))
    };
    let text = variable(name).unwrap_or_default();
    let items = text.split([',', '\n']).filter(|item| !item.trim().is_empty());
    let pairs = items.map(pair).collect::<Option<_>>();
    pairs.ok_or_else(|| format!("{name} must be NAME=VALUE, or several of those with commas"))
}

/// The contents of the PEM file that a variable names.
fn pem(name: &str) -> Result<Option<Vec<u8>>, String> {
    let read = |path| match fs::read(path) {
        Ok(bytes) if String::from_utf8_lossy(&bytes).contains("-----BEGIN ") => Ok(bytes),
        Ok(_) => Err(format!("the file that {name} names is not in the PEM format")),
        Err(error) => Err(format!("cannot read the file that {name} names: {}", error.kind())),
    };
    variable(name).map(read).transpose()
}

impl Settings {
    pub fn from_environment() -> Result<Self, String> {
        let seconds = number("SHADER_REMOTE_TIMEOUT", 0.001..=3600.0)?.unwrap_or(60.0);
        let limits = Limits {
            actions: number("SHADER_REMOTE_JOBS", 1..=2000)?.unwrap_or(64),
            cores: number("SHADER_REMOTE_LOCAL_JOBS", 0..=2000)?,
            timeout: Duration::from_secs_f64(seconds),
        };
        // The API wants them sorted.
        let mut properties = pairs("SHADER_REMOTE_PLATFORM")?;
        properties.sort();
        let properties = properties.into_iter().map(|(name, value)| Property { name, value });
        let platform = Platform { properties: properties.collect() };
        Ok(Self { limits, platform, path: variable("SHADER_REMOTE_PATH") })
    }
}

impl Login {
    pub fn from_environment() -> Result<Self, String> {
        let identity = match (pem("SHADER_REMOTE_CLIENT_CERT")?, pem("SHADER_REMOTE_CLIENT_KEY")?) {
            (Some(certificate), Some(key)) => Some(Identity::from_pem(certificate, key)),
            (None, None) => None,
            _ => {
                return Err(
                    "SHADER_REMOTE_CLIENT_CERT and SHADER_REMOTE_CLIENT_KEY go together".into()
                );
            }
        };
        let mut login = Self {
            instance: variable("SHADER_REMOTE_INSTANCE").unwrap_or_default(),
            headers: MetadataMap::new(),
            authority: pem("SHADER_REMOTE_CA")?.map(Certificate::from_pem),
            identity,
        };
        for (name, value) in pairs("SHADER_REMOTE_HEADERS")? {
            login.set_header("SHADER_REMOTE_HEADERS", &name, &value)?;
        }
        login.take_token("SHADER_REMOTE_TOKEN")?;
        Ok(login)
    }

    /// The farm's login is for the farm, so a cache at another address does not get it.
    pub fn for_cache(address: &str) -> Result<Self, String> {
        let is_elsewhere =
            |farm: String| farm.trim_end_matches('/') != address.trim_end_matches('/');
        let mut login = Self::from_environment()?;
        if variable(EXECUTOR).is_some_and(is_elsewhere) {
            login.headers.clear();
        }
        login.take_token("SHADER_CACHE_REMOTE_TOKEN")?;
        Ok(login)
    }

    pub fn tls(&self) -> ClientTlsConfig {
        let tls = match self.authority.clone() {
            Some(authority) => ClientTlsConfig::new().ca_certificate(authority),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        self.identity.iter().cloned().fold(tls, ClientTlsConfig::identity)
    }

    fn take_token(&mut self, name: &str) -> Result<(), String> {
        let bearer = variable(name).map(|token| format!("Bearer {}", token.trim()));
        bearer.map_or(Ok(()), |bearer| self.set_header(name, "authorization", &bearer))
    }

    fn set_header(&mut self, variable: &str, name: &str, value: &str) -> Result<(), String> {
        let header = name.parse::<AsciiMetadataKey>().ok().zip(value.parse().ok());
        let (name, mut value): (_, AsciiMetadataValue) =
            header.ok_or_else(|| format!("{variable} holds what cannot go in a header"))?;
        value.set_sensitive(true);
        self.headers.insert(name, value);
        Ok(())
    }
}

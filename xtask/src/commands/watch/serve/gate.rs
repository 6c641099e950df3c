//! Who may read the shaders.
//!
//! Any site that the user visits can send requests to 127.0.0.1. The browser then names that site in
//! `Origin` or, if the site has pointed its own name at 127.0.0.1, in `Host`. So both must be this
//! machine. Their ports do not count: a page has a server of its own, and a port may be forwarded.
//! A program can write any header, so on an address that other machines reach it needs the token.

use std::net::{IpAddr, UdpSocket};

use oxhttp::model::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN};
use oxhttp::model::{HeaderMap, Uri};
use shader_runtime::reload::published::variables::TOKEN;

use super::address::{Address, is_name, unbracketed};

const SHORTEST_TOKEN: usize = 16;

pub struct Gate {
    ip: IpAddr,
    /// Other names for this machine, and the hosts of pages that are trusted.
    names: Vec<String>,
    token: Option<String>,
}

impl Gate {
    pub fn new(
        address: &Address,
        allowed: &[String],
        token: Option<String>,
    ) -> Result<Self, String> {
        let is_host = |it: &&String| is_name(it) || unbracketed(it).parse::<IpAddr>().is_ok();
        if let Some(wrong) = allowed.iter().find(|it| !is_host(it)) {
            return Err(format!(
                "`--allow-host` takes a host with no scheme or port, and not `{wrong}`"
            ));
        }
        let ip = address.socket.ip();
        let is_sound =
            |it: &str| it.len() >= SHORTEST_TOKEN && it.bytes().all(|it| it.is_ascii_graphic());
        let form = format!("{SHORTEST_TOKEN} or more ASCII characters, with no spaces");
        match &token {
            Some(token) if !is_sound(token) => return Err(format!("{TOKEN} must be {form}")),
            None if !ip.is_loopback() => {
                return Err(format!(
                    "other machines can reach {ip}, so `--serve` needs a token: set {TOKEN} to a \
                     secret of {form}, for both the daemon and the game"
                ));
            }
            _ => {}
        }
        let names = allowed.iter().chain(&address.name).map(|it| unbracketed(it).to_owned());
        Ok(Self { ip, names: names.chain(["localhost".into()]).collect(), token })
    }

    /// Says why, if the request is for another host or from another site's page.
    pub fn check_names(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), String> {
        let host_of = |text: &[u8]| Some(Uri::try_from(text).ok()?.host()?.to_owned());
        let check = |header: &HeaderName, host: Option<String>| match host {
            Some(host) if self.is_ours(unbracketed(&host)) => Ok(()),
            Some(host) if host != "null" => Err(format!(
                "its {header} is `{host}`, which is not this machine; `--allow-host` lets one in"
            )),
            _ => Err(format!("its {header} names no host")),
        };
        check(&HOST, uri.host().map(str::to_owned))?;
        [HOST, ORIGIN].iter().try_for_each(|header| {
            headers.get_all(header).iter().try_for_each(|it| check(header, host_of(it.as_bytes())))
        })
    }

    pub fn check_token(&self, headers: &HeaderMap) -> Result<(), String> {
        let Some(token) = &self.token else { return Ok(()) };
        match headers.get(AUTHORIZATION).and_then(|it| it.as_bytes().strip_prefix(b"Bearer ")) {
            Some(given) if are_equal(given, token.as_bytes()) => Ok(()),
            Some(_) => Err(format!("its {TOKEN} is not the daemon's")),
            None => Err(format!("it has no {TOKEN}")),
        }
    }

    fn is_ours(&self, host: &str) -> bool {
        let is_our_ip = |ip: IpAddr| {
            // Only an address of this machine can be bound. Nothing is sent.
            let is_local = || !ip.is_multicast() && UdpSocket::bind((ip, 0)).is_ok();
            ip.is_loopback() || ip == self.ip || (self.ip.is_unspecified() && is_local())
        };
        self.names.iter().any(|name| name.eq_ignore_ascii_case(host))
            || host.parse().is_ok_and(is_our_ip)
    }
}

/// It takes as long wherever the two differ, so its time does not give the token away.
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    let difference = a.iter().zip(b).fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
    a.len() == b.len() && difference == 0
}

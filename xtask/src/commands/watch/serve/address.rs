//! The `ADDRESS` of `--serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};

use shader_runtime::reload::published::DEFAULT_PORT;

pub struct Address {
    pub socket: SocketAddr,
    /// The host's name, if it was given by one.
    pub name: Option<String>,
}

impl Address {
    /// A host, a port, or both.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (host, port) = split(text).ok_or_else(|| {
            format!("`--serve` takes a host, a port or both, as in 127.0.0.1:{DEFAULT_PORT}, and not `{text}`")
        })?;
        let (ip, name) = match host.parse() {
            Ok(ip) => (ip, None),
            Err(_) if host.is_empty() => (Ipv4Addr::LOCALHOST.into(), None),
            Err(_) => (resolve(host)?, Some(host.to_owned())),
        };
        Ok(Self { socket: SocketAddr::new(ip, port), name })
    }

    /// oxhttp does not tell which port the system gave it, so port 0 is settled beforehand.
    pub fn settle_port(&mut self) -> std::io::Result<()> {
        if self.socket.port() == 0 {
            self.socket = TcpListener::bind(self.socket)?.local_addr()?;
        }
        Ok(())
    }

    /// For a game on this machine, or one whose port is forwarded to it.
    pub fn local_url(&self) -> String {
        let mut socket = self.socket;
        match socket.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => socket.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(ip) if ip.is_unspecified() => {
                socket.set_ip(std::net::Ipv6Addr::LOCALHOST.into())
            }
            _ => {}
        }
        format!("http://{socket}")
    }
}

fn split(text: &str) -> Option<(&str, u16)> {
    let is_ip = |text| unbracketed(text).parse::<IpAddr>().is_ok();
    let (host, port) = match text.rsplit_once(':') {
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", text.parse().ok()?),
        Some((host, port)) if !is_ip(text) => (host, port.parse().ok()?),
        _ => (text, DEFAULT_PORT),
    };
    (is_ip(host) || is_name(host) || host.is_empty()).then(|| (unbracketed(host), port))
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || b".-_".contains(&it))
}

/// An IPv6 address has brackets in a URL.
pub fn unbracketed(host: &str) -> &str {
    host.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(host)
}

/// IPv4 comes first, since that is where games look by default.
fn resolve(name: &str) -> Result<IpAddr, String> {
    let found = (name, 0).to_socket_addrs().map_err(|error| error.to_string());
    let first =
        found.and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or("it has none".into()));
    first.map(|it| it.ip()).map_err(|error| format!("cannot find the address of `{name}`: {error}"))
}

#[test]
fn an_address_is_a_host_a_port_or_both() {
    for (text, socket) in [
        ("127.0.0.1", "127.0.0.1:7423"),
        ("9000", "127.0.0.1:9000"),
        (":9000", "127.0.0.1:9000"),
        ("0.0.0.0:1", "0.0.0.0:1"),
        ("::1", "[::1]:7423"),
        ("[::1]", "[::1]:7423"),
        ("[::]:80", "[::]:80"),
    ] {
        assert_eq!(Address::parse(text).unwrap().socket.to_string(), socket);
    }
    for text in ["", "65536", "a:b", "http://localhost:1", "shaders/sky.wgsl"] {
        assert_eq!(split(text), None, "{text}");
    }
}

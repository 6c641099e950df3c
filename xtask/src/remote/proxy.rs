//! Which proxy the environment gives an address. ureq's own choice ignores the address's scheme.

use std::net::IpAddr;

use ureq::{Proxy, ProxyProtocol};
use url::Url;

use super::variable;

/// The proxy for `url`, and the variable that names it.
pub fn for_address(url: &Url) -> Result<Option<(&'static str, Proxy)>, String> {
    let own = match url.scheme() {
        "https" => ["HTTPS_PROXY", "https_proxy"],
        _ => ["HTTP_PROXY", "http_proxy"],
    };
    let mut names = own.into_iter().chain(["ALL_PROXY", "all_proxy"]);
    let Some((name, address)) = names.find_map(|name| Some((name, variable(name)?))) else {
        return Ok(None);
    };
    let exempt = variable("NO_PROXY").or_else(|| variable("no_proxy")).unwrap_or_default();
    if exempt.split([',', ' ']).any(|entry| exempts(entry, url)) {
        return Ok(None);
    }
    let proxy = Proxy::new(&address).map_err(|_| format!("{name} is not a proxy's address"))?;
    let is_spoken = matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    Ok(is_spoken.then_some((name, proxy)))
}

/// An entry of `NO_PROXY` is `*`, a domain with all below it, an IP address or a range of them.
fn exempts(entry: &str, url: &Url) -> bool {
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let bare = |host: &str| host.trim_matches(['[', ']']).to_ascii_lowercase();
    let entry = bare(entry.strip_suffix(&port).unwrap_or(entry));
    let host = bare(url.host_str().unwrap_or_default());
    if let Some((network, bits)) = entry.split_once('/') {
        return is_in_range(&host, network, bits) == Some(true);
    }
    if let Some(start) = entry.strip_suffix('*') {
        return host.starts_with(start);
    }
    let domain = entry.trim_start_matches(['*', '.']);
    !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")))
}

fn is_in_range(host: &str, network: &str, bits: &str) -> Option<bool> {
    let shared_bits = match (host.parse().ok()?, network.parse().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= bits.parse().ok()?)
}

#[test]
fn no_proxy_takes_domains_ports_and_ranges() {
    for (entry, url, expected) in [
        ("*", "http://cache.test", true),
        ("", "http://cache.test", false),
        ("studio.test", "http://cache.studio.test", true),
        (".Studio.test", "http://cache.studio.test", true),
        ("*.studio.test", "http://cache.studio.test", true),
        ("studio.test", "http://mystudio.test", false),
        ("cache.test:443", "https://cache.test", true),
        ("cache.test:80", "https://cache.test", false),
        ("127.0.0.0/8", "http://127.1.2.3:9", true),
        ("127.0.0.0/16", "http://127.1.2.3:9", false),
        ("::1", "http://[::1]:9", true),
    ] {
        assert_eq!(exempts(entry, &url.parse().unwrap()), expected, "{entry} for {url}");
    }
}

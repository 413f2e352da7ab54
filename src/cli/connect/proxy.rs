//! Which proxy a request goes through, by the rules of Go's HTTP client.
//!
//! kube's differ: they send loopback through a proxy, let NO_PROXY overrule a `proxy-url`, and fail on an entry of
//! NO_PROXY that Go skips.

use std::net::IpAddr;

use anyhow::{Context, Result};
use http::Uri;
pub use hyper_util::client::proxy::matcher::Intercept as Proxy;
use hyper_util::client::proxy::matcher::Matcher;

/// A kubeconfig's `proxy-url` holds whatever the environment says.
pub fn choose(proxy_url: Option<&str>, server: &Uri) -> Result<Option<Proxy>> {
    let variable = |name: &str| {
        let spellings = [name.to_owned(), name.to_lowercase()];
        spellings.iter().filter_map(|name| std::env::var(name).ok()).find(|value| !value.is_empty())
    };
    if let Some(url) = proxy_url {
        return parse("proxy-url", url, server).map(Some);
    }
    let name = if server.scheme_str() == Some("http") { "HTTP_PROXY" } else { "HTTPS_PROXY" };
    match variable(name) {
        Some(url) if !is_direct(server, &variable("NO_PROXY").unwrap_or_default()) => {
            parse(name, &url, server).map(Some)
        }
        _ => Ok(None),
    }
}

/// The error leaves the URL out, since it may hold a password.
fn parse(setting: &str, url: &str, server: &Uri) -> Result<Proxy> {
    let proxy = Matcher::builder().all(url).build().intercept(server);
    let known = proxy.filter(|proxy| matches!(proxy.uri().scheme_str(), Some("http" | "https" | "socks5" | "socks5h")));
    known.with_context(|| format!("{setting} must be a URL that starts with http://, https:// or socks5://"))
}

fn is_direct(server: &Uri, no_proxy: &str) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase();
    let port = server.port_u16().unwrap_or(if server.scheme_str() == Some("http") { 80 } else { 443 });
    if host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback()) {
        return true;
    }
    no_proxy.to_lowercase().split(',').any(|entry| covers(entry.trim(), server, &host, port))
}

fn covers(entry: &str, server: &Uri, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    let mut name = entry;
    // An IPv6 address or network has colons too.
    if let Some((before, only_port)) = entry.rsplit_once(':')
        && (before.ends_with(']') || !before.contains(':'))
    {
        if only_port.parse() != Ok(port) {
            return false;
        }
        name = before.trim_matches(['[', ']']);
    }
    // hyper knows neither ports nor `*.example.com`, and to it `.example.com` covers example.com too.
    let name = name.trim_start_matches('*');
    let proxies = Matcher::builder().all("http://proxy").no(name).build();
    name.strip_prefix('.') != Some(host) && proxies.intercept(server).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_and_what_no_proxy_covers_are_reached_directly() {
        for (server, no_proxy, direct) in [
            ("https://localhost:6443", "", true),
            ("https://127.3.2.1", "", true),
            ("https://[::1]:6443", "", true),
            ("https://api.example.com", "", false),
            ("https://api.example.com", ",, ,", false),
            ("https://api.example.com", "a/b, *", true),
            ("https://api.example.com", "other, Example.com", true),
            ("https://api.example.com", "ample.com", false),
            ("https://api.example.com", "*.example.com", true),
            ("https://example.com", ".example.com", false),
            ("https://example.com", "example.com:443", true),
            ("https://example.com:6443", "example.com:443", false),
            ("https://192.0.2.7:6443", "192.0.2.7:6443", true),
            ("https://192.0.2.7", "2.7", false),
            ("https://192.0.2.7", "192.0.2.0/29", true),
            ("https://192.0.2.8", "192.0.2.0/29", false),
            ("https://192.0.2.7", "::/0", false),
            ("https://[2001:db8::1]", "2001:db8::/32", true),
            ("https://[2001:db8::1]", "2001:db8:0::1", true),
            ("https://[2001:db8::1]", "[2001:db8::1]:443", true),
        ] {
            assert_eq!(is_direct(&server.parse().unwrap(), no_proxy), direct, "{server} with {no_proxy}");
        }
    }
}

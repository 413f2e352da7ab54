//! An HTTP client for one server: TCP, perhaps a proxy, TLS and the timeouts.

use std::time::Duration;

use anyhow::{Context, Result};
use http::Uri;
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder, MaybeHttpsStream};
use hyper_timeout::TimeoutConnector;
use hyper_util::{
    client::legacy::{
        Client,
        connect::{
            HttpConnector,
            proxy::{SocksV5, Tunnel},
        },
    },
    rt::{TokioExecutor, TokioIo, TokioTimer},
};
use kube::{Config, client::Body};
use rustls::ClientConfig;
use tokio::net::TcpStream;
use tower::{BoxError, ServiceExt, util::BoxCloneSyncService};

use super::{proxy::Proxy, tls};
use crate::client;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SOCKS_PORT: u16 = 1080;
/// A start with many targets opens a hundred connections at once, and each takes about 50 KiB.
const MOST_IDLE_CONNECTIONS: usize = 3 * client::objects::CONCURRENT_WRITES;

/// Gives a stream of bytes to the server, on which TLS has yet to start.
type Route = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;
pub type Transport = Client<TimeoutConnector<HttpsConnector<Route>>, Body>;

pub fn new(config: &Config, proxy: Option<Proxy>) -> Result<Transport> {
    let tls = tls::config(config)?;
    let route = route(proxy, &tls)?;
    let mut https = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http();
    if let Some(name) = &config.tls_server_name {
        let valid = name.clone().try_into().with_context(|| format!("the tls-server-name {name:?}"))?;
        https = https.with_server_name_resolver(FixedServerNameResolver::new(valid));
    }
    let mut connector = TimeoutConnector::new(https.enable_http1().wrap_connector(route));
    connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
    connector.set_read_timeout(Some(client::READ_TIMEOUT));
    connector.set_write_timeout(config.write_timeout);
    let mut builder = Client::builder(TokioExecutor::new());
    builder.pool_timer(TokioTimer::new());
    builder.pool_max_idle_per_host(MOST_IDLE_CONNECTIONS);
    Ok(builder.build(connector))
}

fn route(proxy: Option<Proxy>, tls: &ClientConfig) -> Result<Route> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let Some(proxy) = proxy else {
        return Ok(Route::new(tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)));
    };
    let uri = proxy.uri();
    if matches!(uri.scheme_str(), Some("http" | "https")) {
        // As in kubectl, an HTTPS proxy is checked against the cluster's own authorities.
        let mut tunnel = Tunnel::new(uri.clone(), HttpsConnector::from((tcp, tls.clone())));
        if let Some(header) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(header.clone());
        }
        return Ok(Route::new(tunnel.map_err(BoxError::from)));
    }
    let address = format!("socks5://{}:{}", uri.host().unwrap_or_default(), uri.port_u16().unwrap_or(SOCKS_PORT));
    let mut socks = SocksV5::new(address.parse()?, tcp);
    if let Some((user, password)) = proxy.raw_auth() {
        socks = socks.with_auth(user.to_owned(), password.to_owned());
    }
    Ok(Route::new(socks.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)))
}

//! Puts a client together from kube's layers, where `Client::try_from` would be slow.

use http::Request;
use hyper_timeout::TimeoutConnector;
use hyper_util::{
    client::legacy::{self, connect::HttpConnector},
    rt::{TokioExecutor, TokioTimer},
};
use kube::{
    Client, Config,
    client::{Body, ConfigExt},
};
use tower::{BoxError, Layer, ServiceBuilder};

/// One TLS record, which is all that a read gives. Each watch keeps its buffer, and an answer's headers must fit in it.
const READ_BUFFER: usize = 16 << 10;

/// kube runs a plugin for a token, again for a certificate, and again for that one's expiry. Each run may take seconds
/// or ask for a login, so where the first gives a token, the rest of the client is built with no plugin.
pub fn client(mut config: Config) -> kube::Result<Client> {
    if config.auth_info.exec.is_none() {
        return without_delay(config);
    }
    let Some(token) = config.auth_layer()? else { return Client::try_from(config) };
    config.auth_info.exec = None;
    let namespace = config.default_namespace.clone();
    let client = without_delay(config)?;
    let send = move |request: Request<Body>| {
        let client = client.clone();
        async move { client.send(request).await.map_err(BoxError::from) }
    };
    Ok(Client::new(token.layer(tower::service_fn(send)), namespace))
}

/// kube's own builder has no way to set TCP_NODELAY. Without it, the first call on each connection can wait 40 ms for
/// the server to acknowledge the end of the handshake.
fn without_delay(config: Config) -> kube::Result<Client> {
    // Only that builder knows the proxies.
    if config.proxy_url.is_some() {
        return Client::try_from(config);
    }
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let mut connector = TimeoutConnector::new(config.openssl_https_connector_with_connector(tcp)?);
    connector.set_connect_timeout(config.connect_timeout);
    connector.set_read_timeout(config.read_timeout);
    connector.set_write_timeout(config.write_timeout);
    connector.set_reset_reader_on_write(config.reset_reader_on_write);
    let mut http = legacy::Client::builder(TokioExecutor::new());
    http.pool_timer(TokioTimer::new()).http1_max_buf_size(READ_BUFFER);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http.build(connector));
    Ok(Client::new(service, config.default_namespace))
}

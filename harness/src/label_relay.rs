//! Makes one server stand in for several, by showing its clients only the objects that have one label.

use std::{
    fs,
    io::{self, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde_json::json;

use crate::{Api, Plane, proxy::read_request};

/// It speaks TLS and keeps connections open, as the server does, so that they cost a client as much memory.
pub struct LabelRelay {
    /// The text of a kubeconfig that leads to it, and names no file.
    pub kubeconfig: String,
}

impl LabelRelay {
    pub fn start(plane: &Plane, label: &str, value: &str) -> Self {
        let [chain, key] = ["crt", "key"]
            .map(|ending| fs::read(plane.file(&format!("certs/apiserver.{ending}"))).expect("the server has made it"));
        let certificates = CertificateDer::pem_slice_iter(&chain).flatten().collect();
        let key = PrivateKeyDer::from_pem_slice(&key).expect("a key");
        #[expect(deprecated, reason = "it takes the provider that the plane's client has installed")]
        let tls = ServerConfig::builder().with_no_client_auth().with_single_cert(certificates, key);
        let tls = Arc::new(tls.expect("the key is the certificate's"));

        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let cluster = json!({
            "server": format!("https://{}", listener.local_addr().expect("it is bound")),
            "certificate-authority-data": BASE64_STANDARD.encode(&chain),
            "tls-server-name": "kubernetes",
        });
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "relay",
            "clusters": [{ "name": "relay", "cluster": cluster }],
            "users": [{ "name": "relay", "user": { "token": "unread" } }],
            "contexts": [{ "name": "relay", "context": { "cluster": "relay", "user": "relay" } }],
        });

        let (server, selector) = (plane.api.clone(), format!("labelSelector={label}%3D{value}"));
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (tls, server, selector) = (tls.clone(), server.clone(), selector.clone());
                std::thread::spawn(move || serve(client, tls, &server, &selector));
            }
        });
        Self { kubeconfig: config.to_string() }
    }
}

fn serve(client: TcpStream, tls: Arc<ServerConfig>, server: &Api, selector: &str) -> io::Result<()> {
    client.set_nodelay(true)?;
    let mut client = BufReader::new(StreamOwned::new(ServerConnection::new(tls).map_err(io::Error::other)?, client));
    let mut buffer = vec![0; 1 << 16];
    loop {
        let mut request = read_request(&mut client)?;
        let query = request.uri().query().unwrap_or_default();
        if query.contains("limit=") || query.contains("watch=") {
            *request.uri_mut() = format!("{}&{selector}", request.uri()).parse().map_err(io::Error::other)?;
        }
        let response = server.forward(request).map_err(io::Error::other)?;
        let r#type = response.headers().get("content-type").and_then(|value| value.to_str().ok()).unwrap_or_default();
        let head =
            format!("HTTP/1.1 {}\r\nContent-Type: {type}\r\nTransfer-Encoding: chunked\r\n\r\n", response.status());
        let client = client.get_mut();
        client.write_all(head.as_bytes())?;
        client.flush()?;

        let mut body = response.into_body().into_reader();
        loop {
            let length = body.read(&mut buffer)?;
            client.write_all(&[format!("{length:x}\r\n").as_bytes(), &buffer[..length], b"\r\n"].concat())?;
            client.flush()?;
            if length == 0 {
                break;
            }
        }
    }
}

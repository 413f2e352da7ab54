//! The proxies and the OIDC issuer that a kubeconfig may name, on loopback.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use rustls::{ServerConfig, ServerConnection, StreamOwned, pki_types::PrivateKeyDer};
use serde_json::json;

const LOCALHOST: &str = "127.0.0.1";

pub trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

pub type Identity = rcgen::CertifiedKey<rcgen::KeyPair>;

/// Answers each connection in a thread of its own. `answer` also gets the socket that is below any TLS.
fn serve(
    ip: &str,
    tls: Option<&Identity>,
    answer: impl Fn(&mut dyn Stream, &TcpStream) -> io::Result<()> + Clone + Send + 'static,
) -> SocketAddr {
    let tls = tls.map(|identity| {
        let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
        #[expect(deprecated, reason = "ring is the only provider")]
        let builder = ServerConfig::builder().with_no_client_auth();
        Arc::new(builder.with_single_cert(vec![identity.cert.der().clone()], key).unwrap())
    });
    let listener = TcpListener::bind((ip, 0)).unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let (tls, answer) = (tls.clone(), answer.clone());
            std::thread::spawn(move || match tls {
                Some(tls) => answer(&mut StreamOwned::new(ServerConnection::new(tls).unwrap(), &socket), &socket),
                None => answer(&mut &socket, &socket),
            });
        }
    });
    address
}

fn bytes(stream: &mut dyn Stream, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

/// A length, and then that much text.
fn counted(stream: &mut dyn Stream) -> io::Result<String> {
    let count = bytes(stream, 1)?[0];
    Ok(String::from_utf8_lossy(&bytes(stream, count.into())?).into_owned())
}

fn http_head(stream: &mut dyn Stream) -> io::Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(bytes(stream, 1)?[0].into());
    }
    Ok(head)
}

fn relay(client: &mut dyn Stream, socket: &TcpStream, server: &str) -> io::Result<()> {
    fn pass(from: &mut dyn Stream, to: &mut dyn Stream) -> io::Result<()> {
        let mut buffer = [0; 65536];
        match from.read(&mut buffer) {
            Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => to.write_all(&buffer[..count]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            Err(error) => Err(error),
        }
    }
    let mut server = TcpStream::connect(server)?;
    for socket in [socket, &server] {
        socket.set_read_timeout(Some(Duration::from_millis(1)))?;
    }
    loop {
        pass(client, &mut server)?;
        pass(&mut server, client)?;
    }
}

/// Leads from `ip` to `server`, as kube-proxy does for a Service.
pub fn forwarder(ip: &str, server: String) -> SocketAddr {
    serve(ip, None, move |client, socket| relay(client, socket, &server))
}

/// Leads to `server`, whatever it is asked for. It wants the user `me` with the password `p@ss`.
pub fn http_proxy(server: String, tls: Option<&Identity>) -> SocketAddr {
    serve(LOCALHOST, tls, move |client, socket| {
        if !http_head(client)?.contains(&BASE64_STANDARD.encode("me:p@ss")) {
            return client.write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
        }
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        relay(client, socket, &server)
    })
}

/// Leads to `server`, whatever it is asked for. It takes no user, or `me` with the password `p@ss`.
pub fn socks_proxy(server: String) -> SocketAddr {
    const PASSWORD: u8 = 2;
    const HOST_NAME: u8 = 3;
    serve(LOCALHOST, None, move |client, socket| {
        bytes(client, 1)?;
        if counted(client)?.as_bytes().contains(&PASSWORD) {
            client.write_all(&[5, PASSWORD])?;
            bytes(client, 1)?;
            if [counted(client)?, counted(client)?] != ["me", "p@ss"] {
                return client.write_all(&[1, 1]);
            }
            client.write_all(&[1, 0])?;
        } else {
            client.write_all(&[5, 0])?;
        }
        if bytes(client, 4)?[3] == HOST_NAME {
            counted(client)?;
        } else {
            bytes(client, 4)?;
        }
        bytes(client, 2)?;
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        relay(client, socket, &server)
    })
}

/// Takes the refresh token `r0` once, then `r1`, and so on. It wants the client `public`.
pub fn issuer(identity: &Identity, id_token: String) -> SocketAddr {
    let refreshes = Arc::new(Mutex::new(0));
    serve(LOCALHOST, Some(identity), move |client, socket| {
        let head = http_head(client)?;
        let length = head.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let form = String::from_utf8_lossy(&bytes(client, length.unwrap_or(0))?).into_owned();
        let has = |pair: &str| form.split('&').any(|given| given == pair);
        let known = has("client_id=public");
        let mut refreshes = refreshes.lock().unwrap();
        let (code, body) = if head.starts_with("GET /.well-known/openid-configuration ") {
            (200, json!({"token_endpoint": format!("https://{}/token", socket.local_addr()?)}))
        } else if known && has("grant_type=refresh_token") && has(&format!("refresh_token=r{refreshes}")) {
            *refreshes += 1;
            (200, json!({"access_token": "a", "id_token": id_token, "refresh_token": format!("r{refreshes}")}))
        } else {
            (400, json!({"error": "invalid_grant"}))
        };
        let body = body.to_string();
        let headers = format!("Content-Type: application/json\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(client, "HTTP/1.1 {code} X\r\n{headers}\r\n\r\n{body}")
    })
}

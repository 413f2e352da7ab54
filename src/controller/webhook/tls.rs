//! The webhook's certificate: one that this replica makes, or one from files, reloaded when they change.

use std::{convert::Infallible, io, path::PathBuf, time::Duration};

use axum_server::tls_rustls::RustlsConfig;
use rcgen::{CertificateParams, DnType, KeyPair};
use tracing::{info, warn};

/// The kubelet swaps a Secret's files through a symlink, which polling sees and inotify easily misses.
const POLL: Duration = Duration::from_secs(5);

/// Makes a key, and a certificate for `host` that it signs itself. Returns that certificate in PEM too.
///
/// It is no authority, and the key ends with the process. So it needs no date of expiry, and no clock can be wrong for it.
pub async fn self_signed(host: &str, replica: &str) -> io::Result<(RustlsConfig, String)> {
    let key = KeyPair::generate().map_err(io::Error::other)?;
    let mut params = CertificateParams::new([host.to_owned()]).map_err(io::Error::other)?;
    params.distinguished_name.push(DnType::CommonName, replica);
    let certificate = params.self_signed(&key).map_err(io::Error::other)?;
    let config = RustlsConfig::from_der(vec![certificate.der().to_vec()], key.serialize_der()).await?;
    Ok((config, certificate.pem()))
}

pub struct Certificate {
    files: [PathBuf; 2],
    loaded: (Vec<u8>, Vec<u8>),
    pub config: RustlsConfig,
}

impl Certificate {
    pub async fn load(certificate: PathBuf, key: PathBuf) -> io::Result<Self> {
        let files = [certificate, key];
        let loaded = read(&files)?;
        Ok(Self { config: RustlsConfig::from_pem(loaded.0.clone(), loaded.1.clone()).await?, files, loaded })
    }

    pub async fn reload_on_change(mut self) -> Infallible {
        loop {
            tokio::time::sleep(POLL).await;
            let Some(pair) = read(&self.files).ok().filter(|pair| *pair != self.loaded) else { continue };
            match self.config.reload_from_pem(pair.0.clone(), pair.1.clone()).await {
                Ok(()) => info!("reloaded the webhook's certificate"),
                Err(error) => warn!("the webhook keeps its certificate, because the new one is not usable: {error}"),
            }
            self.loaded = pair;
        }
    }
}

fn read([certificate, key]: &[PathBuf; 2]) -> io::Result<(Vec<u8>, Vec<u8>)> {
    Ok((std::fs::read(certificate)?, std::fs::read(key)?))
}

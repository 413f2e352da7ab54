//! The webhook's certificate, reloaded when its files change.

use std::{convert::Infallible, io, path::PathBuf, time::Duration};

use axum_server::tls_rustls::RustlsConfig;
use tracing::{info, warn};

/// The kubelet swaps a Secret's files through a symlink, which polling sees and inotify easily misses.
const POLL: Duration = Duration::from_secs(5);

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

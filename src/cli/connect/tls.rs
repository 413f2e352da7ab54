//! The certificates that kubectl takes and rustls alone would not.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use kube::{Config, client::ConfigExt, config::AuthInfo};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_name,
    },
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
    sign::{CertifiedKey, SingleCertAndKey},
};
use secrecy::ExposeSecret;
use x509_parser::parse_x509_certificate;

use crate::client;

pub fn config(config: &Config) -> Result<ClientConfig> {
    let user = &config.auth_info;
    let mut anonymous = config.clone();
    anonymous.auth_info = AuthInfo { exec: user.exec.clone(), ..AuthInfo::default() };
    if config.accept_invalid_certs {
        // The system need have no authorities then.
        anonymous.root_cert = Some(Vec::new());
    }
    let mut tls = anonymous.rustls_client_config().map_err(client::Error::from)?;

    let certificate = load(user.client_certificate_data.as_deref(), user.client_certificate.as_deref());
    if let Some(certificate) = certificate.context("the client-certificate")? {
        let key = load(user.client_key_data.as_ref().map(ExposeSecret::expose_secret), user.client_key.as_deref());
        let key = key.context("the client-key")?.context("there is a client-certificate and no client-key")?;
        tls.client_auth_cert_resolver = Arc::new(identity(&certificate, &key, &tls)?);
    }
    // In a Pod the authorities are in a file, which kube's own verifier reads again as it changes.
    if let (Some(trusted), None) = (&config.root_cert, &config.root_cert_file)
        && !trusted.is_empty()
    {
        let verifier = Verifier::new(trusted, &tls)?;
        tls.dangerous().set_certificate_verifier(Arc::new(verifier));
    }
    Ok(tls)
}

/// What a kubeconfig gives either in base64 or as a path.
pub fn load(data: Option<&str>, path: Option<&str>) -> Result<Option<Vec<u8>>> {
    match (data, path) {
        (Some(data), _) => {
            let decoded = BASE64_STANDARD.decode(data.replace(char::is_whitespace, ""));
            decoded.ok().context("it is not base64").map(Some)
        }
        (None, Some(path)) => std::fs::read(path).with_context(|| path.to_owned()).map(Some),
        (None, None) => Ok(None),
    }
}

pub fn authorities(pem: &[u8]) -> Result<Vec<Vec<u8>>> {
    Ok(certificates(pem)?.iter().map(|certificate| certificate.to_vec()).collect())
}

fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem).filter_map(Result::ok).collect();
    ensure!(!certificates.is_empty(), "it holds no PEM certificate");
    Ok(certificates)
}

/// rustls's own way refuses a certificate of X.509 version 1, which is what `openssl x509 -req` has long made.
fn identity(certificate: &[u8], key: &[u8], tls: &ClientConfig) -> Result<SingleCertAndKey> {
    let chain = certificates(certificate).context("the client-certificate")?;
    let key = PrivateKeyDer::from_pem_slice(key).ok().context("the client-key holds no PEM key")?;
    let key = tls.crypto_provider().key_provider.load_private_key(key).context("the client-key")?;
    let identity = CertifiedKey::new(chain, key);
    if let Err(Error::InconsistentKeys(rustls::InconsistentKeys::KeyMismatch)) = identity.keys_match() {
        bail!("the client-key is not that of the client-certificate");
    }
    Ok(identity.into())
}

/// The usual checks. A server whose own certificate is in the kubeconfig, byte for byte, needs no issuer and may be
/// marked as an authority, as `openssl req -x509` marks it. Its dates, its purpose and its names still count.
#[derive(Debug)]
struct Verifier {
    usual: Arc<WebPkiServerVerifier>,
    trusted: Vec<Vec<u8>>,
}

impl Verifier {
    fn new(trusted: &[Vec<u8>], tls: &ClientConfig) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().map(|der| der.as_slice().into()));
        let builder = WebPkiServerVerifier::builder_with_provider(roots.into(), tls.crypto_provider().clone());
        let usual = builder.build().context("the certificate-authority")?;
        Ok(Self { usual, trusted: trusted.to_vec() })
    }
}

/// Whether it is the mark of an authority that `error` is about. rustls has no variant for that, nor exports its type.
fn is_marked_as_authority(error: &Error) -> bool {
    matches!(error, Error::InvalidCertificate(CertificateError::Other(other)) if format!("{:?}", other.0) == "CaUsedAsEndEntity")
}

/// The checks that are left for a certificate that is itself trusted.
fn verify_alone(certificate: &CertificateDer, name: &ServerName, now: UnixTime) -> Result<ServerCertVerified, Error> {
    let (_, parsed) = parse_x509_certificate(certificate).map_err(|_| CertificateError::BadEncoding)?;
    let now = now.as_secs().cast_signed();
    if now < parsed.validity().not_before.timestamp() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now > parsed.validity().not_after.timestamp() {
        return Err(CertificateError::Expired.into());
    }
    let usage = parsed.extended_key_usage().map_err(|_| CertificateError::BadEncoding)?;
    if usage.is_some_and(|usage| !usage.value.server_auth && !usage.value.any) {
        return Err(CertificateError::InvalidPurpose.into());
    }
    // This also refuses a critical extension that is not understood.
    verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
    Ok(ServerCertVerified::assertion())
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let result = self.usual.verify_server_cert(certificate, intermediates, name, ocsp, now);
        match result {
            Err(Error::InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::Other(_)))
                if self.trusted.iter().any(|der| der == certificate.as_ref()) =>
            {
                verify_alone(certificate, name, now)
            }
            Err(error) if is_marked_as_authority(&error) => Err(Error::General(
                "the server's certificate is an authority's, and is not in the kubeconfig".to_owned(),
            )),
            result => result,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}

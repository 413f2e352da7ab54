//! The kubeconfig that a user's OIDC tokens come from, and go back to. kubectl reads and writes them too.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    os::unix::fs::{MetadataExt, OpenOptionsExt, fchown},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use kube::config::Kubeconfig;
use regex::{Captures, Regex};
use serde_json::json;

/// kubectl holds its lock only while it writes.
const LOCK_WAIT: Duration = Duration::from_secs(3);

pub struct Origin {
    /// The first of these that has the user counts.
    pub paths: Vec<PathBuf>,
    pub user_name: String,
}

impl Origin {
    /// The user's file, and the auth-provider's settings that it has now.
    pub fn read(&self) -> Option<(&Path, HashMap<String, String>)> {
        for path in &self.paths {
            let mut users = Kubeconfig::read_from(path).ok()?.auth_infos.into_iter();
            if let Some(user) = users.find(|user| user.name == self.user_name) {
                return Some((path, user.auth_info?.auth_provider?.config));
            }
        }
        None
    }

    /// Puts new tokens in place of the old ones. The file keeps its comments and its layout.
    pub async fn store(&self, tokens: &[(&str, &str)]) -> Result<()> {
        let (path, stored) = self.read().context("the user is no longer in it")?;
        // kubectl's lock is a file beside the kubeconfig, which only one process can make.
        let lock = PathBuf::from(format!("{}.lock", path.display()));
        let started = Instant::now();
        while let Err(error) = File::create_new(&lock) {
            if error.kind() != ErrorKind::AlreadyExists || started.elapsed() > LOCK_WAIT {
                return Err(error).with_context(|| lock.display().to_string());
            }
            tokio::time::sleep(LOCK_WAIT / 100).await;
        }
        let result = edit(path, &stored, tokens).with_context(|| path.display().to_string());
        fs::remove_file(&lock)?;
        result
    }
}

fn edit(path: &Path, stored: &HashMap<String, String>, tokens: &[(&str, &str)]) -> Result<()> {
    let mut text = fs::read_to_string(path)?;
    for (key, new) in tokens {
        let Some(old) = stored.get(*key).filter(|old| !old.is_empty()) else { continue };
        let entry = Regex::new(&format!(r#"({key}["']?\s*:\s*)["']?{}["']?([\s,}}]|$)"#, regex::escape(old)));
        // The error would show the token.
        let entry = entry.ok().with_context(|| format!("the old {key} is too long"))?;
        ensure!(entry.is_match(&text), "the old {key} is not there as plain text");
        text = entry.replace_all(&text, |found: &Captures| format!("{}{}{}", &found[1], json!(new), &found[2])).into();
    }
    ensure!(Kubeconfig::from_yaml(&text).is_ok(), "the old tokens are not there as plain text");
    // A link stays a link.
    Ok(replace(&fs::canonicalize(path)?, &text)?)
}

/// A reader sees the old file or the new one, even after a crash or on a full disk.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A rename alone would replace a read-only file too.
    let old = File::options().write(true).open(path)?.metadata()?;
    let next = PathBuf::from(format!("{}.{}", path.display(), std::process::id()));
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(&next)?;
    // Only root may give a file away, and only root needs to.
    fchown(&file, Some(old.uid()), Some(old.gid())).ok();
    let result = file
        .set_permissions(old.permissions())
        .and_then(|()| file.write_all(text.as_bytes()))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&next, path));
    let Err(error) = result else { return Ok(()) };
    fs::remove_file(&next)?;
    // A file that is mounted into a container by itself cannot be replaced.
    if error.kind() == ErrorKind::ResourceBusy { fs::write(path, text) } else { Err(error) }
}

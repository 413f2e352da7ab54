//! `statline uninstall`, which the chart's hook runs before the release is deleted.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kube::{Client, ResourceExt};
use statline_core::api;

use super::{note, restore};
use crate::{
    cluster::{Pages, connect::Connection, crds},
    controller::installation::{self, deployment::Deployment},
};

/// A Pod on a node that is down never goes, and a leader that is still at work does what we would.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    connection: Connection,
    /// The controller's Deployment
    #[arg(long, value_name = "NAME")]
    deployment: String,
    /// Its namespace
    #[arg(short, long, env = "POD_NAMESPACE")]
    namespace: String,
}

pub async fn run(args: Args) -> Result<()> {
    let (client, _) = args.connection.open().await?;
    let foreign = overlays_out_of_reach(&client).await?;
    ensure!(
        foreign.is_empty(),
        "this release has no right to take the overlay off {}; run `statline restore`, and then uninstall again",
        foreign.join(", ")
    );

    let deployment = Deployment::new(&client, &args.namespace, &args.deployment);
    deployment.delete().await.with_context(|| format!("cannot delete the Deployment {}", args.deployment))?;
    let started = Instant::now();
    while deployment.metadata().await?.is_some() {
        if started.elapsed() > PATIENCE {
            note("warning: the controller's Pods have not all gone");
            break;
        }
        tokio::time::sleep(POLL).await;
    }
    // The leader has done this as it stopped, if there was one.
    restore::everywhere(&client).await
}

/// They would fail the uninstall, which is better known while the controller still runs.
async fn overlays_out_of_reach(client: &Client) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let listing = crds::listing();
    let mut pages = Pages::new(client, &listing);
    while let Some(page) = pages.next().await? {
        for crd in page {
            let name = crd.name_any();
            if api::decode(crd.json()).is_ok_and(|metadata| crds::is_marked(&metadata))
                && !installation::is_allowed(client, installation::to_patch_crd(&name)).await?
            {
                names.push(name);
            }
        }
    }
    Ok(names)
}

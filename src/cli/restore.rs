//! `statline restore`.

use anyhow::{Result, ensure};
use kube::{Api, Client, ResourceExt};

use super::{
    connect::{Connection, list},
    note, print,
};
use crate::client::{Error, crds};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    connection: Connection,
}

pub async fn run(args: Args) -> Result<()> {
    let (client, _) = args.connection.open().await?;
    let mut marked = Vec::new();
    let pick = |crd: crds::Metadata| {
        marked.extend(crds::is_marked(&crd).then(|| crd.name_any()));
        Ok(())
    };
    list(&Api::all(client.clone()), pick).await?;
    if marked.is_empty() {
        return print("No CRD has an overlay.\n");
    }

    let mut failed = 0;
    for name in marked {
        let mut result = restore(&client, &name).await;
        for _ in 0..5 {
            if result.as_ref().is_err_and(|error| error.is(409)) {
                result = restore(&client, &name).await;
            }
        }
        match result {
            Ok(()) => print(format_args!("{name} restored\n"))?,
            Err(error) => {
                note(format_args!("{name}: {error}"));
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} CRD(s) still have an overlay");
    Ok(())
}

async fn restore(client: &Client, name: &str) -> Result<(), Error> {
    crds::hand_back(client, name).await?;
    let Some(text) = crds::get(client, name).await? else { return Ok(()) };
    let live = crds::parse(&text)?;
    let owners = live.strip().map_err(Error::other)?;
    if live.is(&owners, false) { Ok(()) } else { crds::rewrite(client, &live, &owners).await.map(drop) }
}

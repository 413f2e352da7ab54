//! `statline restore`.

use std::time::Duration;

use anyhow::{Result, ensure};
use kube::{Client, ResourceExt};
use statline_core::{
    api,
    overlay::{Crd, STAND_BACK},
    reconcile::{claims::Sweep, retry::Retry},
};

use super::{note, print};
use crate::cluster::{
    Class, Error, Pages,
    connect::Connection,
    crds,
    objects::{self, Swept},
};

/// A write may fail, and an owner may write a value back. So the objects are gone over again until none has any, or
/// until so many passes in a row have left no fewer.
const MOST_FRUITLESS_SWEEPS: u32 = 8;
/// An owner that has just read a value of ours should get to write before that field's schema goes.
const LINGER: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    connection: Connection,
}

pub async fn run(args: Args) -> Result<()> {
    let (client, _) = args.connection.open().await?;
    everywhere(&client).await
}

pub async fn everywhere(client: &Client) -> Result<()> {
    let mut marked = Vec::new();
    let listing = crds::listing();
    let mut pages = Pages::new(client, &listing);
    while let Some(page) = pages.next().await? {
        for crd in page {
            if api::decode(crd.json()).is_ok_and(|metadata| is_marked(&metadata)) {
                marked.push(crd.name_any());
            }
        }
    }
    if marked.is_empty() {
        return print("No CRD has an overlay.\n");
    }

    let mut failed = 0;
    for name in marked {
        if let Err(error) = remove_values(client, &name).await {
            note(format_args!("{name} keeps its overlay, since values of display fields may remain: {error}"));
            failed += 1;
            continue;
        }
        match restore(client, &name).await {
            Ok(()) => print(format_args!("{name} restored\n"))?,
            Err(error) => {
                note(format_args!("{name}: {error}"));
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} CRD(s) still have an overlay; mend the cause, and run this again");
    Ok(())
}

fn is_marked(crd: &crds::Metadata) -> bool {
    crds::is_marked(crd) || crd.annotations().contains_key(STAND_BACK)
}

/// Without their schema they would only be hidden, and would come back if the owner ever took one of their names.
async fn remove_values(client: &Client, name: &str) -> Result<(), Error> {
    let Some(text) = crds::get(client, name).await? else { return Ok(()) };
    let Some(shape) = crds::parse(&text)?.shape().filter(|shape| !shape.fields.is_empty()) else { return Ok(()) };
    let sweep = Sweep { retiring: shape.fields.clone(), taken: Vec::new() };
    let mut fewest = usize::MAX;
    let mut fruitless = 0;
    loop {
        let (found, error) = match objects::sweep(client, &shape, &sweep).await {
            Ok(Swept { found: 0, .. }) => return Ok(()),
            Ok(Swept { found, error }) => (found, error),
            Err(error) => (usize::MAX, Some(error)),
        };
        fruitless = if found < fewest { 0 } else { fruitless + 1 };
        fewest = fewest.min(found);
        if fruitless == MOST_FRUITLESS_SWEEPS {
            return Err(error.unwrap_or_else(|| Error::unavailable("something keeps writing them")));
        }
        tokio::time::sleep(LINGER).await;
    }
}

async fn restore(client: &Client, name: &str) -> Result<(), Error> {
    let mut retry = Retry::default();
    loop {
        crds::hand_back(client, name).await?;
        let Some(text) = crds::get(client, name).await? else { return Ok(()) };
        match strip(client, &crds::parse(&text)?).await {
            Err(error) if error.class == Class::Conflict && !retry.is_lasting() => {
                tokio::time::sleep(retry.failed()).await
            }
            result => return result,
        }
    }
}

async fn strip(client: &Client, live: &Crd<'_>) -> Result<(), Error> {
    let owners = live.strip().map_err(Error::unavailable)?;
    if live.is(&owners, false) { Ok(()) } else { crds::rewrite(client, live, &owners).await.map(drop) }
}

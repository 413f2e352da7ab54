//! The controller's link to one region: its kubeconfig, and whether its server answers.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use kube::Client;
use statline_core::reconcile::outage::Relapses;
use tokio::{sync::watch::Sender, time::sleep};
use tracing::{info, warn};

use super::Server;
use crate::{
    cluster::{self},
    tasks::{Tasks, blocking},
};

const PERIOD: Duration = Duration::from_secs(2);

pub struct Region {
    pub name: String,
    pub kubeconfig: PathBuf,
    pub connect: fn(&Path) -> anyhow::Result<Client>,
}

#[derive(Clone, Default)]
pub enum Reach {
    #[default]
    NotYetKnown,
    /// Each time is another `Server`, so that no watch from before an outage is trusted.
    Up(Arc<Server>),
    Down(String),
}

impl Region {
    /// Keeps `reach` current. A watch would not do: it is silent when its link is cut, and it outlives its token.
    pub async fn follow(self, reach: Sender<Reach>, tasks: Tasks) {
        let mut content = None;
        let mut connected: Result<Client, String> = Err(String::new());
        let mut is_in_use = false;
        let mut last_answer = Instant::now();
        let mut relapses = Relapses::default();
        loop {
            let now_in_file = Some(tokio::fs::read(&self.kubeconfig).await.ok());
            if now_in_file != content {
                content = now_in_file;
                connected =
                    blocking(|| (self.connect)(&self.kubeconfig)).map_err(|error| format!("its kubeconfig: {error:#}"));
                is_in_use = false;
                // Another kubeconfig is a repair.
                relapses = Relapses::default();
            }

            let answer = match &connected {
                Ok(client) => {
                    cluster::ping(client, cluster::SILENCE).await.map(|()| client).map_err(|error| error.to_string())
                }
                Err(cause) => Err(cause.clone()),
            };
            match answer {
                Ok(client) => {
                    last_answer = Instant::now();
                    if !relapses.trusts_an_answer(last_answer) {
                        self.give_up(&reach, "it keeps dropping out".to_owned());
                    } else if !is_in_use {
                        info!(region = self.name, "the region answers");
                        reach.send_replace(Reach::Up(Arc::new(Server::new(client.clone(), tasks.clone()))));
                        is_in_use = true;
                    }
                }
                Err(cause) if last_answer.elapsed() >= cluster::SILENCE => {
                    is_in_use = false;
                    relapses.is_down(Instant::now());
                    self.give_up(&reach, cause);
                }
                Err(_) => {}
            }
            sleep(PERIOD).await;
        }
    }

    /// Each new cause touches every row, so the same one is not given again.
    fn give_up(&self, reach: &Sender<Reach>, cause: String) {
        if !matches!(&*reach.borrow(), Reach::Down(known) if *known == cause) {
            warn!(region = self.name, "cannot reach the region: {cause}");
            reach.send_replace(Reach::Down(cause));
        }
    }
}

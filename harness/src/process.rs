//! Child processes that do not outlive us.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::Mutex,
};

/// The path of a pinned tool, which is installed on first use.
pub fn tool(name: &str) -> String {
    static PATHS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    let find = || {
        output(Command::new(crate::repository("scripts/tool")).arg(name), "").unwrap_or_else(|error| panic!("{error}"))
    };
    PATHS.lock().expect("installing a tool failed").entry(name.to_owned()).or_insert_with(find).trim().to_owned()
}

/// Runs a command to its end: its standard output, or on failure its standard error.
pub fn output(command: &mut Command, input: &str) -> Result<String, String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("{command:?}: {error}"))?;
    let mut stdin = child.stdin.take().expect("it is piped");
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().expect("the child can be waited for")
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

/// Cleans up if this process dies without running destructors, as on Ctrl-C: a shell waits for our pipe to close.
pub(crate) struct LastWill(Child);

impl LastWill {
    pub(crate) fn new(script: &str, argument: &str) -> Self {
        let script = format!("trap '' INT TERM HUP; read -r _; {script}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, "sh", argument]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Self(shell.spawn().expect("sh can be run"))
    }
}

impl Drop for LastWill {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Killed when dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
    _will: LastWill,
}

impl Process {
    pub fn start(command: &mut Command, log: &Path) -> Self {
        let file = || File::options().create(true).append(true).open(log).expect("the log can be opened");
        let child = command.stdin(Stdio::null()).stdout(file()).stderr(file()).spawn();
        let child = child.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self { _will: LastWill::new("kill -9 $1", &child.id().to_string()), child, log: log.to_owned() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap_or_default()
    }

    /// Sends a signal by its name, such as `TERM`.
    pub fn signal(&self, name: &str) {
        output(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]), "")
            .expect("the process is ours");
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().is_ok_and(|status| status.is_some())
    }

    pub fn wait(&mut self) -> ExitStatus {
        crate::until("the process ends", || self.has_ended());
        self.child.wait().expect("it has ended")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
        if std::thread::panicking() {
            let log = self.log();
            let tail: Vec<&str> = log.lines().rev().take(if log.contains("statline") { 15 } else { 3 }).collect();
            eprintln!("--- {}", self.log.display());
            tail.iter().rev().for_each(|line| eprintln!("{line:.300}"));
        }
    }
}

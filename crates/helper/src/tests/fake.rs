//! A desktop in memory. Its apps have one window each, and no tree.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glovebox_backend::*;
use glovebox_protocol::{Check, Error, ErrorKind, Pid, Progress, Reply, Result, WindowId};
use glovebox_tree::{Node, NodeId, Point, Rect};
use parking_lot::Mutex;

/// Above any real pid, so that no process group is shared by chance.
const FIRST_PID: u32 = 5_000_000;

pub fn identity(id: &str, name: &str, executable: &str, category: &str) -> Identity {
    Identity {
        id: id.into(),
        name: name.into(),
        executable: format!("/usr/bin/{executable}").into(),
        categories: vec![category.into()],
        ..Identity::default()
    }
}

#[derive(Default)]
pub struct State {
    /// Each with the title of its window.
    pub running: Mutex<Vec<(RunningApp, String)>>,
    pub launches: AtomicUsize,
    started: AtomicUsize,
    /// What the person will say. With none left, nobody answers.
    pub answers: Mutex<VecDeque<Answer>>,
    pub questions: Mutex<Vec<String>>,
    pub dialogs_overlapped: AtomicBool,
    dialog: Mutex<()>,
    pub gestures: Mutex<Vec<Gesture>>,
    pub foreground_only: AtomicBool,
    /// A launch gives the app's own pid, as on macOS, and not a launcher's.
    pub launches_directly: AtomicBool,
    pub released: AtomicBool,
    pub person: OnceLock<Box<dyn Fn(PersonEvent) + Send + Sync>>,
}

impl State {
    pub fn start(&self, identity: Identity) -> Pid {
        let started = self.started.fetch_add(1, Ordering::SeqCst);
        let pid = Pid(FIRST_PID + started as u32);
        let app = RunningApp { pid, started: started as u64, identity };
        self.running.lock().push((app, "Untitled".into()));
        pid
    }
}

pub struct Fake(pub Arc<State>);

impl Backend for Fake {
    fn apps(&self) -> &dyn Apps {
        self
    }
    fn person(&self) -> &dyn Person {
        self
    }
    fn attach(&self, pid: Pid, _: ChangeSink) -> Result<Box<dyn App>> {
        Ok(Box::new(FakeApp(self.0.clone(), pid)))
    }
    fn recognize(&self, _: &Image, _: &Progress) -> Result<Vec<Word>> {
        Ok(Vec::new())
    }
    fn checks(&self) -> Vec<Check> {
        Vec::new()
    }
    fn request_permission(&self, name: &str) -> Result<()> {
        panic!("no permission is named {name}")
    }
    fn release(&self) {
        self.0.released.store(true, Ordering::SeqCst);
    }
}

impl Apps for Fake {
    fn running(&self) -> Result<Vec<RunningApp>> {
        Ok(self.0.running.lock().iter().map(|(app, _)| app.clone()).collect())
    }
    fn process(&self, pid: Pid) -> Option<RunningApp> {
        self.running().ok()?.into_iter().find(|app| app.pid == pid)
    }
    fn installed(&self) -> Result<Vec<Identity>> {
        Ok(vec![
            identity("org.example.Notes", "Notes", "jotter", "Utility"),
            identity("org.example.Paint", "Paint", "paint", "Graphics"),
            identity("org.other.Paint", "Paint", "other-paint", "Graphics"),
            identity("org.example.Shell", "Shell", "shell", "TerminalEmulator"),
        ])
    }
    fn locate(&self, _: &str) -> Option<Identity> {
        None
    }
    /// Every app has a single instance, which its launcher starts or wakes a little later.
    fn launch(&self, spec: &LaunchSpec) -> Result<Arc<dyn ProcessGroup>> {
        let LaunchSpec::App { app, open } = spec else { panic!("{spec:?}") };
        self.0.launches.fetch_add(1, Ordering::SeqCst);
        if self.0.launches_directly.load(Ordering::SeqCst) {
            return Ok(Arc::new(SingleProcess(self.0.start(app.clone()))));
        }
        let (state, app, open) = (self.0.clone(), app.clone(), open.clone());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(60));
            if let Some(own) = state.running.lock().iter_mut().find(|own| own.0.identity == app) {
                return own.1 = open.unwrap_or_default();
            }
            state.start(app);
        });
        Ok(Arc::new(SingleProcess(Pid(FIRST_PID - 1))))
    }
}

impl Person for Fake {
    fn frontmost(&self) -> Option<Pid> {
        Some(Pid(FIRST_PID))
    }
    fn ask(&self, question: &str, _: Duration, progress: &Progress) -> Result<Option<Answer>> {
        let only = self.0.dialog.try_lock();
        self.0.dialogs_overlapped.fetch_or(only.is_none(), Ordering::SeqCst);
        self.0.questions.lock().push(question.into());
        progress.sleep("it", Duration::from_millis(30))?;
        Ok(self.0.answers.lock().pop_front())
    }
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {
        assert!(self.0.person.set(sink).is_ok());
    }
}

struct FakeApp(Arc<State>, Pid);

impl App for FakeApp {
    fn with_sources(&self, _: &Progress, call: SourcedCall) -> Result<Reply> {
        call(&[self])
    }
    fn windows(&self) -> &dyn Windows {
        self
    }
    fn file_dialog_parts(&self, _: &Window, _: &Tree) -> Result<Option<Vec<NodeId>>> {
        Ok(None)
    }
}

impl Windows for FakeApp {
    fn list(&self) -> Result<Vec<Window>> {
        let running = self.0.running.lock();
        let window = |(app, title): &(RunningApp, String)| Window {
            id: WindowId(app.pid.0.into()),
            title: title.clone(),
            dialog: false,
            modal: false,
            owner: None,
            width: 10,
            height: 10,
        };
        Ok(running.iter().filter(|(app, _)| app.pid == self.1).map(window).collect())
    }
    fn capture(&self, _: WindowId, _: &Progress) -> Result<Image> {
        Ok(Image { width: 10, height: 10, rgb: vec![0; 300] })
    }
    /// A held key takes its time, and typing "fail" fails.
    fn send(
        &self,
        _: WindowId,
        gesture: &Gesture,
        reach: Reach,
        progress: &Progress,
    ) -> Result<Delivery> {
        if reach == Reach::Background && self.0.foreground_only.load(Ordering::SeqCst) {
            return Ok(Delivery::Declined("it is minimised".into()));
        }
        self.0.gestures.lock().push(gesture.clone());
        match gesture {
            Gesture::Key { hold, .. } => progress.sleep("it", *hold)?,
            Gesture::Type { text } if text.contains("fail") => {
                return Err(Error::new(ErrorKind::Failed, format!("{text:?} was lost."), ""));
            }
            _ => {}
        }
        Ok(Delivery::Sent)
    }
    fn on_popup(&self, _: WindowId, _: Point) -> bool {
        false
    }
    fn engage(&self, _: WindowId, _: &Progress) -> Result<()> {
        Ok(())
    }
    fn drain(&self, _: &Progress) -> Result<()> {
        Ok(())
    }
    fn show_cursor(&self, _: WindowId, _: Point) {}
    fn activate(&self, _: WindowId, _: &Progress) -> Result<()> {
        Ok(())
    }
    fn quit(&self) -> Result<()> {
        self.0.running.lock().retain(|(app, _)| app.pid != self.1);
        Ok(())
    }
}

impl Source for FakeApp {
    fn name(&self) -> &'static str {
        "fake"
    }
    fn traits(&self, _: Option<NodeId>) -> ToolkitTraits {
        let (reaction, quiet) = Default::default();
        ToolkitTraits { reports_all_changes: true, reaction, quiet, ..ToolkitTraits::DEFAULT }
    }
}

impl Nodes for FakeApp {
    fn roots(&self, _: &Window, _: Option<&Arc<Tree>>) -> Result<Vec<Root>> {
        Ok(Vec::new())
    }
    fn read(&self, nodes: &[NodeId]) -> Result<Vec<Option<Node>>> {
        Ok(nodes.iter().map(|_| None).collect())
    }
    fn policy(&self) -> Box<dyn RefreshPolicy> {
        Box::new(TrustReports)
    }
}

impl Positions for FakeApp {
    fn frames(&self, _: WindowId, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>> {
        Ok(vec![None; nodes.len()])
    }
}

impl Reaction for FakeApp {}
impl Content for FakeApp {}

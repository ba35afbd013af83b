//! The Python module `glovebox._core`. Conversions only; `_core.pyi` describes it.

mod outcome;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_session::RunOptions;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

use crate::outcome::{Failure, Frame, Outcome};

/// Looking for signals takes the GIL, so it is done only this often.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(40);

pyo3::create_exception!(glovebox._core, HelperError, PyException);

#[pyclass(frozen, module = "glovebox._core")]
struct Session(glovebox_session::Session);

#[pymethods]
impl Session {
    #[new]
    fn new(name: &str, connect: Py<PyAny>) -> Self {
        let connect = move || {
            let socket = Python::try_attach(|py| {
                let socket = connect.call0(py).and_then(|socket| socket.extract::<PathBuf>(py));
                socket.map_err(|error| error.value(py).to_string())
            });
            socket.unwrap_or_else(|| Err("Python is shutting down.".to_owned()))
        };
        Self(glovebox_session::Session::new(name, Arc::new(connect)))
    }

    #[pyo3(signature = (code, timeout, *, args_json = None, progress = None, record_frames = false, record_steps = false, profile = false))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn run(
        &self,
        py: Python,
        code: &str,
        timeout: f64,
        args_json: Option<&str>,
        progress: Option<Py<PyAny>>,
        record_frames: bool,
        record_steps: bool,
        profile: bool,
    ) -> PyResult<Outcome> {
        if timeout.is_nan() || timeout <= 0.0 {
            return Err(PyValueError::new_err("timeout must be more than 0 seconds"));
        }
        let timeout = Duration::try_from_secs_f64(timeout).unwrap_or(Duration::MAX);
        let (outcome, raised) = py.detach(|| {
            // What a signal handler or `progress` raised. It stops the script.
            let raised = RefCell::new(None);
            let in_python = |work: &dyn Fn(Python) -> PyResult<()>| {
                if let Some(Err(error)) = Python::try_attach(work) {
                    raised.borrow_mut().get_or_insert(error);
                }
            };
            let looked = Cell::new(Instant::now());
            let interrupted = || {
                if looked.get().elapsed() >= SIGNAL_INTERVAL {
                    in_python(&|py| py.check_signals());
                    looked.set(Instant::now());
                }
                raised.borrow().is_some()
            };
            let progress = |text: &str| {
                if let Some(progress) = &progress {
                    in_python(&|py| progress.call1(py, (text,)).map(drop));
                }
            };
            let options = RunOptions {
                timeout,
                record_frames,
                record_steps,
                profile,
                args_json,
                progress: &progress,
                interrupted: &interrupted,
            };
            let outcome = self.0.run(code, &options);
            (outcome, raised.take())
        });
        Outcome::new(py, outcome, raised)
    }

    fn stop(&self, reason: &str) -> bool {
        self.0.stop(reason)
    }

    fn close(&self, py: Python) {
        py.detach(|| self.0.close());
    }
}

fn helper_error(error: impl ToString) -> PyErr {
    HelperError::new_err(error.to_string())
}

#[pyfunction]
fn ask_helper(py: Python, socket: PathBuf, request_json: &str) -> PyResult<String> {
    let request = serde_json::from_str(request_json)
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    let reply = py.detach(|| glovebox_session::ask_helper(&socket, request));
    let reply = reply.map_err(|error| {
        let raised = helper_error(&error);
        raised.value(py).setattr("kind", error.kind.to_string()).err().unwrap_or(raised)
    });
    serde_json::to_string(&reply?).map_err(helper_error)
}

#[pyfunction]
fn retire_helper(py: Python, socket: PathBuf) -> PyResult<()> {
    py.detach(|| glovebox_session::retire_helper(&socket)).map_err(helper_error)
}

#[pyfunction]
fn tool_description() -> &'static str {
    glovebox_session::tool_description()
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        Failure, Frame, HelperError, Outcome, Session, ask_helper, retire_helper, tool_description,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = glovebox_session::VERSION;
}

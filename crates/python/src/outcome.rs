//! What a call gives back, as Python objects.

use glovebox_session::Part;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

#[pyclass(frozen, get_all, module = "glovebox._core")]
pub struct Failure {
    kind: String,
    message: String,
    line: Option<u32>,
}

#[pyclass(frozen, get_all, module = "glovebox._core")]
pub struct Frame {
    action: String,
    png: Vec<u8>,
    point: Option<(i32, i32)>,
}

#[pyclass(frozen, get_all, module = "glovebox._core")]
pub struct Outcome {
    parts: Vec<Py<PyAny>>,
    value_json: Option<String>,
    failure: Option<Py<Failure>>,
    actions: u32,
    secrets: Vec<String>,
    frames: Vec<Py<Frame>>,
    steps: Vec<String>,
    logs: Vec<(String, String)>,
    profile: Option<String>,
    raised: Option<Py<PyBaseException>>,
}

impl Outcome {
    pub fn new(
        py: Python,
        outcome: glovebox_session::Outcome,
        raised: Option<PyErr>,
    ) -> PyResult<Self> {
        let parts = outcome.parts.into_iter().map(|part| match part {
            Part::Text(text) => text.into_py_any(py),
            Part::Png(png) => png.into_py_any(py),
        });
        let failure = outcome.failure.map(|glovebox_session::Failure { kind, message, line }| {
            Py::new(py, Failure { kind: kind.to_string(), message, line })
        });
        let frames =
            outcome.frames.into_iter().map(|glovebox_session::Frame { action, png, point }| {
                Py::new(py, Frame { action, png, point: point.map(|point| (point.x, point.y)) })
            });
        Ok(Self {
            parts: parts.collect::<PyResult<_>>()?,
            value_json: outcome.value_json,
            failure: failure.transpose()?,
            actions: outcome.actions,
            secrets: outcome.secrets,
            frames: frames.collect::<PyResult<_>>()?,
            steps: outcome.steps,
            logs: outcome.logs,
            profile: outcome.profile.map(|it| it.to_string()),
            raised: raised.map(|error| error.into_value(py)),
        })
    }
}
